"""Matching parameter names. Nothing is special but `*`, a whole segment of `**`, and `;`."""

import re
from collections.abc import Collection

from sensa_tray.errors import FieldError
from sensa_tray.messages import say
from sensa_tray.signals.events import PARAMETER_PREFIX

MAX_ALTERNATIVES = 32
MAX_SEGMENTS = 64
# A surrogate pair, a ; that is part of a name, or one character that is neither ASCII nor half of a pair.
_ESCAPE = re.compile(r"\\u(?i:d[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|003b|(?!00[0-7]|d[89a-f])[0-9a-f]{4})")
_UPLOAD_PREFIX = re.compile(r"(?<![^/])VF\d+_")


def real_name(name: str) -> str:
    """The game spells each character that is not ASCII as \\uXXXX in an address."""
    if "\\u" not in name:
        return name
    return _ESCAPE.sub(lambda found: bytes.fromhex(found[0].replace("\\u", "")).decode("utf-16-be"), name)


def game_spelling(name: str) -> str:
    def escaped(found: re.Match[str]) -> str:
        return "\\u" + found[0].encode("utf-16-be", "surrogatepass").hex(" ", 2).replace(" ", "\\u")

    return re.sub(r"[^\x00-\x7f]+", escaped, name)


def lasting(name: str) -> str:
    """A path for it that survives the next upload, at which VRCFury renumbers its prefix."""
    return _UPLOAD_PREFIX.sub("VF*_", name)


def path_for(name: str) -> str:
    """A lasting path in which the name's own separators and outer spaces count as text."""
    text = re.sub(r"\A | \Z", "_", lasting(name)).replace(";", "\\u003b")
    return re.sub(r"\A\s|\n|\s\Z", "*", text)


def is_partial(segment: str) -> bool:
    """Whether it has a * beside other text."""
    return "*" in segment and segment not in ("*", "**")


def fits(partial: str, segment: str) -> bool:
    """Each piece is taken at its first place, so the cost is never exponential."""
    first, *middle, last = partial.split("*")
    at, end = len(first), len(segment) - len(last)
    if at > end or not segment.startswith(first) or not segment.endswith(last):
        return False
    for piece in middle:
        if (at := segment.find(piece, at, end)) < 0:
            return False
        at += len(piece)
    return True


def canonical(name: str) -> str:
    """The game may or may not turn spaces into underscores, so both spellings are one name."""
    return real_name(name).replace(" ", "_")


def bare(path: str) -> str:
    return path.removeprefix(PARAMETER_PREFIX)


class Pattern:
    def __init__(self, text: str, key: str = "path") -> None:
        self.alternatives = [bare(part.strip()) for part in re.split(r"[;\n]", text) if part.strip()]
        if not self.alternatives:
            raise FieldError(key, say("signals.empty_path"))
        if len(self.alternatives) > MAX_ALTERNATIVES:
            raise FieldError(key, say("signals.too_many_alternatives", limit=MAX_ALTERNATIVES))
        split = [_segments(alternative) for alternative in self.alternatives]
        self._wild = [segments for segments in split if any("*" in part for part in segments)]
        # Paths that may be a parameter's very name, since a name can hold a *.
        self.partials = {"/".join(segments) for segments in split if any(map(is_partial, segments))}
        self._exact = {"/".join(segments) for segments in split if segments not in self._wild}

    @property
    def has_wildcard(self) -> bool:
        return bool(self._wild)

    def admits(self, name: str) -> bool:
        """Whether a name that an index found for it matches."""
        return name.count("/") < MAX_SEGMENTS or canonical(name) in self._exact

    def matches(self, name: str) -> bool:
        name = canonical(name)
        if name in self._exact:
            return True
        if not self._wild:
            return False
        segments = name.split("/")
        return len(segments) <= MAX_SEGMENTS and any(_matches(wild, segments) for wild in self._wild)

    def is_displaced(self, name: str, existing: Collection[str]) -> bool:
        """Whether it matches only through paths that are the exact names of other, `existing` parameters."""
        name = canonical(name)
        if not existing or name in existing or name in self._exact:
            return False
        return not any(_matches(w, name.split("/")) for w in self._wild if "/".join(w) not in existing)


def _segments(alternative: str) -> list[str]:
    """A run of ** matches what one does, and each would cost time for every name."""
    parts = canonical(alternative).split("/")
    return [part for n, part in enumerate(parts) if not (n and part == parts[n - 1] == "**")]


def _matches(pattern: list[str], segments: list[str]) -> bool:
    # On a mismatch only the last ** takes one more segment, so the cost is never exponential.
    at = used = 0
    retry: tuple[int, int] | None = None
    while used < len(segments):
        part = pattern[at] if at < len(pattern) else None
        if part == "**":
            at += 1
            retry = at, used
        elif part == segments[used] or (part and "*" in part and fits(part, segments[used])):
            at, used = at + 1, used + 1
        elif retry:
            at, used = retry = retry[0], retry[1] + 1
        else:
            return False
    return pattern[at:].count("**") == len(pattern) - at
