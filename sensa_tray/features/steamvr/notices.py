"""Decides which short notice is in view. Only the wearer sees them, so they name the device. Pure."""

import math
from collections import deque

from sensa_tray.control.snapshot import Snapshot
from sensa_tray.features.devices.api import DEVICE_STATUSES
from sensa_tray.messages import Message, code_of, say

SHOWN_S = 3.0
# A device at the edge of its range must not fill the view all evening.
REPEAT_GAP_S = 20.0
_STOPS = ("stopped", "still_stopped")
_OTHERS = ("device_lost", "battery_low")


class Notices:
    def __init__(self) -> None:
        self.text = ""
        # Rises with each notice that is shown.
        self.number = 0
        self._heard = 0
        self._until_s = -math.inf
        self._waiting: deque[str] = deque(maxlen=4)
        self._added_s: dict[str, float] = {}
        self._timed_out: set[str] = set()

    def begin(self, snapshot: Snapshot) -> None:
        """Of what happened before, only a stop that still holds is news."""
        self._heard = max((notice.number for notice in snapshot.notices), default=0)
        if snapshot.stopped:
            self._put_first(snapshot.summary)

    def add(self, text: str, now_s: float) -> None:
        self._added_s = {each: at_s for each, at_s in self._added_s.items() if now_s - at_s < REPEAT_GAP_S}
        if text not in self._added_s:
            self._added_s[text] = now_s
            self._waiting.append(text)

    def update(self, snapshot: Snapshot, now_s: float) -> None:
        for notice in snapshot.notices:
            if notice.number > self._heard:
                self._heard = notice.number
                if notice.kind in _STOPS and snapshot.stopped:
                    self._put_first(notice.text)
                elif notice.kind in _OTHERS:
                    self.add(notice.text, now_s)
        timed_out = _timed_out(snapshot)
        for name in sorted(timed_out - self._timed_out):
            self.add(say("steamvr.timed_out", name=name), now_s)
        self._timed_out = timed_out
        if now_s >= self._until_s:
            self.text = self._waiting.popleft() if self._waiting else ""
            if self.text:
                self.number, self._until_s = self.number + 1, now_s + SHOWN_S

    def _put_first(self, text: str) -> None:
        if text not in self._waiting:
            self._waiting.appendleft(text)
        self._until_s = -math.inf


def _timed_out(snapshot: Snapshot) -> set[str]:
    """The connected devices that follow a contact that has been left out as stuck."""
    stuck = [mapping for mapping in snapshot.mappings if _is_stuck(mapping.reason)]
    return {
        device.name
        for device in DEVICE_STATUSES.of(snapshot)
        for mapping in stuck
        if device.connected
        and (mapping.device is None or mapping.device.partition("/")[0].casefold() == device.name.casefold())
        and any(feature.channel == mapping.channel for feature in device.features)
    }


def _is_stuck(reason: str) -> bool:
    inner = reason.args.values() if isinstance(reason, Message) else ()
    return code_of(reason) == "signals.stuck" or any(map(_is_stuck, inner))
