"""Speed from the times at which a value changed. Repeats are not changes, so duplicates have no effect."""

from collections import deque

from sensa_tray.signals.node import NEVER, Reading, Signal

# Five whole depths a second read as 1, as in OscGoesBrrr.
FULL_SPEED_PER_S = 5.0
# Datagrams bunch up, so the speed is taken over at least this long.
WINDOW_S = 0.04
# The game sends nothing when movement ends. These bound the silence that means "still".
SHORTEST_LINGER_S = 0.1
LONGEST_GAP_S = 0.25


class SpeedMeter:
    def __init__(self, value: float, time_s: float) -> None:
        self.still_s = -NEVER
        self._value = value
        self._speed = 0.0
        # The time of each change, and the distance travelled up to it.
        self._path: deque[tuple[float, float]] = deque([(time_s, 0.0)], maxlen=256)

    def note(self, value: float, time_s: float) -> None:
        if value == self._value:
            return
        path = self._path
        last_s, travelled = path[-1]
        time_s = max(time_s, last_s)
        if time_s - last_s > LONGEST_GAP_S:
            path.clear()
            path.append((time_s - LONGEST_GAP_S, travelled))
        elif time_s - path[0][0] > LONGEST_GAP_S and len(path) > 1:
            # The start from rest is only a guess; a real interval replaces it.
            path.popleft()
        path.append((time_s, travelled + abs(value - self._value)))
        while len(path) > 2 and time_s - path[1][0] >= WINDOW_S:
            path.popleft()
        self._value = value
        self._speed = (path[-1][1] - path[0][1]) / max(time_s - path[0][0], WINDOW_S) / FULL_SPEED_PER_S
        self.still_s = time_s + min(max(2.5 * (time_s - last_s), SHORTEST_LINGER_S), LONGEST_GAP_S)

    def speed_at(self, now_s: float) -> float:
        return self._speed if now_s < self.still_s else 0.0


class SpeedOf(Signal):
    def __init__(self, signal: Signal) -> None:
        self.inputs = (signal,)
        self.spatial = signal.spatial
        self._signal = signal
        self._meter: SpeedMeter | None = None

    def reset(self) -> None:
        self._meter = None

    def update(self, now_s: float) -> bool:
        reading = self._signal.reading
        self.wake_s = NEVER
        self.is_touched = bool(reading and reading.value)
        if reading is None:
            self._meter = None
            return self.publish(None, self._signal.reason)
        # A step from one sender or target to another is no movement.
        last = self.reading
        if not self._meter or not last or (last.source, last.breaks) != (reading.source, reading.breaks):
            self._meter = SpeedMeter(reading.value, now_s)
        self._meter.note(reading.value, now_s)
        if now_s < self._meter.still_s:
            self.wake_s = self._meter.still_s
        speed = self._meter.speed_at(now_s)
        return self.publish(Reading(speed, reading.time_s, reading.source, "", reading.breaks))
