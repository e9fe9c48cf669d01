"""Stand-ins for TCode firmware, on a pseudo-terminal and on loopback sockets. They record what they are sent.

with PtyFirmware() as board:
    run("--device", board.spec)
    wait_for(lambda: board.level("V0") == 5000)
"""

import contextlib
import json
import os
import re
import select
import socket
import threading
import time
from typing import NamedTuple

OSR2_AXES = tuple(
    f"{axis} 0 9999 {name}"
    for axis, name in zip(
        ("L0", "R0", "R1", "R2", "V0", "V1", "A0", "A1"),
        ("Up", "Twist", "Roll", "Pitch", "Vibe 0", "Vibe 1", "Valve", "Suck"),
        strict=True,
    )
)
COMMAND = re.compile(r"([LRVA]\d)(\d{4})I([1-9]\d{0,3})")
POLL_S = 0.02


class Command(NamedTuple):
    at_s: float
    axis: str
    value: int
    duration_ms: int


class Firmware:
    """`version` None answers nothing. Leaving the `with` block fails if any line was malformed."""

    # TCodeESP32 in v0.4 mode never clears its serial line buffer, and runs all that is in it.
    keeps_line_buffer = False

    def __init__(self, version="0.3", axes=OSR2_AXES):
        self.version, self.axes = version, axes
        # (perf_counter, text) of every line that is not empty.
        self.lines = []
        self.commands = []
        self.malformed = []
        # Clear it to stall: nothing is read, and the system's buffers fill.
        self.reading = threading.Event()
        self.reading.set()
        # While set, what is sent to it is lost, as when it boots or its Wi-Fi drops.
        self.deaf = False
        # The commands that it ran again from an earlier, longer line. They are in `commands` too.
        self.repeated = []
        self.line_buffer = ""
        self._unfinished = b""
        self._closed = False
        self._thread = threading.Thread(target=self._serve, daemon=True)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, error_type, *_):
        self.close()
        assert error_type or not self.malformed, f"malformed TCode: {self.malformed[:5]}"

    def close(self):
        self._closed = True
        self._thread.join(10)

    def texts(self, since_s=0.0):
        return [text for at_s, text in self.lines.copy() if at_s >= since_s]

    def sent_to(self, axis, since_s=0.0):
        return [c for c in self.commands.copy() if c.axis == axis and c.at_s >= since_s]

    def level(self, axis="V0"):
        """The value last sent to an axis, 0 to 9999, or None."""
        return next((c.value for c in reversed(self.commands.copy()) if c.axis == axis), None)

    def motion(self, since_s=0.0):
        """Every command but the zeros that make up a stop."""
        return [c for c in self.commands.copy() if c.at_s >= since_s and (c.value or c.axis[0] in "LR")]

    def stops(self, since_s=0.0):
        """When each DSTOP came."""
        return [at_s for at_s, text in self.lines.copy() if text == "DSTOP" and at_s >= since_s]

    def restart(self):
        self.say(b"\xff\xfeets Jul 29 2019 rst:0x1 (POWERON_RESET)\r\n")
        self.say(f"Stand-in firmware\r\nTCode v{self.version}\r\nReady!\r\n".encode())

    def say(self, data):
        raise NotImplementedError

    def _serve(self):
        raise NotImplementedError

    def _readable(self, source):
        return (
            self.reading.wait(POLL_S) and select.select([source], [], [], POLL_S)[0] and self.reading.is_set()
        )

    def _hear(self, data):
        if self.deaf:
            return
        now_s = time.perf_counter()
        *lines, self._unfinished = (self._unfinished + data).split(b"\n")
        for line in (line.decode("ascii", "replace") for line in lines):
            if text := line.rstrip(" "):
                self._run(text, now_s)
            if self.keeps_line_buffer and self.version == "0.4":
                left = self.line_buffer[len(line) + 1 :]
                self.line_buffer = f"{line}\n{left}"
                old = [Command(now_s, m[1], int(m[2]), int(m[3])) for m in COMMAND.finditer(left)]
                self.repeated += old
                self.commands += old

    def _run(self, text, now_s):
        matches = [COMMAND.fullmatch(word) for word in text.split(" ")]
        if all(matches):
            self.commands += [Command(now_s, match[1], int(match[2]), int(match[3])) for match in matches]
        elif text not in ("D0", "D1", "D2", "DSTOP"):
            self.malformed.append(text)
        self.lines.append((now_s, text))
        for reply in self._replies(text):
            self.say(reply.encode() + b"\r\n")

    def _replies(self, text):
        if self.version is None:
            return []
        if text == "D1":
            return [f"TCode v{self.version}"]
        if text == "D2" and self.version != "0.2":
            return self.axes or ["D2 not implemented yet"]
        return ["STOP"] if text == "DSTOP" and self.version == "0.4" else []


