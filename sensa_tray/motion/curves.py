"""Curves from 0..1 to 0..1."""

import bisect
from collections.abc import Callable
from itertools import pairwise
from typing import Literal

from sensa_tray.errors import FieldError
from sensa_tray.messages import say

CurveName = Literal["linear", "ease_in", "ease_out", "s_curve"]
Points = tuple[tuple[float, float], ...]
Curve = Callable[[float], float]

_MIN_POINT_GAP = 1e-6
_NAMED: dict[str, Curve] = {
    "linear": lambda x: x,
    "ease_in": lambda x: x * x,
    "ease_out": lambda x: 1 - (1 - x) ** 2,
    "s_curve": lambda x: 2 * x * x if x < 0.5 else 1 - 2 * (1 - x) ** 2,
}


def check_points(points: Points) -> None:
    if not all(0 <= number <= 1 for point in points for number in point):
        raise FieldError("curve", say("motion.curve.outside"))
    if any(right[0] - left[0] < _MIN_POINT_GAP for left, right in pairwise(points)):
        raise FieldError("curve", say("motion.curve.not_rising"))


def make_curve(curve: CurveName | Points) -> Curve:
    """Points import scipy, which is slow: never call this on the engine's thread."""
    return _NAMED[curve] if isinstance(curve, str) else _through(curve)


def _through(points: Points) -> Curve:
    """Smooth, never beyond its neighbouring points, and flat outside the first and the last."""
    from scipy.interpolate import PchipInterpolator

    xs, ys = [x for x, _ in points], [y for _, y in points]
    # Plain floats: one call into scipy costs more than a whole step.
    cubics: list[list[float]] = PchipInterpolator(xs, ys).c.T.tolist()

    def curve(x: float) -> float:
        if x <= xs[0]:
            return ys[0]
        if x >= xs[-1]:
            return ys[-1]
        piece = bisect.bisect_right(xs, x) - 1
        a, b, c, d = cubics[piece]
        x -= xs[piece]
        return min(max(((a * x + b) * x + c) * x + d, 0.0), 1.0)

    return curve
