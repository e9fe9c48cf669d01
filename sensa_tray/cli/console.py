"""Writing to a terminal that may be absent, narrow in its alphabet, or shown other people's text."""

import contextlib
import io
import os
import sys
from collections.abc import Callable

from sensa_tray.config.home import Home
from sensa_tray.errors import SensaError
from sensa_tray.plain_text import printable


def prepare_streams() -> None:
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:
            # A windowless start on Windows has neither.
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: SIM115, PTH123
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def echo(*lines: str, error: bool = False) -> None:
    """Each argument is one line: a name within it can neither start another nor steer the terminal."""
    print("\n".join(map(printable, lines)), file=sys.stderr if error else sys.stdout, flush=True)


def exit_status_of(command: Callable[[], int | None]) -> int:
    """No traceback reaches a user."""
    try:
        return command() or 0
    except SensaError as error:
        _complain(str(error), quietly=error.shown_elsewhere)
        return error.exit_status
    except KeyboardInterrupt:
        return 1
    except BrokenPipeError:
        # Or Python complains again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except Exception as error:
        _complain(f"Internal error: {error!r}.{_save_traceback()}")
        return 1


def _complain(text: str, *, quietly: bool = False) -> None:
    echo(text, error=True)
    if sys.__stderr__ is None and not quietly:
        from sensa_tray.desktop.platforms import alert

        alert(text)


def _save_traceback() -> str:
    import traceback

    with contextlib.suppress(OSError):
        path = Home().logs / "crash.log"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(traceback.format_exc(), encoding="utf-8")
        return f" The details are in {path}."
    return ""
