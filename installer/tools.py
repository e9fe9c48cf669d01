"""The programs that a build needs."""

import os
import shutil
import subprocess
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[1]
HERE = REPOSITORY / "installer"

_WHERE_FROM = {
    "uv": "https://docs.astral.sh/uv/",
    "micromamba": "https://mamba.readthedocs.io/",
    "makensis": "apt install nsis, or winget install NSIS.NSIS",
}


class BuildError(Exception):
    pass


def find(program: str) -> str:
    # NSIS's own installer leaves it off the PATH.
    nsis = Path(os.environ.get("PROGRAMFILES(X86)", "/"), "NSIS")
    found = shutil.which(program) or shutil.which(program, path=nsis)
    if not found:
        raise BuildError(f"{program} is not installed. Get it first: {_WHERE_FROM[program]}")
    return found


def run(*command: str | Path) -> None:
    if subprocess.call(command, cwd=REPOSITORY):
        raise BuildError(f"This step failed: {' '.join(map(str, command))}")
