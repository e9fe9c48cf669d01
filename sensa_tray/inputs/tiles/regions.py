"""Rectangles of pixels."""

from collections.abc import Iterable
from typing import NamedTuple


class Rect(NamedTuple):
    left: int
    top: int
    width: int
    height: int

    @property
    def right(self) -> int:
        return self.left + self.width

    @property
    def bottom(self) -> int:
        return self.top + self.height

    @property
    def pixels(self) -> int:
        return self.width * self.height

    def moved(self, right_px: int, down_px: int) -> "Rect":
        return Rect(self.left + right_px, self.top + down_px, self.width, self.height)

    def within(self, other: "Rect") -> "Rect | None":
        """The part that they share."""
        left, top = max(self.left, other.left), max(self.top, other.top)
        width, height = min(self.right, other.right) - left, min(self.bottom, other.bottom) - top
        return Rect(left, top, width, height) if width > 0 and height > 0 else None


def enclosing(rects: Iterable[Rect]) -> Rect:
    lefts, tops, rights, bottoms = zip(*((r.left, r.top, r.right, r.bottom) for r in rects), strict=True)
    return Rect(min(lefts), min(tops), max(rights) - min(lefts), max(bottoms) - min(tops))
