"""Where a symbol's modules are in a picture.

A grid is a 3x3 projective matrix from (column, row), 0 to 33, to (x, y). Pixel n spans n to n + 1.
"""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from sensa_tray.inputs.right_of_way import give_way
from sensa_tray.inputs.tiles.regions import Rect
from sensa_tray.inputs.tiles.symbol import MARGIN, SIDE, TILE_SIDE, Indexes

Grid = NDArray[np.float64]
Points = NDArray[np.float64]

_UNIT_SQUARE = np.array([[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]])
CORNERS = SIDE * _UNIT_SQUARE
CENTRE = np.array([[SIDE / 2, SIDE / 2]])
MODULE_CENTRES = np.indices((SIDE, SIDE), np.float64)[::-1].reshape(2, -1).T + 0.5

_SAMPLES_PER_MODULE = 4
_CELL_MODULES = 3
_CELLS = SIDE // _CELL_MODULES
_CELL_CENTRES: Points = (np.indices((_CELLS, _CELLS))[::-1].reshape(2, -1).T + 0.5) * _CELL_MODULES
# Sums of contrast are taken from half a module before each boundary, so that a blurred edge stays whole.
_PHASES = np.tile(np.array([-1, -1j, 1, 1j], np.complex64), SIDE)
_FIRST_SAMPLE = -0.5 - 1 / _SAMPLES_PER_MODULE
# What it costs to shift, to stretch and to tilt: a small patch says little about perspective.
_STIFFNESS = np.diag([1e-3, 0.01, 0.01, 1e-3, 0.01, 0.01, 0.15, 0.15])
_GROWTH_RADII = (6, 9, 13, 17, 22, 28, 35, 50)


def project(grid: Grid, points: Points) -> Points:
    give_way()
    projected = points @ grid[:, :2].T + grid[:, 2]
    # Only an absurd grid comes near the horizon.
    return projected[:, :2] / np.maximum(projected[:, 2:], 1e-3)


def grid_through(corners: Points) -> Grid | None:
    """From the symbol's top left corner, clockwise. None if they make no convex shape."""
    top_left, top_right, bottom_right, bottom_left = corners
    sides = np.array([top_right - bottom_right, bottom_left - bottom_right]).T
    if abs(np.linalg.det(sides)) < 1e-6:
        return None
    g, h = np.linalg.solve(sides, top_left - top_right + bottom_right - bottom_left)
    if min(g, h, g + h) < -0.7:
        return None
    across, down = (1 + g) * top_right - top_left, (1 + h) * bottom_left - top_left
    return np.array([[*across, g], [*down, h], [*top_left * SIDE, SIDE]], np.float64).T / SIDE


def grid_filling(left: float, top: float, width: float, height: float) -> Grid:
    """For an upright tile, margin included."""
    across, down = width / TILE_SIDE, height / TILE_SIDE
    return np.array([[across, 0, left + MARGIN * across], [0, down, top + MARGIN * down], [0, 0, 1]])


def shifted(grid: Grid, right_px: float, down_px: float) -> Grid:
    return np.array([[1, 0, right_px], [0, 1, down_px], [0, 0, 1]], np.float64) @ grid


def covers(grid: Grid, point: Points) -> bool:
    column, row, weight = np.linalg.lstsq(grid, np.append(point, 1))[0]
    return bool(0 < column < SIDE * weight and 0 < row < SIDE * weight)


def tile_rect(grid: Grid) -> Rect:
    corners = project(grid, TILE_SIDE * _UNIT_SQUARE - MARGIN)
    (left, top), (right, bottom) = corners.min(0).round(), corners.max(0).round()
    return Rect(int(left), int(top), int(right - left), int(bottom - top))


def pixels_at(points: Points, width: int, height: int) -> Indexes:
    """The number of the pixel under each point, or of the nearest one."""
    x = points[..., 0].clip(0, width - 1).astype(np.intp)
    y = points[..., 1].clip(0, height - 1).astype(np.intp)
    return y * width + x


