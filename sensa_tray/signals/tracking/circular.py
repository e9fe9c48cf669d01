"""An angle that goes all the way round."""

from collections.abc import Sequence

from msgspec import structs

from sensa_tray.signals.node import Signal


class CircularAngle(Signal):
    """Passing from 180 to -180 degrees counts as a break, so that an axis eases to its other end."""

    spatial = True

    def __init__(self, angle: Signal) -> None:
        self.inputs, self.tag = (angle,), angle.tag
        self._angle = angle
        self._wraps = 0

    def named(self) -> Sequence[str]:
        return self._angle.named()

    def update(self, now_s: float) -> bool:
        reading = self._angle.reading
        if reading is None:
            return self.publish(None, self._angle.reason)
        self._wraps += self.reading is not None and abs(reading.value - self.reading.value) > 180
        return self.publish(structs.replace(reading, breaks=reading.breaks + self._wraps))
