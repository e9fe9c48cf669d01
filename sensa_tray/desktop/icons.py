"""The icons. Each state has its own shape and colour, inside an outline that shows on any panel."""

import functools
import io
import math

from PIL import Image, ImageDraw

from sensa_tray.desktop.view import Look

# Shapes are laid out on a grid of 16, so that their edges fall on pixels at the smallest size.
_GRID = 16
_OVERSAMPLING = 4
_DARK, _WHITE = "#16181d", "#ffffff"
_GREY, _GREEN, _RED, _AMBER, _BLUE = "#aab2bf", "#17a34a", "#dc2626", "#fbbf24", "#38bdf8"

Points = list[tuple[float, float]]


@functools.cache
def icon(look: Look, spatial: bool, size_px: int) -> Image.Image:
    """A ring waits, a disc with a wave runs, an octagon is stopped, a triangle is a problem."""
    image = Image.new("RGBA", (size_px * _OVERSAMPLING,) * 2)
    draw, unit = ImageDraw.Draw(image), image.width / _GRID

    def fill(colour: str, points: Points) -> None:
        draw.polygon([(x * unit - 0.5, y * unit - 0.5) for x, y in points], fill=colour)

    if look == "waiting":
        for colour, radius in ((_DARK, 7.5), (_GREY, 6.5), (_DARK, 4), ("#00000000", 3)):
            fill(colour, _regular(8, 8, radius))
    elif look == "running":
        fill(_DARK, _regular(8, 8, 8))
        fill(_GREEN, _regular(8, 8, 7.2))
        for step in range(41):
            fill(_WHITE, _regular(3.5 + step * 9 / 40, 8 - 2.6 * math.sin(step * math.tau / 40), 1.05))
    elif look == "stopped":
        fill(_DARK, _regular(8, 8, 8.65, corners=8, turn=1 / 16))
        fill(_RED, _regular(8, 8, 7.8, corners=8, turn=1 / 16))
        fill(_WHITE, _box(5, 5, 11, 11))
    else:
        fill(_DARK, [(7.3, 0), (8.7, 0), (16, 14.2), (16, 15.8), (0, 15.8), (0, 14.2)])
        fill(_AMBER, [(8, 0.9), (15.2, 15), (0.8, 15)])
        fill(_DARK, _box(7, 6, 9, 11))
        fill(_DARK, _box(7, 12, 9, 14))
    if spatial:
        fill(_DARK, _regular(12, 4, 4.9, corners=4))
        fill(_BLUE, _regular(12, 4, 3.6, corners=4))
    return image.reduce(_OVERSAMPLING)


def png(look: Look, spatial: bool, size_px: int) -> bytes:
    buffer = io.BytesIO()
    icon(look, spatial, size_px).save(buffer, "PNG")
    return buffer.getvalue()


def _regular(x: float, y: float, radius: float, corners: int = 48, turn: float = 0) -> Points:
    angles = [(corner / corners + turn) * math.tau for corner in range(corners)]
    return [(x + radius * math.cos(angle), y + radius * math.sin(angle)) for angle in angles]


def _box(left: float, top: float, right: float, bottom: float) -> Points:
    return [(left, top), (right, top), (right, bottom), (left, bottom)]
