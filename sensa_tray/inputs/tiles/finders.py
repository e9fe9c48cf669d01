"""Looks for single finder patterns, so that one is enough to find a tile by."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from sensa_tray.inputs.right_of_way import give_way
from sensa_tray.inputs.tiles.grid import Grid, Points, pixels_at
from sensa_tray.inputs.tiles.symbol import Bits, Floats, Indexes

MAX_CANDIDATES = 400
_BLOCK_PX = 8
_LEAST_SIDE_PX = 66
_LEAST_WIDTH_PX = 15
_LEAST_CORRELATION = 0.6
_RUN_MODULES = (1, 1, 3, 1, 1)
_ANGLES = np.radians(np.arange(-45, 45, 3))
# The strip beside a finder that holds data if the symbol lies that way, in modules from its centre.
_ARM = np.mgrid[5:13, -3:4].reshape(2, -1).T.astype(np.float64)
_QUARTER_TURN = np.array([[0.0, -1.0], [1.0, 0.0]])


class Finder(NamedTuple):
    correlation: float
    centre: Points
    # Its columns are one module across and one module down, in pixels.
    axes: NDArray[np.float64]


def finders_in(grey: Image.Image) -> list[Finder]:
    """The most convincing first."""
    pixels, found, scale = np.asarray(grey), [], 1
    while min(grey.size) >= _LEAST_SIDE_PX:
        found.append(scale * _crossings(_dark_pixels(np.asarray(grey))))
        grey, scale = grey.reduce(2), scale * 2
    if not found:
        return []
    crossings = np.concatenate(found)
    rough = _matched(pixels, crossings, _ANGLES[::3], 1)
    likely = crossings[[finder.correlation > 0.8 * _LEAST_CORRELATION for finder in rough]]
    kept: list[Finder] = []
    for finder in sorted(_matched(pixels, likely, _ANGLES, 3), key=lambda each: -each.correlation):
        reach = 3 * abs(finder.axes).max()
        if finder.correlation > _LEAST_CORRELATION and all(
            abs(finder.centre - other.centre).max() > reach for other in kept
        ):
            kept.append(finder)
    return kept


def grids_from(grey: NDArray[np.uint8], finder: Finder) -> list[Grid]:
    """The four grids that have this finder at their top left, those with most detail in them first."""
    turns = [finder.axes @ np.linalg.matrix_power(_QUARTER_TURN, count) for count in range(4)]
    arms = [_sampled(grey, finder.centre + _ARM @ axes.T).reshape(8, 7) for axes in turns]
    detail = [abs(np.diff(arm)).mean() + abs(np.diff(arm.T)).mean() for arm in arms]
    grids = []
    for turn in sorted(range(4), key=lambda turn: -detail[turn] - detail[(turn + 1) % 4]):
        grid = np.eye(3)
        grid[:2, :2], grid[:2, 2] = turns[turn], finder.centre - turns[turn] @ (3.5, 3.5)
        grids.append(grid)
    return grids


def _sampled(grey: NDArray[np.uint8], points: Points) -> NDArray[np.float32]:
    give_way()
    return grey.take(pixels_at(points, grey.shape[1], grey.shape[0])).astype(np.float32)


def _dark_pixels(grey: Bits) -> NDArray[np.bool_]:
    """Darker than the middle of the range nearby, however narrow that range is."""
    rows, columns = grey.shape[0] // _BLOCK_PX, grey.shape[1] // _BLOCK_PX
    grey = grey[: rows * _BLOCK_PX, : columns * _BLOCK_PX]
    middle = np.zeros((rows, columns), np.int16)
    for extreme in (np.minimum, np.maximum):
        strips = extreme.reduce(grey.reshape(rows, _BLOCK_PX, -1), 1)
        blocks = np.pad(extreme.reduce([strips[:, n::_BLOCK_PX] for n in range(_BLOCK_PX)]), 1, "edge")
        blocks = extreme.reduce([blocks[2:], blocks[1:-1], blocks[:-2]])
        middle += extreme.reduce([blocks[:, 2:], blocks[:, 1:-1], blocks[:, :-2]])
    threshold = (middle // 2 - 1).clip(0).astype(np.uint8).repeat(_BLOCK_PX, 1)
    dark: NDArray[np.bool_] = grey.reshape(rows, _BLOCK_PX, -1) < threshold[:, None]
    return dark.reshape(grey.shape)


def _run_patterns(dark: NDArray[np.bool_]) -> tuple[Indexes, Floats, Floats]:
    """The row, the middle and the width of each 1:1:3:1:1 along the rows."""
    line = dark.ravel()
    edges = np.flatnonzero(line[1:] != line[:-1]) + 1
    runs = np.diff(edges)
    widths = edges[5:] - edges[:-5]
    starts = np.flatnonzero((widths >= _LEAST_WIDTH_PX) & (runs[2:-2] > runs[:-4]) & (runs[2:-2] > runs[4:]))
    # Runs are judged in pairs, since bloom widens one colour by what it takes from the other.
    for first in range(4):
        modules = 7 * (runs[starts + first] + runs[starts + first + 1]) / widths[starts]
        starts = starts[abs(modules - sum(_RUN_MODULES[first : first + 2])) < 0.65]
    middles = sum(edges[starts + n] for n in range(1, 5)) / 4
    rows, columns = np.divmod(middles, dark.shape[1])
    # The distances between like edges are free of that widening too.
    twelve_modules = edges[starts + 4] - edges[starts] + edges[starts + 5] - edges[starts + 1]
    return rows.astype(np.intp), columns, twelve_modules * (7 / 12)


def _crossings(dark: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Rows of x, y, width and height, where the pattern shows both across and down."""
    rows, xs, widths = _run_patterns(dark)
    columns, ys, heights = _run_patterns(np.ascontiguousarray(dark.T))
    if not len(rows) or not len(columns):
        return np.empty((0, 4))
    # Both come sorted by line and then by place, so the nearest partner is found by bisection.
    span = dark.shape[0] + _BLOCK_PX
    keys = columns * span + ys
    wanted = np.add.outer((-span, 0, span), xs.astype(np.intp) * span + rows + 0.5)
    down = np.searchsorted(keys, wanted - 2).clip(0, len(keys) - 1)
    met = (abs(keys[down] - wanted) <= 2) & (abs(np.log(heights[down] / widths)) < 0.8)
    across, down = np.nonzero(met)[1], down[met]
    hits = np.array([xs[across], ys[down], widths[across], heights[down]]).T
    cells = (hits[:, 0] // 4 * span + hits[:, 1] // 4).astype(np.intp)
    _, cell_of, votes = np.unique(cells, return_inverse=True, return_counts=True)
    means = np.array([np.bincount(cell_of, column) for column in hits.T]).T / votes[:, None]
    best: NDArray[np.float64] = means[np.argsort(-votes, kind="stable")[:MAX_CANDIDATES]]
    return best


def _matched(
    grey: NDArray[np.uint8], crossings: NDArray[np.float64], angles: Points, samples_per_module: int
) -> list[Finder]:
    """Each crossing at the angle at which it looks most like a finder and its light surround."""
    steps = (np.arange(9 * samples_per_module) + 0.5) / samples_per_module - 4.5
    offsets = np.array(np.meshgrid(steps, steps)).reshape(2, -1).T
    template = np.isin(abs(offsets).max(1).round(), (0, 1, 3)).astype(np.float32)
    template -= template.mean()
    template /= np.linalg.norm(template)
    cos, sin = np.cos(angles), np.sin(angles)
    # A line through a turned finder is longer than its side, by 1 / cos.
    turns = (np.array([[cos, -sin], [sin, cos]]) * cos / 7).transpose(2, 0, 1)
    turned = offsets @ turns.transpose(0, 2, 1)
    finders = []
    for crossing in crossings:
        samples = _sampled(grey, crossing[:2] + turned * crossing[2:])
        correlations = abs(samples @ template) / (samples.std(1) * len(template) ** 0.5 + 1e-3)
        best = int(correlations.argmax())
        finders.append(Finder(float(correlations[best]), crossing[:2], crossing[2:, None] * turns[best]))
    return finders
