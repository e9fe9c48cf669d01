"""The folder that gets installed: an isolated Windows Python with the program and its locked libraries."""

import io
import json
import shutil
import sys
import zipfile
from pathlib import Path

from installer import branding, licences
from installer.tools import HERE, find, run

PYTHON = "3.13"
_UNUSED = (
    "Library", "conda-meta", "include", "libs", "Tools", "share", "etc", "bin", "Scripts", "*.pdb",
    "Lib/test", "Lib/idlelib", "Lib/ensurepip", "Lib/turtledemo", "Lib/pydoc_data", "Lib/site-packages/*",
    "Lib/tk8.6/demos", "Lib/tcl8.6/tzdata", "DLLs/*.ico", "DLLs/_*test*", "DLLs/xxlimited*",
    # The standard library does without it, and its queries can stall an import for seconds.
    "DLLs/_wmi.pyd",
)  # fmt: skip
_UNUSED_IN_LIBRARIES = (
    "bin",
    "numpy/**/tests",
    "scipy/**/tests",
    "**/*.lib",
    "**/*.dll.a",
    "*.whl",
    "*/direct_url.json",
    "openvr/*.so",
    "openvr/*_32.*",
    "openvr/glframework",
)
_CONSOLE_SCRIPT = "import sys\nfrom sensa_tray.cli import main\nsys.exit(main())\n"


def assemble(bundle: Path, work: Path) -> None:
    run(
        find("micromamba"), "create", "--quiet", "--yes", "--always-copy", "--platform", "win-64",
        "--prefix", bundle, "--file", HERE / "python-win-64.lock",
    )  # fmt: skip
    undo_relocation(bundle)
    notices = licences.of_python(bundle)
    launcher = _console_launcher(bundle)
    for library in (bundle / "Library/bin").glob("*.dll"):
        if not (bundle / library.name).exists():
            shutil.copy(library, bundle / "DLLs")
    for name in ("tcl8", "tcl8.6", "tk8.6"):
        shutil.copytree(bundle / "Library/lib" / name, bundle / "Lib" / name)
    _remove(bundle, _UNUSED)
    if sys.platform == "linux":
        # On a case-sensitive disk, conda leaves this beside Lib.
        _remove(bundle, ("lib",))

    libraries = bundle / "Lib/site-packages"
    install_locked(libraries, work, "--no-dev")
    run(find("uv"), "build", "--quiet", "--wheel", "--out-dir", work)
    _install(libraries, *work.glob("*.whl"))
    _remove(libraries, _UNUSED_IN_LIBRARIES)
    notices.append(licences.of_models(libraries))
    licences.write(bundle / "THIRD-PARTY-LICENCES.txt", notices + licences.of_libraries(libraries))

    # With this file, Python ignores the environment, the registry and every other Python.
    (bundle / f"python{PYTHON.replace('.', '')}._pth").write_text("DLLs\nLib\nLib/site-packages\n")
    # A folder of its own, so that the PATH gains `sensa` and not another `python`.
    (bundle / "bin").mkdir()
    (bundle / "bin/sensa.exe").write_bytes(launcher)
    branding.rebrand(bundle / "pythonw.exe", bundle / "SensaTray.exe")
    (bundle / "pythonw.exe").unlink()
    shutil.copy(HERE / "user_path.py", bundle)
    _compile(bundle, work)


def undo_relocation(prefix: Path) -> None:
    """micromamba writes this folder's path into some files, and breaks _tkinter.pyd if the path is long."""
    for record in (prefix / "conda-meta").glob("*.json"):
        package = Path(json.loads(record.read_bytes())["extracted_package_dir"])
        for file in json.loads((package / "info/paths.json").read_bytes())["paths"]:
            if file.get("prefix_placeholder"):
                shutil.copyfile(package / file["_path"], prefix / file["_path"])


def install_locked(target: Path, work: Path, *groups: str) -> None:
    """Install the Windows wheels of the lock file, checked against its hashes."""
    requirements = work / "requirements.txt"
    run(
        find("uv"),
        "export",
        "--quiet",
        "--frozen",
        "--no-emit-project",
        *groups,
        "--output-file",
        requirements,
    )
    _install(target, "--require-hashes", "--requirements", requirements)


def _install(target: Path, *what: str | Path) -> None:
    run(
        find("uv"), "pip", "install", "--quiet", "--python", sys.executable, "--target", target, "--no-deps",
        "--python-platform", "x86_64-pc-windows-msvc", "--python-version", PYTHON,
        "--link-mode", "copy", *what,
    )  # fmt: skip


def _console_launcher(bundle: Path) -> bytes:
    """What pip makes for a console script, but with the interpreter's place given relative to it."""
    with zipfile.ZipFile(next((bundle / "Lib/ensurepip/_bundled").glob("pip-*.whl"))) as pip:
        stub = pip.read("pip/_vendor/distlib/t64.exe")
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as script:
        script.writestr(zipfile.ZipInfo("__main__.py"), _CONSOLE_SCRIPT)
    return stub + b"#!<launcher_dir>\\..\\python.exe\n" + archive.getvalue()


def _compile(bundle: Path, work: Path) -> None:
    """Bytecode halves the time to start, and is the same on every OS."""
    python = bundle / "python.exe"
    if sys.platform != "win32":
        python = work / "python/bin/python"
        run(
            find("micromamba"), "create", "--quiet", "--yes", "--prefix", work / "python",
            "--override-channels", "--channel", "conda-forge", f"python={PYTHON}",
        )  # fmt: skip
    run(
        python, "-W", "ignore", "-m", "compileall", "-q", "-f", "-j", "0", "-s", bundle,
        "--invalidation-mode", "unchecked-hash", bundle / "Lib",
    )  # fmt: skip


def _remove(folder: Path, patterns: tuple[str, ...]) -> None:
    for pattern in patterns:
        for path in list(folder.glob(pattern)):
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink(missing_ok=True)
