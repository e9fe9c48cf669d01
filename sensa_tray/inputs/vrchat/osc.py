"""Decodes OSC datagrams into events. No input makes it raise.

python-osc is not used here: it raises on names that are not UTF-8, treats names as patterns, and sleeps
until a bundle's time.
"""

import math
import struct
from collections.abc import Collection

from sensa_tray.signals.events import PARAMETER_PREFIX, AvatarChange, Event, Received, Traffic, Value
from sensa_tray.signals.patterns import canonical, real_name
from sensa_tray.signals.store import MAX_NAME_LENGTH
from sensa_tray.signals.tags import TILES_SOURCE

# Whoever sends these, they are one source, and not the game.
TILE_PREFIXES = ("Sensa/Shader/", "Sensa/Diagnostics/Shader/")

MAX_BUNDLE_DEPTH = 16
_MAX_CACHED_HEADS = 8192
_MAX_AVATAR_ID_BYTES = 256

_BUNDLE = b"#bundle\0"
_PREFIX = PARAMETER_PREFIX.encode()
_AVATAR_CHANGE = b"/avatar/change"
_FLOAT, _INT = struct.Struct(">f"), struct.Struct(">i")
_NUMBERS = {b"f": _FLOAT, b"i": _INT}
_BOOLEANS = {b"T": True, b"F": False}


class OscDecoder:
    def __init__(self) -> None:
        # Avatar changes and writes to watched names, so that nobody need search each batch for them.
        self.noticed: list[Received | AvatarChange] = []
        self._watched: Collection[str] = ()
        self._ignored: Collection[str] = ()
        # A float message less its last four bytes, to its name: nearly all traffic takes this path.
        self._float_heads: dict[bytes, str] = {}
        self._tile_heads: dict[bytes, str] = {}

    def single_out(self, watched: Collection[str], ignored: Collection[str]) -> None:
        """Both hold canonical names. An ignored one counts only as traffic."""
        self._watched, self._ignored = watched, ignored
        self._float_heads.clear()

    def decode(self, datagram: bytes, source: str, events: list[Event]) -> None:
        """Append what the datagram says. One that is not OSC says nothing, not even that its sender lives."""
        name = self._float_heads.get(datagram[:-4])
        if name is not None:
            (number,) = _FLOAT.unpack(datagram[-4:])
            events.append(Received(source, name, number) if math.isfinite(number) else Traffic(source))
        elif datagram.startswith(_BUNDLE):
            found: list[Event] = []
            noticed = len(self.noticed)
            self._bundle(datagram, source, found, 1)
            # Values that travel with an avatar change belong to the new avatar.
            events += sorted(found, key=_is_value)
            self.noticed[noticed:] = sorted(self.noticed[noticed:], key=_is_value)
        elif (name := self._tile_heads.get(datagram[:-4])) is not None:
            (number,) = _FLOAT.unpack(datagram[-4:])
            events.append(
                Received(TILES_SOURCE, name, number) if math.isfinite(number) else Traffic(TILES_SOURCE)
            )
        elif datagram.startswith(b"/"):
            events.append(self._parse(datagram, source) or Traffic(source))

    def _bundle(self, data: bytes, source: str, events: list[Event], depth: int) -> None:
        # The time tag is skipped: everything applies on arrival.
        offset = 16
        while offset + 4 <= len(data):
            (size,) = _INT.unpack_from(data, offset)
            offset += 4
            if not 0 < size <= len(data) - offset:
                return
            element = data[offset : offset + size]
            offset += size
            if not element.startswith(_BUNDLE):
                self.decode(element, source, events)
            elif depth < MAX_BUNDLE_DEPTH:
                self._bundle(element, source, events, depth + 1)

    def _parse(self, data: bytes, source: str) -> Event | None:
        address, offset = _padded_text(data, 0)
        tags, offset = _padded_text(data, offset)
        if not tags.startswith(b","):
            return None
        tag = tags[1:2]
        if address == _AVATAR_CHANGE:
            avatar_id = _padded_text(data, offset)[0] if tag == b"s" else b""
            self.noticed.append(AvatarChange(source, text_of(avatar_id[:_MAX_AVATAR_ID_BYTES])))
            return self.noticed[-1]
        name = real_name(text_of(address[len(_PREFIX) :]))
        if not address.startswith(_PREFIX) or len(name) > MAX_NAME_LENGTH:
            return None
        value: Value
        if tag in _BOOLEANS:
            value = _BOOLEANS[tag]
        elif tag in _NUMBERS and offset + 4 <= len(data):
            (value,) = _NUMBERS[tag].unpack_from(data, offset)
        else:
            return None
        heads = self._float_heads
        if name.startswith(TILE_PREFIXES):
            source, heads = TILES_SOURCE, self._tile_heads
        if canonical(name) in self._ignored or not math.isfinite(value):
            return Traffic(source)
        write = Received(source, name, value)
        if canonical(name) in self._watched:
            self.noticed.append(write)
        elif tags == b",f" and offset + 4 == len(data):
            if len(heads) >= _MAX_CACHED_HEADS:
                heads.clear()
            heads[data[:offset]] = name
        return write


def _is_value(event: Event) -> bool:
    return type(event) is not AvatarChange


def _padded_text(data: bytes, offset: int) -> tuple[bytes, int]:
    end = data.find(b"\0", offset)
    return (b"", len(data)) if end < 0 else (data[offset:end], (end + 4) & ~3)


def text_of(raw: bytes) -> str:
    """Bytes that are not UTF-8 are spelt \\xNN, so such a name can be shown, saved and put in a profile."""
    return raw.decode("utf-8", "backslashreplace")
