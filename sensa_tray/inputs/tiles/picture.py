"""Pictures in the layout that screen capture gives: contiguous rows of blue, green, red and a spare byte."""

import warnings
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, UnidentifiedImageError

from sensa_tray.errors import BadInputError
from sensa_tray.inputs.tiles.regions import Rect
from sensa_tray.messages import say

Picture = NDArray[np.uint8]

MAX_PICTURE_PIXELS = 40_000_000
# Pillow hands some other formats to outside programs.
_FORMATS = ("PNG", "JPEG", "BMP", "GIF", "TIFF", "WEBP", "PPM")


class Shot(NamedTuple):
    """A picture, and where on the desktop it was taken."""

    picture: Picture
    rect: Rect

    def cropped(self, rect: Rect) -> "Shot":
        """A copy of a part, which must lie inside."""
        part = rect.moved(-self.rect.left, -self.rect.top)
        return Shot(self.picture[part.top : part.bottom, part.left : part.right].copy(), rect)


def shot_of(picture: Picture) -> Shot:
    return Shot(picture, Rect(0, 0, picture.shape[1], picture.shape[0]))


def picture_of(image: Image.Image) -> Picture:
    if image.mode.startswith("I"):
        # Pillow's own conversion clips 16-bit greys.
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    pixels = (image.convert("RGBA") if image.mode == "P" else image).convert("RGB").tobytes("raw", "BGRX")
    return np.frombuffer(pixels, np.uint8).reshape(image.height, image.width, 4)


def grey_of(picture: Picture) -> Image.Image:
    height, width, _ = picture.shape
    return Image.frombytes("RGB", (width, height), picture.data, "raw", "BGRX").convert("L")


def load_picture(path: Path, max_pixels: int = MAX_PICTURE_PIXELS) -> Picture:
    too_large = BadInputError(say("tiles.picture.too_large", path=path, limit=f"{max_pixels:,}"))
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=_FORMATS) as image:
            if image.width * image.height > max_pixels:
                raise too_large
            return picture_of(image)
    except Image.DecompressionBombError as error:
        raise too_large from error
    except UnidentifiedImageError as error:
        raise BadInputError(say("tiles.picture.unknown", path=path)) from error
    except (OSError, ValueError, SyntaxError, EOFError, TypeError) as error:
        cause = getattr(error, "strerror", None) or say("tiles.picture.damaged")
        raise BadInputError(say("tiles.picture.unreadable", path=path, cause=cause)) from error