def _orientations() -> list[Grid]:
    turn = np.array([[0, -1, SIDE], [1, 0, 0], [0, 0, 1]], np.float64)
    turns = [np.linalg.matrix_power(turn, count) for count in range(4)]
    return turns + [each[:, [1, 0, 2]] for each in turns]


# The eight ways to lay a square on itself, and for each the module that lands in each place.
ORIENTATIONS = _orientations()
ORIENTED_MODULES = np.array([pixels_at(project(each, MODULE_CENTRES), SIDE, SIDE) for each in ORIENTATIONS])


def grown(grey: Image.Image, grid: Grid) -> Grid:
    """Fit a grid that is only right at its top left finder, reaching a little further with each step."""
    for radius in _GROWTH_RADII:
        grid = _step(grey, grid, np.array([3.5, 3.5]), radius)
    return grid


def polished(grey: Image.Image, grid: Grid) -> Grid:
    """Fit a grid that is within half a module nearly everywhere."""
    for _ in range(3):
        grid = _step(grey, grid, CENTRE[0], SIDE)
    return grid


def _step(grey: Image.Image, grid: Grid, anchor: Points, radius: float) -> Grid:
    errors, weights = _edge_errors(grey, grid)
    weights *= np.tile(np.hypot(*(_CELL_CENTRES - anchor).T) <= radius, 2)
    if weights.max() <= 0:
        return grid
    terms = _motion_terms(_CELL_CENTRES - anchor)
    weighted = terms.T * (weights / weights.max())
    motion = np.linalg.solve(weighted @ terms + _STIFFNESS, weighted @ errors)
    corners = CORNERS + (_motion_terms(CORNERS - anchor) @ motion).reshape(2, -1).T
    fitted = grid_through(project(grid, corners))
    return grid if fitted is None else fitted


def _motion_terms(offsets: Points) -> NDArray[np.float64]:
    """How each of a grid's eight freedoms moves these points: first across, then down."""
    x, y = offsets.T / (SIDE / 2)
    one, zero = np.ones_like(x), np.zeros_like(x)
    across = np.array([one, x, y, zero, zero, zero, x * x, x * y])
    down = np.array([zero, zero, zero, one, x, y, x * y, y * y])
    return np.concatenate([across.T, down.T])


def _edge_errors(grey: Image.Image, grid: Grid) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """For each cell, across and then down: how far its edges lie from the grid's lines, and how surely.

    Whatever the data, contrast recurs once a module. Its phase is the error, and a cover has no say.
    """
    step, count = 1 / _SAMPLES_PER_MODULE, SIDE * _SAMPLES_PER_MODULE + 1
    sampling = grid @ np.array([[step, 0, _FIRST_SAMPLE], [0, step, _FIRST_SAMPLE], [0, 0, 1]])
    coefficients = (sampling / sampling[2, 2]).ravel()[:8].tolist()
    flat = grey.transform(
        (count, count), Image.Transform.PERSPECTIVE, coefficients, Image.Resampling.BILINEAR
    )
    patch = np.asarray(flat, np.float32)
    span = _CELL_MODULES * _SAMPLES_PER_MODULE
    # Both are summed along their edges first, with the direction that is measured as the last axis.
    contrast = np.array([np.diff(patch[1:]), np.diff(patch.T[1:])]) ** 2
    strips = contrast.reshape(2, _CELLS, span, -1).sum(2)
    beats = (strips * _PHASES).reshape(2, _CELLS, _CELLS, span).sum(3)
    totals = strips.reshape(2, _CELLS, _CELLS, span).sum(3) + 1
    beats, totals = (np.concatenate([each[0].ravel(), each[1].T.ravel()]) for each in (beats, totals))
    errors = np.angle(beats).astype(np.float64) / (2 * np.pi)
    # Near half a module, the direction is anyone's guess.
    return errors, (abs(beats) / totals) ** 2 * np.sqrt(totals) * np.cos(np.pi * errors) ** 2
