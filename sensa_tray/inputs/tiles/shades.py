"""From the brightness of each module to how dark it is, and how far that can be trusted."""

from typing import NamedTuple

import numpy as np

from sensa_tray.inputs.tiles.symbol import FIXED, SIDE, Floats

# In levels of 255. Less than this is no picture at all.
_LEAST_CONTRAST = 6
_FLAT_SHARE = 0.2
_MOST_SHARPENING = 0.24

_DISTANCES = abs(np.subtract.outer(np.arange(SIDE), np.arange(SIDE)))
_WIDE = (np.exp(-0.5 * (_DISTANCES / 4) ** 2) + 1e-3).astype(np.float32)
_NEAR = np.exp(-0.5 * (_DISTANCES / 1.3) ** 2).astype(np.float32)
_NEAR /= _NEAR.sum(1, keepdims=True)
_ADJACENT = (_DISTANCES == 1).astype(np.float32)
_WINDOWS_OVER = (_DISTANCES[:, 1:-1] <= 1).astype(np.float32)
_VARYING = (FIXED == 0).astype(np.float32)


class Shades(NamedTuple):
    """Each has one number per module."""

    # +1 is surely dark, -1 surely light, and 0 unknown.
    darkness: Floats
    # The brightness that parts dark from light around there.
    threshold: Floats


def shades_of(brightness: Floats) -> Shades | None:
    """Black and white are taken from each neighbourhood, which undoes tone mapping, tint and shading."""
    cells = brightness.reshape(SIDE, SIDE)
    ranges = _window_ranges(cells)
    contrast = np.partition(ranges.ravel(), 3 * ranges.size // 4)[3 * ranges.size // 4]
    if contrast < _LEAST_CONTRAST:
        return None
    # A symbol's mask keeps flat patches rare, so a flat patch is most likely a cover.
    flat_windows = _WINDOWS_OVER @ (ranges < _FLAT_SHARE * contrast).astype(np.float32) @ _WINDOWS_OVER.T
    trust = 1 / (1 + flat_windows) ** 2
    dark = cells < _local_mean(cells, trust)
    black, white = _local_mean(cells, trust * dark), _local_mean(cells, trust * ~dark)
    threshold = (black + white) / 2
    darkness = _sharpened((threshold - cells) / np.maximum((white - black) / 2, 1), trust)
    return Shades((darkness.clip(-1, 1) * trust).ravel(), threshold.ravel())


def nearby_share(marks: Floats) -> Floats:
    """Damage comes in patches, so a module among wrong ones is suspect too."""
    shares: Floats = _NEAR @ marks.reshape(SIDE, SIDE) @ _NEAR.T
    return shares.ravel()


def _local_mean(cells: Floats, weights: Floats) -> Floats:
    sums: Floats = _WIDE @ (cells * weights) @ _WIDE
    sums /= _WIDE @ weights @ _WIDE + 1e-9
    return sums


def _window_ranges(cells: Floats) -> Floats:
    """Brightest less darkest, in each window of 3x3 modules."""
    # The darkest is the brightest of the negative.
    both = np.array([cells, -cells])
    both = np.maximum(np.maximum(both[:, 2:], both[:, 1:-1]), both[:, :-2])
    both = np.maximum(np.maximum(both[..., 2:], both[..., 1:-1]), both[..., :-2])
    ranges: Floats = both[0] + both[1]
    return ranges


def _sharpened(darkness: Floats, trust: Floats) -> Floats:
    """Neighbours in a sharp symbol are unrelated, so what they have in common is blur: take it out."""
    trusted = darkness * trust
    neighbours: Floats = _ADJACENT @ trusted + trusted @ _ADJACENT
    data = trusted * _VARYING
    likeness = float(np.vdot(data, neighbours) / (4 * np.vdot(data, trusted) + 1e-9))
    if likeness < 0.08:
        return darkness
    return darkness - min(0.55 * likeness, _MOST_SHARPENING) * neighbours
