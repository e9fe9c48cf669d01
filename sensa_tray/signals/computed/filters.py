"""The operations that remember. A filter is made anew whenever its history must be forgotten."""

import math
from collections import deque

from msgspec.structs import replace

from sensa_tray.messages import say
from sensa_tray.signals.computed.settings import Settings
from sensa_tray.signals.geometry import DegenerateError
from sensa_tray.signals.node import NEVER, SLACK_S, TICK_S, Reading

MAX_DELAYED_VALUES = 4096


class Filter:
    # When the result changes even if the input does not.
    wake_s = NEVER

    def __init__(self, settings: Settings) -> None:
        self.settings = settings

    def feed(self, reading: Reading, now_s: float) -> Reading | None:
        """None while there is no result yet. Times rise from call to call."""
        return replace(reading, value=self.step(reading.value, now_s))

    def step(self, x: float, now_s: float) -> float:
        raise NotImplementedError


class Paced(Filter):
    """Defined as if it were evaluated on every tick, but sleeps once it is at rest."""

    _REST_BEFORE_SLEEP_S = 0.25

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.y = 0.0
        self._x = 0.0
        self._last_s: float | None = None
        self._pace_s = TICK_S
        self._moved_s = -NEVER

    def step(self, x: float, now_s: float) -> float:
        if self._last_s is None:
            self._moved_s = now_s
            self.begin(x, now_s)
        else:
            elapsed_s = now_s - self._last_s
            if self.wake_s == NEVER:
                # The sleep was spent on the old input, so it earns the new one no credit.
                elapsed_s = min(elapsed_s, self._pace_s)
                self.advance(self._x, now_s - elapsed_s, 0.0)
            else:
                self._pace_s = max(elapsed_s, TICK_S)
            self.advance(x, now_s, elapsed_s)
        if x != self._x or not self.is_at_rest(x):
            self._moved_s = now_s
        self._x, self._last_s = x, now_s
        awake = now_s - self._moved_s < self._REST_BEFORE_SLEEP_S
        self.wake_s = now_s + TICK_S - SLACK_S if awake else NEVER
        return self.y

    def begin(self, x: float, now_s: float) -> None:
        self.advance(x, now_s, 0.0)

    def advance(self, x: float, now_s: float, elapsed_s: float) -> None:
        raise NotImplementedError

    def is_at_rest(self, x: float) -> bool:
        return self.y == x


class Smooth(Paced):
    _ARRIVED = 1e-7
    # Any level above 0 runs a motor, so a tail towards 0 is cut short.
    _OFF = 1e-3

    def begin(self, x: float, now_s: float) -> None:
        self.y = x

    def advance(self, x: float, now_s: float, elapsed_s: float) -> None:
        time_s = self.settings.time_s
        left = (self.y - x) * math.exp(-elapsed_s / time_s) if time_s else 0.0
        self.y = x if abs(left) < (self._ARRIVED * abs(x) if x else self._OFF) else x + left


class PeakHold(Paced):
    _until_s = -NEVER

    def advance(self, x: float, now_s: float, elapsed_s: float) -> None:
        if x >= self.y or now_s >= self._until_s:
            self.y, self._until_s = x, now_s + self.settings.time_s - SLACK_S


class Envelope(Paced):
    def advance(self, x: float, now_s: float, elapsed_s: float) -> None:
        change = elapsed_s / self.settings.time_s if self.settings.time_s else 1.0
        y = self.y + (change if x >= self.settings.threshold else -change)
        # Rounding must not leave a motor running at its lowest step.
        self.y = 0.0 if y < 1e-9 else min(y, 1.0)

    def is_at_rest(self, x: float) -> bool:
        return self.y == (x >= self.settings.threshold)


class Hysteresis(Filter):
    _on = False

    def step(self, x: float, now_s: float) -> float:
        self._on = x >= self.settings.threshold or (self._on and x > self.settings.release_threshold)
        return float(self._on)


