"""What the mappings of one channel offer, kept so that choosing does not walk those at rest."""


class Offers:
    """Mappings are known by their place in order."""

    def __init__(self) -> None:
        self._values: dict[int, float] = {}
        self._above_zero: dict[int, float] = {}
        self._first: int | None = None

    def put(self, number: int, value: float | None) -> None:
        if value:
            self._above_zero[number] = value
        else:
            self._above_zero.pop(number, None)
        if value is not None:
            self._values[number] = value
            if self._first is None or number < self._first:
                self._first = number
        elif self._values.pop(number, None) is not None and number == self._first:
            self._first = min(self._values, default=None)

    def largest(self) -> float | None:
        if self._above_zero:
            return max(self._above_zero.values())
        return 0.0 if self._values else None

    @property
    def largest_number(self) -> int | None:
        return max(self._above_zero, key=self._above_zero.__getitem__, default=self._first)

    @property
    def first_number(self) -> int | None:
        return self._first

    def first(self) -> float | None:
        return None if self._first is None else self._values[self._first]
