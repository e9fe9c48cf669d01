"""Installed outside the checkout, it still has its built-in profiles and its page."""

import subprocess
import sys
import sysconfig

import pytest

from tests.rigs import needs
from tests.rigs.app import environment


def run(*command, **options):
    result = subprocess.run([str(word) for word in command], capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_it_runs_when_installed(home, tmp_path, origin):
    uv, target = needs.program("uv"), tmp_path / "installed"
    if origin == "wheel":
        run(uv, "build", "--quiet", "--out-dir", tmp_path, needs.REPOSITORY)
        (requirement,) = tmp_path.glob("*.whl")
    else:
        needs.program("git")
        if not (needs.REPOSITORY / ".git").exists():
            needs.missing("this copy is not a git checkout")
        requirement = f"git+{needs.REPOSITORY.as_uri()}"
    run(uv, "pip", "install", "--python", sys.executable, "--no-deps", "--target", target, requirement)
    # Without the site module, the dependencies are found but the checkout is not.
    search = [str(target), sysconfig.get_path("purelib")]
    launch = f"import sys; sys.path[:0] = {search!r}; from sensa_tray.cli import main; sys.exit(main())"
    sensa = [sys.executable, "-I", "-S", "-c", launch]
    listing = run(*sensa, "profile", "list", env=environment(home), cwd=tmp_path)
    assert str(target) in listing
    assert all(path.stem in listing for path in (needs.REPOSITORY / "profiles").glob("*.toml"))
    assert "vibrate" in run(
        *sensa, "demo", "--headless", "--seconds", "0.5", env=environment(home), cwd=tmp_path
    )
    assert list((target / "sensa_tray" / "workbench").rglob("*.js"))
    assert {"sensa", "sensa-tray"} <= {path.stem for path in target.glob("*/sensa*") if path.is_file()}
