"""Gives Python's windowless launcher our name and icon, which Task Manager and the firewall show.

Each resource is overwritten in place with one no larger, so nothing else in the file moves.
"""

import re
import struct
from pathlib import Path
from typing import Any

import pefile

from installer.tools import BuildError
from sensa_tray import __version__
from sensa_tray.desktop import APP_NAME
from sensa_tray.desktop.icons import png

ICON_SIZES_PX = (256, 48, 32, 24, 16)
_ICON, _ICON_GROUP, _VERSION = 3, 14, 16
_ENGLISH, _UTF16 = 0x409, 1200


def rebrand(source: Path, target: Path) -> None:
    # pefile only finds the places: its own writer would put the old version texts back over ours.
    image = bytearray(source.read_bytes())
    program = pefile.PE(data=bytes(image))
    resources = {
        kind.id: {entry.id: entry.directory.entries[0].data.struct for entry in kind.directory.entries}
        for kind in program.DIRECTORY_ENTRY_RESOURCE.entries
    }

    def overwrite(place: Any, data: bytes) -> None:
        if len(data) > place.Size:
            raise BuildError(f"{source.name} has no room for a resource of {len(data)} bytes.")
        start = program.get_offset_from_rva(place.OffsetToData)
        image[start : start + place.Size] = data.ljust(place.Size, b"\0")
        struct.pack_into("<I", image, place.get_field_absolute_offset("Size"), len(data))

    roomiest = sorted(resources[_ICON].items(), key=lambda icon: -icon[1].Size)
    group = struct.pack("<3H", 0, 1, len(ICON_SIZES_PX))
    for size_px, (number, place) in zip(ICON_SIZES_PX, roomiest, strict=False):
        picture = png("running", False, size_px)
        overwrite(place, picture)
        group += struct.pack("<4B2HIH", size_px % 256, size_px % 256, 0, 0, 1, 32, len(picture), number)
    overwrite(resources[_ICON_GROUP][1], group)
    overwrite(resources[_VERSION][1], version_info(target.name))
    target.write_bytes(image)


def version_info(file_name: str) -> bytes:
    """A VS_VERSIONINFO."""
    major, minor, patch = (int(number) for number in re.findall(r"\d+", __version__)[:3])
    version = (major << 16 | minor, patch << 16)
    # Signature, format, file and product versions, flags, "32-bit Windows", "application", date.
    fixed = struct.pack("<13I", 0xFEEF04BD, 0x10000, *version, *version, 0x3F, 0, 4, 1, 0, 0, 0)
    texts = {
        "FileDescription": APP_NAME,
        "ProductName": APP_NAME,
        "FileVersion": __version__,
        "ProductVersion": __version__,
        "OriginalFilename": file_name,
        "Comments": "The launcher of Python, (c) Python Software Foundation, renamed.",
    }
    table = _node(f"{_ENGLISH:04x}{_UTF16:04x}", "", *(_node(key, text) for key, text in texts.items()))
    language = _node("Translation", struct.pack("<2H", _ENGLISH, _UTF16))
    return _node(
        "VS_VERSION_INFO", fixed, _node("StringFileInfo", "", table), _node("VarFileInfo", "", language)
    )


def _node(key: str, value: str | bytes, *children: bytes) -> bytes:
    is_text = isinstance(value, str)
    data = (f"{value}\0".encode("utf-16-le") if value else b"") if isinstance(value, str) else value
    node = bytes(6) + f"{key}\0".encode("utf-16-le")
    for part in (data, *children):
        node += bytes(-len(node) % 4) + part
    return struct.pack("<3H", len(node), len(data) // (2 if is_text else 1), is_text) + node[6:]
