"""A Posy relay on a loopback port, and frames that are packed without the product's encoder."""

import contextlib
import json
import logging
import math
import struct
import threading
import time

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

from tests.rigs.waiting import wait_for

EVERYTHING = ["bones", "legs", "toes", "root", "fingers", "expressions", "perfect_sync", "extra"]
JAW_OPEN = 24


def turn(axis, degrees):
    """A packed rotation of under 90 degrees about "x", "y" or "z", or of 90."""
    parts = [math.sin(math.radians(degrees) / 2) * (axis == name) for name in "xyz"]
    x, y, z = (min(1023, round((part * math.sqrt(0.5) + 0.5) * 1023)) for part in parts)
    return 3 << 30 | x << 20 | y << 10 | z


def frame(seq, timestamp_ms, bones=None, *, h=None, hands=None, face=None, jaw=None, extra=None, version=5):
    """`bones` maps mask bits to packed rotations; `hands`, `face` and `extra` are bytes; `jaw` is 0..255."""
    bones = bones or {}
    if jaw is not None:
        face = bytes(JAW_OPEN) + bytes([jaw]) + bytes(29)
    root = None if h is None else struct.pack("<HHhH", 65535, 0, -1500, h)
    blocks = {0x02: root, 0x04: hands, 0x08: face, 0x20: extra}
    flags = sum(flag for flag, block in blocks.items() if block is not None) | (len(face or b"") == 54)
    mask = sum(1 << bit for bit in bones)
    header = struct.pack("<BBHIQ", version, flags, seq % 2**16, timestamp_ms % 2**32, mask)
    rotations = b"".join(struct.pack("<I", bones[bit]) for bit in sorted(bones))
    return header + rotations + b"".join(block or b"" for block in blocks.values())


def prefixed(uid, data):
    return bytes([len(uid.encode())]) + uid.encode() + data


def session(**changes):
    tiers = {"FULL": 30, "NORMAL": 15, "MINIMAL": 5}
    usual = {"t": "session", "session_id": "s", "transport": "websocket", "multiplexed": True, "tiers": tiers}
    return usual | {"default_tier": "NORMAL", "allowed": EVERYTHING} | changes


def peers(**sends):
    return {"t": "peers", "add": [{"uid": uid, "consumer_id": 1, "sends": s} for uid, s in sends.items()]}


class Relay:
    """`with Relay(alice=["bones"]) as relay:` serves at `relay.url`, and keeps what it is told."""

    def __init__(self, tls=None, **sends):
        self.greeting = [session(), peers(**sends)]
        self.heard = []
        # If set, every connection is sent on to this address.
        self.moved_to = ""
        self._socket = None
        self._seq = 0
        self._start_s = time.perf_counter()
        self._server = serve(
            self._serve,
            "127.0.0.1",
            0,
            ssl=tls,
            process_request=self._redirect,
            logger=logging.Logger("relay", 100),
        )
        self.url = f"{'wss' if tls else 'ws'}://127.0.0.1:{self._server.socket.getsockname()[1]}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *details):
        self._server.shutdown()
        self.hang_up()

    def told(self, kind):
        return [message for message in list(self.heard) if message["t"] == kind]

    def wait_tiers(self, **tiers):
        def latest():
            return {message["peer_uid"]: message["tier"] for message in self.told("subscribe")}

        wait_for(lambda: latest() == tiers, lambda: f"subscriptions other than {latest()}")

    def send(self, message):
        if self._socket:
            with contextlib.suppress(ConnectionClosed):
                self._socket.send(message if isinstance(message, bytes) else json.dumps(message))

    def hang_up(self):
        if self._socket:
            self._socket.close()

    @contextlib.contextmanager
    def streaming(self, uid, **content):
        """Sends this frame 30 times a second."""
        done = threading.Event()

        def stream():
            while not done.wait(1 / 30):
                self._seq += 1
                self.send(prefixed(uid, frame(self._seq, self._session_ms(), **content)))

        thread = threading.Thread(target=stream, daemon=True)
        thread.start()
        try:
            yield
        finally:
            done.set()
            thread.join()

    def _session_ms(self):
        return round(1000 * (time.perf_counter() - self._start_s))

    def _redirect(self, socket, request):
        if not self.moved_to:
            return None
        response = socket.respond(302, "")
        response.headers["Location"] = self.moved_to
        return response

    def _serve(self, socket):
        self._socket = socket
        with contextlib.suppress(ConnectionClosed):
            for text in socket:
                assert isinstance(text, str), "a watcher sends no frames"
                self.heard.append(message := json.loads(text))
                if message["t"] == "hello":
                    for answer in self.greeting:
                        self.send(answer)
                elif message["t"] == "ping":
                    self.send({"t": "pong", "t1": message["t1"], "ts": self._session_ms()})