class Delay(Filter):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._waiting: deque[tuple[float, Reading]] = deque()
        self._newest: Reading | None = None
        self._result: Reading | None = None

    def feed(self, reading: Reading, now_s: float) -> Reading | None:
        waiting = self._waiting
        if reading != self._newest:
            self._newest = reading
            waiting.append((now_s + self.settings.time_s - SLACK_S, reading))
        while waiting and waiting[0][0] <= now_s:
            self._result = waiting.popleft()[1]
        if len(waiting) > MAX_DELAYED_VALUES:
            raise DegenerateError(say("signals.computed.backlog", limit=MAX_DELAYED_VALUES))
        self.wake_s = waiting[0][0] if waiting else NEVER
        return self._result


class Derivative(Filter):
    """From reading to reading. From tick to tick, 20 Hz samples would give spikes with zeros between."""

    # The game sends nothing when movement ends, so this much silence means "still".
    _STILL_AFTER_S = 0.09
    # Readings this close are parts of one moment, as when two trackers report one after the other.
    _SAME_MOMENT_S = 0.004

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._before: tuple[float, float] | None = None
        self._latest: Reading | None = None
        self._latest_s = -NEVER
        self._rate = 0.0

    def feed(self, reading: Reading, now_s: float) -> Reading | None:
        if reading != self._latest:
            if now_s - self._latest_s >= self._SAME_MOMENT_S:
                self._before = (self._latest.value, self._latest_s) if self._latest else None
                self._latest_s = now_s
            self._latest = reading
            if self._before:
                self._rate = (reading.value - self._before[0]) / (now_s - self._before[1])
            self.wake_s = now_s + self._STILL_AFTER_S if self._rate else NEVER
        elif now_s >= self.wake_s:
            self._rate, self.wake_s = 0.0, NEVER
        return replace(reading, value=self._rate)


class Edge(Filter):
    """1 for one evaluation, on the edges that `fires` accepts. The first value is never an edge."""

    _high: bool | None = None

    def step(self, x: float, now_s: float) -> float:
        was_high, self._high = self._high, x >= self.settings.threshold
        fired = was_high is not None and was_high != self._high and self.fires(self._high, now_s)
        self.wake_s = now_s + TICK_S - SLACK_S if fired else NEVER
        return float(fired)

    def fires(self, rising: bool, now_s: float) -> bool:
        return rising


class FallingEdge(Edge):
    def fires(self, rising: bool, now_s: float) -> bool:
        return not rising


class Cooldown(Edge):
    _ready_s = -NEVER

    def fires(self, rising: bool, now_s: float) -> bool:
        if not rising or now_s < self._ready_s:
            return False
        self._ready_s = now_s + self.settings.time_s - SLACK_S
        return True


class Pulse(Edge):
    _until_s = -NEVER

    def step(self, x: float, now_s: float) -> float:
        fired = super().step(x, now_s)
        if fired:
            self._until_s = now_s + self.settings.time_s - SLACK_S
        if now_s >= self._until_s:
            return fired
        self.wake_s = self._until_s
        return 1.0


class Duration(Filter):
    _reached_s = NEVER

    def step(self, x: float, now_s: float) -> float:
        high = x >= self.settings.threshold
        self._reached_s = min(self._reached_s, now_s + self.settings.time_s - SLACK_S) if high else NEVER
        self.wake_s = self._reached_s if now_s < self._reached_s else NEVER
        return float(now_s >= self._reached_s)


class Sine(Filter):
    _start_s = NEVER

    def step(self, x: float, now_s: float) -> float:
        settings = self.settings
        self._start_s = min(self._start_s, now_s)
        size = settings.amplitude * x
        self.wake_s = now_s + TICK_S - SLACK_S if size and settings.frequency_hz else NEVER
        return settings.offset + size * math.sin(math.tau * settings.frequency_hz * (now_s - self._start_s))
