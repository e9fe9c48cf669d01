"""Builds dist/SensaTray-VERSION.exe, on Linux or Windows."""

import argparse
import shutil
import sys
from pathlib import Path

from installer import bundle
from installer.branding import ICON_SIZES_PX
from installer.tools import HERE, REPOSITORY, BuildError, find, run
from sensa_tray import __version__
from sensa_tray.desktop.icons import icon

MAX_INSTALLER_BYTES = 60_000_000


def build(work: Path, output: Path, *, quick: bool) -> Path:
    for program in ("uv", "micromamba", "makensis"):
        find(program)
    shutil.rmtree(work, ignore_errors=True)
    work.mkdir(parents=True)
    output.mkdir(parents=True, exist_ok=True)
    folder, installer = work / "bundle", output / f"SensaTray-{__version__}.exe"
    bundle.assemble(folder, work)
    largest, *others = (icon("running", False, size_px) for size_px in ICON_SIZES_PX)
    largest.save(work / "sensa.ico", sizes=[(s, s) for s in ICON_SIZES_PX], append_images=others)
    shutil.copy(REPOSITORY / "LICENSE", folder / "LICENSE.txt")
    defines = {
        "VERSION": __version__,
        "BUNDLE": folder,
        "ICON": work / "sensa.ico",
        "OUTPUT": installer,
        "COMPRESSOR": "off" if quick else "lzma",
        "SIZE_KB": sum(path.stat().st_size for path in folder.rglob("*")) // 1024,
        "FILE_LIST": _write_file_list(folder, work / "files.nsh"),
    }
    options = [f"-D{name}={value}" for name, value in defines.items()]
    run(find("makensis"), "-V2", "-WX", *options, HERE / "sensa_tray.nsi")
    if not quick and installer.stat().st_size > MAX_INSTALLER_BYTES:
        raise BuildError(f"{installer} is over the limit of {MAX_INSTALLER_BYTES:,} bytes.")
    return installer


def _write_file_list(folder: Path, script: Path) -> Path:
    """Removal names what we installed, so that it can take nothing else from a folder that is shared."""
    lines = [
        f'{"RMDir /r" if path.is_dir() else "Delete"} "$INSTDIR\\{path.name}"' for path in folder.iterdir()
    ]
    script.write_text("\n".join(sorted(lines)) + "\n", encoding="utf-8")
    return script


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m installer", description=__doc__)
    parser.add_argument("--quick", action="store_true", help="do not compress; for tests")
    parser.add_argument("--into", type=Path, default=REPOSITORY, help="make build/ and dist/ in this folder")
    arguments = parser.parse_args()
    root = arguments.into.absolute()
    try:
        installer = build(root / "build/installer", root / "dist", quick=arguments.quick)
    except BuildError as error:
        print(error, file=sys.stderr)
        return 1
    print(f"{installer}: {installer.stat().st_size / 1e6:.1f} MB")
    return 0


if __name__ == "__main__":
    sys.exit(main())
