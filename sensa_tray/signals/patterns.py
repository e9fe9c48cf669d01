"""Matching parameter names. Nothing is special but a whole segment of `*` or `**`, and `;`."""

import re

from sensa_tray.errors import FieldError
from sensa_tray.messages import say
from sensa_tray.signals.events import PARAMETER_PREFIX

MAX_ALTERNATIVES = 32
MAX_SEGMENTS = 64


def canonical(name: str) -> str:
    """The game may or may not turn spaces into underscores, so both spellings are one name."""
    return name.replace(" ", "_")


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
        self._wild = [segments for segments in split if "*" in segments or "**" in segments]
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
        elif part == "*" or part == segments[used]:
            at, used = at + 1, used + 1
        elif retry:
            at, used = retry = retry[0], retry[1] + 1
        else:
            return False
    return pattern[at:].count("**") == len(pattern) - at