class PtyFirmware(Firmware):
    """`link` is a path that is made to point at the port, so that another board can later take its place."""

    keeps_line_buffer = True

    def __init__(self, version="0.3", axes=OSR2_AXES, link=None):
        import pty
        import tty

        super().__init__(version, axes)
        self._master, self._slave = pty.openpty()
        tty.setraw(self._slave)
        os.set_blocking(self._master, False)
        self._link = link
        self.path = str(link or os.ttyname(self._slave))
        if link:
            link.symlink_to(os.ttyname(self._slave))
        self.spec = f"tcode:{self.path}"

    def say(self, data):
        with contextlib.suppress(BlockingIOError):
            os.write(self._master, data)

    def close(self):
        """Unplug it."""
        if self._closed:
            return
        super().close()
        if self._link:
            self._link.unlink()
        os.close(self._master)
        os.close(self._slave)

    def _serve(self):
        while not self._closed:
            if self._readable(self._master):
                with contextlib.suppress(BlockingIOError):
                    self._hear(os.read(self._master, 65536))


class UdpFirmware(Firmware):
    def __init__(self, version="0.4", axes=(), port=0):
        super().__init__(version, axes)
        self._socket = socket.socket(type=socket.SOCK_DGRAM)
        self._socket.bind(("127.0.0.1", port))
        self.port = self._socket.getsockname()[1]
        self.spec = f"tcode:udp://127.0.0.1:{self.port}"

    def say(self, data):
        self._socket.sendto(data, self._peer)

    def _serve(self):
        with self._socket:
            while not self._closed:
                if self._readable(self._socket):
                    with contextlib.suppress(ConnectionError):
                        data, self._peer = self._socket.recvfrom(255)
                        self._hear(data)


class TcpFirmware(Firmware):
    """A bridge to a board's serial port."""

    keeps_line_buffer = True

    def __init__(self, version="0.3", axes=OSR2_AXES, port=0):
        super().__init__(version, axes)
        self._listener = socket.create_server(("127.0.0.1", port))
        self.port = self._listener.getsockname()[1]
        self.spec = f"tcode:tcp://127.0.0.1:{self.port}"

    def say(self, data):
        self._peer.sendall(data)

    def _serve(self):
        with self._listener:
            while not self._closed:
                if self._readable(self._listener):
                    self._peer, self._unfinished = self._listener.accept()[0], b""
                    self._peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    with self._peer, contextlib.suppress(ConnectionError):
                        self._serve_peer()

    def _serve_peer(self):
        while not self._closed:
            if self._readable(self._peer):
                if not (data := self._peer.recv(65536)):
                    return
                self._hear(data)


class WebSocketFirmware(Firmware):
    def __init__(self, version="0.4", axes=(), port=0):
        from websockets.sync.server import serve

        super().__init__(version, axes)
        self._server = serve(self._serve_peer, "127.0.0.1", port, close_timeout=0.2)
        self.port = self._server.socket.getsockname()[1]
        self.spec = f"tcode:ws://127.0.0.1:{self.port}/ws"

    def say(self, data):
        self._peer.send(json.dumps({"command": "tcode", "message": data.decode("ascii", "replace").strip()}))

    def close(self):
        if not self._closed:
            self._closed = True
            self._server.shutdown()
        super().close()

    def _serve(self):
        self._server.serve_forever()

    def _serve_peer(self, peer):
        from websockets.exceptions import ConnectionClosed

        self._peer = peer
        with contextlib.suppress(ConnectionClosed):
            peer.send(json.dumps({"command": "systemInfo", "message": "Ready!"}))
            while not self._closed and peer.request.path == "/ws":
                with contextlib.suppress(TimeoutError):
                    if self.reading.wait(POLL_S):
                        # Text frames only: bytes have no `encode`.
                        self._hear(peer.recv(POLL_S).encode())
