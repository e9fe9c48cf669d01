"""Decodes OSC datagrams into events. No input makes it raise.

python-osc is not used here: it raises on names that are not UTF-8, treats names as patterns, and sleeps
until a bundle's time.
"""

import math
import struct
from collections.abc import Callable, Collection, Iterable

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
_BOOLEAN_TAILS = {b",T\0\0": (True,), b",F\0\0": (False,)}

# A message's name, and what reads the value from its last four bytes.
Head = tuple[str, Callable[[bytes], tuple[Value, ...]]]


class OscDecoder:
    def __init__(self) -> None:
        # Avatar changes and writes to watched names, so that nobody need search each batch for them.
        self.noticed: list[Received | AvatarChange] = []
        self._watched: Collection[str] = ()
        self._ignored: Collection[str] = ()
        # By a message less its last four bytes: nearly all traffic takes this path.
        self._heads: dict[bytes, Head] = {}
        self._tile_heads: dict[bytes, Head] = {}
        # Those of `_heads` whose names `_is_read` has turned down.
        self._background: set[bytes] = set()
        self._is_read: Callable[[str], bool] | None = None

    def single_out(self, watched: Collection[str], ignored: Collection[str]) -> None:
        """Both hold canonical names. An ignored one counts only as traffic."""
        self._watched, self._ignored = watched, ignored
        self._forget_heads()

    def are_plain(self, datagrams: Iterable[bytes]) -> bool:
        """Whether each is a parameter that has been met before, and that no control watches."""
        return all(datagram[:-4] in self._heads for datagram in datagrams)

    def are_background(self, datagrams: Iterable[bytes], is_read: Callable[[str], bool]) -> bool:
        """Whether each is plain and not read by the profile, so that it can neither drive nor stop."""
        background = self._background
        if is_read != self._is_read:
            self._is_read = is_read
            background.clear()
        for datagram in datagrams:
            if (start := datagram[:-4]) not in background:
                if start not in self._heads or is_read(self._heads[start][0]):
                    return False
                background.add(start)
        return True

    def decode(self, datagrams: Iterable[bytes], source: str, events: list[Event]) -> None:
        """Append what they say. One that is not OSC says nothing, not even that its sender lives."""
        heads, isfinite = self._heads, math.isfinite
        for datagram in datagrams:
            if head := heads.get(datagram[:-4]):
                (value,) = head[1](datagram[-4:])
                events.append(Received(source, head[0], value) if isfinite(value) else Traffic(source))
            elif datagram.startswith(_BUNDLE):
                found: list[Event] = []
                noticed = len(self.noticed)
                self._bundle(datagram, source, found, 1)
                # Values that travel with an avatar change belong to the new avatar.
                events += sorted(found, key=_is_value)
                self.noticed[noticed:] = sorted(self.noticed[noticed:], key=_is_value)
            elif head := self._tile_heads.get(datagram[:-4]):
                (value,) = head[1](datagram[-4:])
                write = Received(TILES_SOURCE, head[0], value)
                events.append(write if isfinite(value) else Traffic(TILES_SOURCE))
            elif datagram.startswith(b"/"):
                events.append(self._parse(datagram, source) or Traffic(source))

    def _forget_heads(self) -> None:
        for known in (self._heads, self._tile_heads, self._background):
            known.clear()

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
                self.decode((element,), source, events)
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
        if name.startswith(TILE_PREFIXES):
            source = TILES_SOURCE
        if canonical(name) in self._ignored or not math.isfinite(value):
            return Traffic(source)
        write = Received(source, name, value)
        if canonical(name) in self._watched:
            self.noticed.append(write)
        elif len(tags) == 2 and tag in _NUMBERS and offset + 4 == len(data):
            self._remember(data[:-4], (name, _NUMBERS[tag].unpack), source)
        elif offset == len(data) and data[-4:] in _BOOLEAN_TAILS:
            self._remember(data[:-4], (name, _unpack_boolean), source)
        return write

    def _remember(self, start: bytes, head: Head, source: str) -> None:
        if len(self._heads) + len(self._tile_heads) >= _MAX_CACHED_HEADS:
            self._forget_heads()
        (self._tile_heads if source == TILES_SOURCE else self._heads)[start] = head


def _unpack_boolean(tail: bytes) -> tuple[Value, ...]:
    return _BOOLEAN_TAILS.get(tail, (math.nan,))


def _is_value(event: Event) -> bool:
    return type(event) is not AvatarChange


def _padded_text(data: bytes, offset: int) -> tuple[bytes, int]:
    end = data.find(b"\0", offset)
    return (b"", len(data)) if end < 0 else (data[offset:end], (end + 4) & ~3)


def text_of(raw: bytes) -> str:
    """Bytes that are not UTF-8 are spelt \\xNN, so such a name can be shown, saved and put in a profile."""
    return raw.decode("utf-8", "backslashreplace")
