"""One running program for each home: its lock, its log and its control server."""

import contextlib
import logging
import logging.handlers
import sys
import threading
from collections.abc import Iterator

import filelock

from sensa_tray.config.home import Home
from sensa_tray.control.server import ControlServer, Extension
from sensa_tray.errors import SensaError
from sensa_tray.messages import say
from sensa_tray.plain_text import LogFormatter
from sensa_tray.runtime.app import Runtime
from sensa_tray.runtime.options import Options
from sensa_tray.runtime.schema import Services

_LOG_BYTES = 1_000_000
_SILENCE = logging.NullHandler()


class AlreadyRunningError(SensaError):
    shown_elsewhere = True


@contextlib.contextmanager
def running(
    home: Home, options: Options, services: Services, extension: Extension | None = None
) -> Iterator[Runtime]:
    """Leaving the block, however it happens, stops every device."""
    with contextlib.ExitStack() as stack:
        stack.callback(_lock(home).release)
        _start_log(home, stack)
        runtime = Runtime(home, options, services)
        server = ControlServer(runtime, home, extension)
        # Closed last, so that `sensa quit` can tell when the devices have been released.
        stack.callback(server.close)
        stack.callback(_leave_word, home, runtime)
        # A thread can fail while the devices are being stopped, and that belongs in the log too.
        stack.callback(setattr, threading, "excepthook", threading.excepthook)
        stack.callback(runtime.close)
        threading.excepthook = lambda crash: runtime.fail(crash.exc_value)
        runtime.workbench_url = server.url
        runtime.start()
        server.start()
        try:
            yield runtime
        except SensaError:
            raise
        except Exception:
            runtime.fail()
            raise
    if runtime.parting_problem:
        raise SensaError(runtime.parting_problem)


def _leave_word(home: Home, runtime: Runtime) -> None:
    """For `sensa quit`, which can no longer ask."""
    with contextlib.suppress(OSError):
        home.parting_problem.unlink(missing_ok=True)
        if runtime.parting_problem:
            home.parting_problem.write_text(runtime.parting_problem, encoding="utf-8")


def _lock(home: Home) -> filelock.BaseFileLock:
    lock = filelock.FileLock(home.instance_lock)
    try:
        home.run.mkdir(parents=True, exist_ok=True)
        lock.acquire(timeout=0.5)
    except filelock.Timeout as error:
        raise AlreadyRunningError(say("runtime.second_start")) from error
    except OSError as error:
        raise SensaError(say("runtime.home_not_writable", folder=home.run, cause=error.strerror)) from error
    return lock


def _start_log(home: Home, stack: contextlib.ExitStack) -> None:
    # A full disk must not fill the terminal with tracebacks from the logger itself.
    logging.raiseExceptions = False
    handler: logging.Handler
    try:
        home.logs.mkdir(parents=True, exist_ok=True)
        handler = logging.handlers.RotatingFileHandler(
            home.log_file, maxBytes=_LOG_BYTES, backupCount=2, encoding="utf-8"
        )
    except OSError:
        handler = logging.NullHandler()
    handler.setFormatter(LogFormatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    logging.getLogger().addHandler(handler)
    stack.callback(_end_log, handler)
    for name in ("sensa_tray", "sensa_drivers"):
        logging.getLogger(name).setLevel(logging.INFO)
    logging.getLogger(__name__).info("Started on %s, Python %s", sys.platform, sys.version.split()[0])


def _end_log(handler: logging.Handler) -> None:
    # With no handler at all, what a library logs while Python ends would reach the terminal as a traceback.
    logging.getLogger().addHandler(_SILENCE)
    logging.getLogger().removeHandler(handler)
    with contextlib.suppress(OSError):
        handler.close()
