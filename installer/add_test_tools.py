"""Turns a built bundle into the Python that the tests run on: python -m installer.add_test_tools BUNDLE"""

import sys
from pathlib import Path

from installer.bundle import install_locked

# Linters, and what only the tests on Linux use. They are large.
_LEFT_OUT = ("mypy", "ruff", "playwright", "matplotlib", "scipy-stubs", "import-linter")

if __name__ == "__main__":
    bundle = Path(sys.argv[1])
    pruned = [f"--prune={name}" for name in _LEFT_OUT]
    install_locked(bundle / "Lib/site-packages", bundle.parent, *pruned)
