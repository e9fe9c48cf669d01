"""What a test needs from outside the repository."""

import os
import shutil
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).resolve().parents[2]


def missing(reason):
    """Skips, but fails in CI, which installs every program."""
    if os.environ.get("CI") == "true":
        pytest.fail(reason)
    pytest.skip(reason)


def program(name):
    return shutil.which(name) or missing(f"{name} is not installed")


def vectors(name):
    """Call this inside a test, not while collecting. A plain clone has no such data, even in CI."""
    shared = REPOSITORY.parent / "shared"
    path = shared / "vectors" / name
    if not shared.is_dir():
        pytest.skip(f"conformance test: there is no ../shared to read vectors/{name} from")
    if not path.exists():
        pytest.fail(f"../shared is there, but lacks the conformance data vectors/{name}")
    return path
