"""The process that talks to SteamVR, which kills its clients, can hang them, and leaks at each failed try."""

import os
import sys
import threading
import time
from pathlib import Path

import msgspec

from sensa_tray.config.home import Home
from sensa_tray.features.steamvr.wire import Failed, News, Scene

_STEP_S = 0.02
_LEAVE_WAIT_S = 0.5


class _Parent:
    def __init__(self) -> None:
        self._output = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
        # SteamVR's libraries print.
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        self.scene = msgspec.json.decode(sys.stdin.buffer.readline(), type=Scene)
        self.gone = threading.Event()

    def tell(self, news: News) -> None:
        self._output.write(msgspec.json.encode(news) + b"\n")
        self._output.flush()

    def listen(self) -> None:
        try:
            for line in sys.stdin.buffer:
                self.scene = msgspec.json.decode(line, type=Scene)
        finally:
            self.gone.set()
            # The main thread may be hung inside SteamVR.
            time.sleep(_LEAVE_WAIT_S)
            os._exit(0)


def main(folder: str, kind: str) -> None:
    parent = _Parent()
    try:
        import openvr

        from sensa_tray.features.steamvr.session import Session

        # Only now: on Windows, loading a library can wait for a thread that is reading the input.
        session = Session(Home(Path(folder)), kind == "overlay", parent.tell)
        threading.Thread(target=parent.listen, daemon=True).start()
        while session.step(parent.scene, time.perf_counter()) and not parent.gone.wait(_STEP_S):
            pass
        openvr.shutdown()
    except Exception as error:
        parent.tell(Failed(type(error).__name__))
    finally:
        # Python's own ending would wait for the lock of the input, which the listener holds.
        os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
