"""All that is known of one tile while it is being read."""

import math
from collections import deque
from typing import Literal

from sensa_tray.inputs.tiles.decoder import TileDecoder
from sensa_tray.inputs.tiles.freshness import FREEZE_S, Freshness
from sensa_tray.inputs.tiles.packet import Diagnostic, NoTarget, Report, Sample
from sensa_tray.inputs.tiles.regions import Rect

State = Literal["starting", "live", "no_target", "frozen", "unreadable", "no_screen"]

_RATE_WINDOW_S = 1.0


class Track:
    """Only the reader's thread changes it, but for `offer`. With no producer, the first packet decides."""

    def __init__(self, producer: int | None, region: Rect, timeout_s: float = FREEZE_S) -> None:
        self.region = region
        self.decoder = TileDecoder(producer)
        self.freshness = Freshness(timeout_s)
        self.state: State = "starting"
        self.state_since_s = -math.inf
        # No monitor holds any of its region.
        self.off_screen = False
        # What the last capture showed, fresh or not.
        self.shown: Report | Diagnostic | None = None
        self.studied_s = -math.inf
        # Where a search found it, for the reader to take over.
        self.offer: tuple[Rect, TileDecoder] | None = None
        self._frames: deque[tuple[float, bool]] = deque(maxlen=256)

    @property
    def producer(self) -> int | None:
        return self.decoder.producer

    def take_offer(self) -> bool:
        offer, self.offer = self.offer, None
        if offer is None or self.state == "live" or self.producer not in (None, offer[1].producer):
            return False
        self.region, self.decoder = offer
        self.studied_s = -math.inf
        return True

    def relocate(self, region: Rect) -> None:
        self.region, self.decoder, self.studied_s = region, TileDecoder(self.producer), -math.inf

    def observe(self, shown: Report | Diagnostic | None, before_capture_s: float) -> None:
        self.shown = shown
        if shown:
            self.decoder.producer = shown.producer
        freshness, earlier = self.freshness, self.freshness.newest
        freshness.observe(None if isinstance(shown, NoTarget) else shown, before_capture_s)
        if freshness.newest is not earlier:
            self._frames.append((before_capture_s, self.decoder.repaired))
        if shown is None or isinstance(shown, NoTarget):
            self._enter("no_target" if shown else "unreadable", before_capture_s)
        elif freshness.valid_sample(before_capture_s):
            self._enter("live", before_capture_s)
        else:
            self._enter("frozen" if freshness.is_frozen(before_capture_s) else "starting", before_capture_s)

    def lose_screen(self, now_s: float) -> None:
        self.shown = None
        self.freshness.observe(None, now_s)
        self._enter("no_screen", now_s)

    def valid_sample(self, now_s: float) -> Sample | None:
        sample = self.freshness.valid_sample(now_s)
        if sample is None and self.state == "live":
            self._enter("frozen", now_s)
        return sample

    def state_at(self, now_s: float) -> State:
        """For any thread. True even while the reader is stuck in a capture."""
        return "frozen" if self.state == "live" and self.freshness.is_frozen(now_s) else self.state

    def pace(self, now_s: float) -> tuple[float, float]:
        """New frames a second, and the share of them that needed repair. For any thread."""
        recent = [repaired for seen_s, repaired in self._frames.copy() if now_s - seen_s < _RATE_WINDOW_S]
        return len(recent) / _RATE_WINDOW_S, sum(recent) / max(len(recent), 1)

    def _enter(self, state: State, now_s: float) -> None:
        if state != self.state:
            self.state, self.state_since_s = state, now_s
