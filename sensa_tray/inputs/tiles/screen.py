"""Screen capture. Places are physical pixels of the whole desktop, and can be negative."""

import contextlib
import functools
import itertools
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Protocol

import mss
import numpy as np
from mss.exception import ScreenShotError

from sensa_tray.errors import BadInputError, SensaError
from sensa_tray.inputs.tiles.picture import MAX_PICTURE_PIXELS, Shot, load_picture, shot_of
from sensa_tray.inputs.tiles.regions import Rect, enclosing
from sensa_tray.inputs.tiles.registration import MAX_TOTAL_PIXELS
from sensa_tray.messages import say

# What one more capture costs, in pixels' worth. Outside X11 each one can wait for the compositor.
_CAPTURE_COST_PX = 100_000 if sys.platform == "linux" else 4_000_000

if sys.platform == "win32":
    from mss.windows import gdi

    # That flag is reported to make the pointer flicker at each capture, and mss has no option for it.
    gdi.CAPTUREBLT = 0


class CaptureError(SensaError):
    pass


class Screen(Protocol):
    """Each thread needs its own. Raises CaptureError."""

    def monitors(self) -> list[Rect]: ...

    def grab(self, rect: Rect) -> Shot:
        """`rect` lies within the rectangle that encloses the monitors."""

    def close(self) -> None:
        """It opens again when it is next used, and then sees the monitors anew."""


class Desktop:
    def __init__(self) -> None:
        self._capture: mss.MSS | None = None

    def monitors(self) -> list[Rect]:
        with self._opened() as capture:
            listed = capture.monitors[1:] or capture.monitors
        return [Rect(each["left"], each["top"], each["width"], each["height"]) for each in listed]

    def grab(self, rect: Rect) -> Shot:
        with self._opened() as capture:
            taken = capture.grab(rect._asdict())
        picture = np.frombuffer(taken.raw, np.uint8).reshape(taken.height, taken.width, 4)
        if (taken.width, taken.height) != (rect.width, rect.height):
            # macOS measures in points, and can answer with more pixels than were asked for.
            rows = np.arange(rect.height) * taken.height // rect.height
            picture = picture.take(rows, 0).take(np.arange(rect.width) * taken.width // rect.width, 1)
        return Shot(picture, rect)

    def close(self) -> None:
        capture, self._capture = self._capture, None
        if capture:
            with contextlib.suppress(ScreenShotError, OSError, AssertionError):
                capture.close()

    @contextlib.contextmanager
    def _opened(self) -> Iterator[mss.MSS]:
        try:
            if self._capture is None:
                _check_session()
                # On Windows this also makes the process aware of display scaling, if it was not yet.
                self._capture = mss.MSS()
            yield self._capture
        # When the X server goes in mid-capture, mss fails an assertion.
        except (ScreenShotError, OSError, AssertionError) as error:
            self.close()
            raise CaptureError(say("tiles.screen.unavailable")) from error


def _check_session() -> None:
    if sys.platform == "linux":
        if os.environ.get("WAYLAND_DISPLAY"):
            raise CaptureError(say("tiles.screen.wayland"))
        if not os.environ.get("DISPLAY"):
            raise CaptureError(say("tiles.screen.no_display"))


class PictureFile:
    """A file in place of the screen. It is read anew whenever the monitors are asked for."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def monitors(self) -> list[Rect]:
        try:
            self._shot = shot_of(load_picture(self._path, MAX_TOTAL_PIXELS))
        except BadInputError as error:
            raise CaptureError(str(error)) from error
        return [self._shot.rect]

    def grab(self, rect: Rect) -> Shot:
        return self._shot.cropped(rect)

    def close(self) -> None:
        pass


def areas_to_search(screen: Screen) -> list[Rect]:
    """The desktop in one piece if its size allows, since a window can lie across two monitors."""
    screen.close()
    monitors = screen.monitors()
    whole = enclosing(monitors)
    return [whole] if whole.pixels <= MAX_PICTURE_PIXELS else monitors


@functools.lru_cache(maxsize=8)
def capture_plan(regions: tuple[Rect, ...], capture_cost_px: int = _CAPTURE_COST_PX) -> dict[Rect, Rect]:
    """For each region, the rectangle to capture it in. Regions share one where that is cheaper."""
    groups: dict[tuple[Rect, ...], Rect] = {(region,): region for region in regions}

    def extra_pixels(pair: tuple[tuple[Rect, ...], ...]) -> int:
        first, second = (groups[group] for group in pair)
        return enclosing((first, second)).pixels - first.pixels - second.pixels

    while len(groups) > 1:
        pair = min(itertools.combinations(groups, 2), key=extra_pixels)
        if extra_pixels(pair) > capture_cost_px:
            break
        groups[pair[0] + pair[1]] = enclosing([groups.pop(group) for group in pair])
    return {region: rect for group, rect in groups.items() for region in group}
