"""Reading text as people save it, and writing it so that a crash loses nothing."""

import contextlib
import json
import os
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from sensa_tray.errors import BadInputError, SensaError
from sensa_tray.messages import say

MAX_FILE_BYTES = 1_000_000
LOCK_TIMEOUT_S = 30.0

# Modification time, size and identity: enough to notice an edit without reading the file.
Stamp = tuple[int, int, int] | None


def stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def read_text(path: Path, max_bytes: int = MAX_FILE_BYTES) -> str:
    """The file's text with plain line feeds, whether it was saved as UTF-8 or UTF-16."""
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise BadInputError(say("config.unreadable", path=path, cause=cause)) from error
    if len(data) > max_bytes:
        raise BadInputError(say("config.too_large", path=path, max_bytes=f"{max_bytes:,}"))
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        # Guessing a code page would silently change parameter names.
        line = data.count(b"\n", 0, error.start) + 1
        raise BadInputError(say("config.not_utf8", path=path, line=line)) from error
    return text.replace("\r\n", "\n").replace("\r", "\n")


def backup_of(path: Path) -> Path:
    return path.with_name(path.name + ".bak")


@contextlib.contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keeps other processes from saving this file. The thread that holds the lock may take it again."""
    import filelock

    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        lock = filelock.FileLock(path.with_name(f".{path.name}.lock"), is_singleton=True)
        lock.acquire(timeout=LOCK_TIMEOUT_S)
    except filelock.Timeout as error:
        raise SensaError(say("config.being_saved", path=path)) from error
    except OSError as error:
        raise _not_saved(path, error) from error
    try:
        yield
    finally:
        lock.release()


def save_text(path: Path, text: str, *, backup: bool = True) -> None:
    """Replace the file in one step, keeping its last content beside it. Only its owner can read it."""
    data = text.encode("utf-8")
    try:
        if _has_windows_lines(path):
            converted = data.replace(b"\r\n", b"\n").replace(b"\n", b"\r\n")
            data = converted if len(converted) <= MAX_FILE_BYTES else data
        path.parent.mkdir(parents=True, exist_ok=True)
        if backup and path.exists():
            _replace(backup_of(path), path.read_bytes())
        # Resolved, so that a link into a synced folder stays a link.
        _replace(path.resolve(), data)
    except OSError as error:
        raise _not_saved(path, error) from error


def _has_windows_lines(path: Path) -> bool:
    if not path.is_file():
        return False
    with contextlib.suppress(OSError), path.open("rb") as file:
        # In UTF-16 a zero stands between the two.
        return b"\r\n" in file.read(MAX_FILE_BYTES).replace(b"\0", b"")
    return False


def _not_saved(path: Path, error: OSError) -> SensaError:
    return SensaError(say("config.not_saved", path=path, cause=error.strerror))


def _replace(path: Path, data: bytes) -> None:
    handle, name = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.", suffix=".tmp")
    draft = Path(name)
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        # Windows refuses while a reader or a virus scanner has the file open.
        for _ in range(10):
            with contextlib.suppress(PermissionError):
                draft.replace(path)
                return
            time.sleep(0.02)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
