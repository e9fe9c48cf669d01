"""What a test needs from outside the repository: skipped when absent, but a failure in CI."""

import os
import shutil
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).resolve().parents[2]


def missing(reason):
    if os.environ.get("CI") == "true":
        pytest.fail(reason)
    pytest.skip(reason)


def program(name):
    return shutil.which(name) or missing(f"{name} is not installed")


def vectors(name):
    """Call this inside a test, not while collecting."""
    path = REPOSITORY.parent / "shared" / "vectors" / name
    return path if path.exists() else missing(f"the conformance data ../shared/vectors/{name} is absent")
