"""A relay with one made-up sender behind a lossy channel. No I/O: messages and the time in, messages out."""

import heapq
import json
import math
import random

from sensa_tray.inputs.posy.messages import compose
from sensa_tray.simulation.posy_sender import MADE_UP, frame_of, pose_at

PEER = "demo"
TIERS_HZ = {"FULL": 30, "NORMAL": 15, "MINIMAL": 5}
_SENDER_HZ = 30
_TRANSIT_S = 0.02
_DUPLICATE_SHARE = 0.02


class LossyRelay:
    """Times are seconds since the session began. Change `pose`, `loss` and `jitter_s` at any moment."""

    def __init__(self, pose: str, parts: tuple[str, ...], loss: float = 0.0, jitter_s: float = 0.0) -> None:
        self.pose, self.parts, self.loss, self.jitter_s = pose, parts, loss, jitter_s
        # Call `declare` after changing it.
        self.model = MADE_UP
        self.frame_bytes = 0
        self._rate_hz = 0
        self._seq = 0
        self._random = random.Random(1)
        self._in_flight: list[tuple[float, bytes]] = []

    def answer(self, text: str | bytes, now_s: float) -> list[str]:
        match json.loads(text):
            case {"t": "hello"}:
                self._rate_hz, self._seq = TIERS_HZ["NORMAL"], math.ceil(now_s * _SENDER_HZ)
                session = compose(
                    "session", transport="websocket", multiplexed=True, tiers=TIERS_HZ, default_tier="NORMAL"
                )
                return [session, self.declare(self.parts)]
            case {"t": "ping", "t1": sent_ms}:
                return [compose("pong", t1=sent_ms, ts=round(1000 * now_s))]
            case {"t": "subscribe", "tier": str(tier)}:
                self._rate_hz = TIERS_HZ.get(tier, 0)
        return []

    def declare(self, parts: tuple[str, ...]) -> str:
        self.parts = parts
        extra = {"bones": self.model.extra_bones, "values": self.model.extra_values}
        return compose("peers", add=[{"uid": PEER, "consumer_id": 1, "sends": parts, "extra": extra}])

    def arrivals(self, now_s: float) -> list[tuple[float, bytes]]:
        """The messages that have come through by now, each with its time of arrival."""
        while (sent_s := self._seq / _SENDER_HZ) <= now_s:
            if self._rate_hz and self._seq % (_SENDER_HZ // self._rate_hz) == 0:
                self._send(sent_s)
            self._seq += 1
        arrived = []
        while self._in_flight and self._in_flight[0][0] <= now_s:
            arrived.append(heapq.heappop(self._in_flight))
        return arrived

    def _send(self, sent_s: float) -> None:
        pose = pose_at(self.pose, sent_s, self.model)
        frame = frame_of(pose, self.parts, self._seq, round(1000 * sent_s), self.model)
        self.frame_bytes = len(frame)
        if self._random.random() < self.loss:
            return
        message = bytes([len(PEER)]) + PEER.encode() + frame
        for _ in range(2 if self.jitter_s and self._random.random() < _DUPLICATE_SHARE else 1):
            arrival_s = sent_s + _TRANSIT_S + self._random.uniform(0, self.jitter_s)
            heapq.heappush(self._in_flight, (arrival_s, message))
