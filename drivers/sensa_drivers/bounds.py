"""A limit that changes while a device runs: narrowed at once, widened over a second. Pure."""

WIDEN_S = 1.0


class Bound:
    def __init__(self, value: float, *, wider_is_higher: bool = True) -> None:
        self.value = self.target = self._start = value
        self._sign = 1 if wider_is_higher else -1
        self._start_s: float | None = None

    @property
    def is_widening(self) -> bool:
        return self.value != self.target

    def set(self, target: float, *, at_once: bool = False) -> None:
        """The second begins at the next `advance`."""
        if at_once or (target - self.value) * self._sign <= 0:
            self.value = target
        if target != self.target:
            self.target, self._start, self._start_s = target, self.value, None

    def advance(self, now_s: float) -> None:
        if not self.is_widening:
            return
        if self._start_s is None:
            self._start_s = now_s
        share = (now_s - self._start_s) / WIDEN_S
        self.value = self.target if share >= 1 else self._start + share * (self.target - self._start)
