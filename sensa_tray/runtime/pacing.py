"""Long work for a page, beside an engine that must not wait for it."""

import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

_LONGEST_TURN_S = 0.0002

Item = TypeVar("Item")


def politely(items: Iterable[Item]) -> Iterator[Item]:
    """Lets go of the interpreter between items, far sooner than it would be taken away."""
    until_s = time.perf_counter() + _LONGEST_TURN_S
    for item in items:
        yield item
        if time.perf_counter() > until_s:
            time.sleep(0)
            until_s = time.perf_counter() + _LONGEST_TURN_S
