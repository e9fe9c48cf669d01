"""Matching parameter names. Nothing is special but a whole segment of `*` or `**`, and `;`."""

import re

from sensa_tray.signals.events import PARAMETER_PREFIX
from sensa_tray.signals.spec import SpecError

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
            raise SpecError(key, "is empty. Give a parameter's name.")
        if len(self.alternatives) > MAX_ALTERNATIVES:
            raise SpecError(key, f"has over {MAX_ALTERNATIVES} alternatives. Use * or split the signal.")
        split = [_segments(alternative) for alternative in self.alternatives]
        self._wild = [segments for segments in split if "*" in segments or "**" in segments]
        self._exact = {"/".join(segments) for segments in split if segments not in self._wild}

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
    # Every count of segments that the pattern so far can have used up: no backtracking.
    used = {0}
    for part in pattern:
        if part == "**":
            used = set(range(min(used), len(segments) + 1))
        else:
            used = {n + 1 for n in used if n < len(segments) and part in ("*", segments[n])}
        if not used:
            return False
    return len(segments) in used
