"""Stands in for Sensa's screen reader: the same JSON on standard output, and the same OSC bundle."""

import contextlib
import functools
import math
import socket
import threading
import time
from collections.abc import Callable, Generator, Sequence
from typing import Any

from pythonosc.parsing.osc_types import IMMEDIATELY, write_date, write_float, write_int, write_string

from sensa_tray.inputs.tiles.packet import Measurement, NoTarget, Sample, names_of
from sensa_tray.inputs.tiles.reader import CYCLE_S, REPAIR_BUDGET_S, Reader
from sensa_tray.inputs.tiles.registration import COORDINATE_FRAME
from sensa_tray.inputs.tiles.screen import CaptureError, Screen
from sensa_tray.inputs.tiles.seeker import Seeker
from sensa_tray.inputs.tiles.track import Track
from sensa_tray.signals.events import PARAMETER_PREFIX

_BUNDLE_HEAD = write_string("#bundle") + write_date(IMMEDIATELY)
# macOS refuses a datagram larger than the send buffer, which by default is too small for 16 tiles.
_SEND_BUFFER_BYTES = 262_144
_ERRORS = {
    "starting": "Waiting for two advancing frames.",
    "no_target": "The tile has no valid measurement.",
    "frozen": "The tile's Frame has stopped advancing.",
    "unreadable": "No tile of this producer can be read there.",
}


def bundle_of(samples: Sequence[tuple[int, Sample | None]]) -> bytes:
    """Not by python-osc's builders, which parse all that they build: a quarter of a frame for 16 tiles."""
    parts = [_BUNDLE_HEAD]
    for producer, sample in samples:
        names = names_of(producer)
        for name, value in zip(names, sample.values(), strict=True) if sample else [(names[-1], 0.0)]:
            parts += _element_head(name), write_float(value)
    return b"".join(parts)


@functools.cache
def _element_head(name: str) -> bytes:
    head = write_string(PARAMETER_PREFIX + name) + write_string(",f")
    return write_int(len(head + write_float(0))) + head


class Bridge:
    def __init__(
        self, open_screen: Callable[[], Screen], tracks: Sequence[Track], port: int | None, watch: bool
    ) -> None:
        self._open_screen = open_screen
        self._tracks = tracks
        self._port = port
        self._watch = watch

    def run(self, duration_s: float, done: threading.Event) -> Generator[list[dict[str, Any]], None, None]:
        """Yields each cycle's report for each tile. Closing it, or its end, invalidates every producer."""
        with contextlib.ExitStack() as stack:
            screen = stack.enter_context(contextlib.closing(self._open_screen()))
            udp = stack.enter_context(socket.socket(socket.AF_INET, socket.SOCK_DGRAM))
            udp.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _SEND_BUFFER_BYTES)
            stack.callback(self._send, udp, [None] * len(self._tracks))
            stack.callback(done.set)
            with contextlib.suppress(CaptureError):
                Seeker(screen, None).search_regions(self._tracks)
            if self._watch:
                seeker, search = Seeker(self._open_screen(), None), (lambda: self._tracks, done)
                threading.Thread(target=seeker.run, args=search, name="tile search", daemon=True).start()
            reader = Reader(screen, budget_s=REPAIR_BUDGET_S if self._watch else math.inf)
            due_s = time.perf_counter()
            end_s = due_s + duration_s
            while True:
                reader.cycle(self._tracks)
                now_s = time.perf_counter()
                samples = [self._sample(track, now_s) for track in self._tracks]
                self._send(udp, samples)
                yield [
                    _report(*pair, reader.capture_error) for pair in zip(self._tracks, samples, strict=True)
                ]
                due_s = max(due_s + CYCLE_S, now_s)
                if not self._watch or due_s >= end_s or done.is_set():
                    return
                time.sleep(max(due_s - time.perf_counter(), 0))

    def _sample(self, track: Track, now_s: float) -> Sample | None:
        if self._watch or self._port:
            return track.valid_sample(now_s)
        # A single look that sends nothing only says what is there.
        return None if isinstance(track.shown, NoTarget) else track.shown

    def _send(self, udp: socket.socket, samples: Sequence[Sample | None]) -> None:
        pairs = zip(self._tracks, samples, strict=True)
        known = [(track.producer, sample) for track, sample in pairs if track.producer is not None]
        if self._port and known:
            # Windows reports here that nothing listened to an earlier datagram.
            with contextlib.suppress(ConnectionError):
                udp.sendto(bundle_of(known), ("127.0.0.1", self._port))


def _report(track: Track, sample: Sample | None, capture_error: str) -> dict[str, Any]:
    return {
        "producerId": track.producer,
        "valid": sample is not None,
        "error": None if sample else _ERRORS.get(track.state, capture_error),
        "sample": _described(sample) if sample else None,
    }


def _described(sample: Sample) -> dict[str, Any]:
    common = {"frame": sample.frame, "xyz": [sample.x, sample.y, sample.z], "producerId": sample.producer}
    if not isinstance(sample, Measurement):
        return common | dict.fromkeys(("coordinateFrame", "right", "forward", "avatarScale"))
    axes = {"right": sample.right, "forward": sample.forward, "avatarScale": sample.avatar_scale}
    return common | {"coordinateFrame": COORDINATE_FRAME} | axes
