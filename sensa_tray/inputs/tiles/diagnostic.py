"""The 16x8 test picture: a byte in each column, white being 1. Nothing in it is corrected."""

import binascii
import struct

import numpy as np

from sensa_tray.inputs.tiles.packet import MAGIC, Diagnostic
from sensa_tray.inputs.tiles.picture import Picture

_COLUMNS, _ROWS = 16, 8
_LEAST_CELL_PX = 4
_WHITE_ABOVE, _BLACK_BELOW, _MOST_TINT = 215, 40, 20
_LAYOUT = struct.Struct("<3sB6H")


def read_diagnostic(picture: Picture) -> Diagnostic | None:
    """The grid must fill the picture."""
    height, width, _ = picture.shape
    if width < _COLUMNS * _LEAST_CELL_PX or height < _ROWS * _LEAST_CELL_PX:
        return None
    rows, columns = (
        np.add.outer((2 * np.arange(count) + 1) * size // (2 * count), (-1, 0, 1)).ravel()
        for count, size in ((_ROWS, height), (_COLUMNS, width))
    )
    cells = picture[np.ix_(rows, columns)][..., :3].reshape(_ROWS, 3, _COLUMNS, 3, 3)
    white, black = (cells > _WHITE_ABOVE).all((1, 3, 4)), (cells < _BLACK_BELOW).all((1, 3, 4))
    if not (white | black).all() or np.ptp(cells, 4).max() > _MOST_TINT:
        return None
    for bits in (white, white[::-1]):
        data = np.packbits(bits, axis=0).tobytes()
        magic, flags, frame, x, y, z, producer, crc = _LAYOUT.unpack(data)
        if (magic, flags, producer, crc) == (MAGIC, 1, 0, binascii.crc_hqx(data[:-2], 0xFFFF)):
            return Diagnostic(frame, *(2 * stored / 65535 - 1 for stored in (x, y, z)))
    return None
