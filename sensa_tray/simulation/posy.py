"""The demo's Posy scene: a relay on this computer, whose sender squats behind a lossy channel."""

import contextlib
import logging
import threading
import time
from pathlib import Path

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import Server, ServerConnection, serve

from sensa_tray.simulation.posy_channel import LossyRelay
from sensa_tray.simulation.scene import Scene

PARTS = ("bones", "legs", "toes", "fingers", "expressions", "perfect_sync", "extra")
LOSS, JITTER_S = 0.1, 0.04
# The last second of each round is lost whole, to show output stopping.
ROUND_S, OUTAGE_S = 15.0, 1.0
_POLL_S = 0.005


class PosyScene(Scene):
    profile = "posy"
    _server: Server | None = None

    def start(self, scratch: Path) -> None:
        silent = logging.Logger(__name__, logging.CRITICAL + 1)
        # No origin but none: a page in the user's browser has no business here.
        self._server = serve(_relay, "127.0.0.1", 0, origins=[None], compression=None, logger=silent)
        self.posy_url = f"ws://127.0.0.1:{self._server.socket.getsockname()[1]}"
        threading.Thread(target=self._server.serve_forever, name="posy relay", daemon=True).start()

    def close(self) -> None:
        if self._server:
            self._server.shutdown()


def _relay(socket: ServerConnection) -> None:
    relay, start_s = LossyRelay("squat", PARTS, LOSS, JITTER_S), time.perf_counter()
    with contextlib.suppress(ConnectionClosed, ValueError):
        while True:
            with contextlib.suppress(TimeoutError):
                for answer in relay.answer(socket.recv(_POLL_S), time.perf_counter() - start_s):
                    socket.send(answer)
            now_s = time.perf_counter() - start_s
            relay.loss = 1.0 if now_s % ROUND_S >= ROUND_S - OUTAGE_S else LOSS
            for _, message in relay.arrivals(now_s):
                socket.send(message)
