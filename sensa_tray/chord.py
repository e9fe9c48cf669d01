"""A key with its modifiers, and its codes on each OS."""

import difflib
import itertools
import re
import string
from dataclasses import dataclass
from typing import NamedTuple

from sensa_tray.errors import BadInputError
from sensa_tray.messages import say

MODIFIERS = ("Ctrl", "Alt", "Shift", "Win")


class KeyCodes(NamedTuple):
    windows: int
    keysym: str


# Keys that type nothing, so that taking one from every other program does no harm.
_LONE_KEYS = {
    **{f"F{number}": KeyCodes(0x6F + number, f"F{number}") for number in range(1, 25)},
    "Pause": KeyCodes(0x13, "Pause"),
    "ScrollLock": KeyCodes(0x91, "Scroll_Lock"),
    "Insert": KeyCodes(0x2D, "Insert"),
}
KEYS = {
    **_LONE_KEYS,
    **{key: KeyCodes(ord(key), key.lower()) for key in string.ascii_uppercase + string.digits},
    "Space": KeyCodes(0x20, "space"),
    "Backspace": KeyCodes(0x08, "BackSpace"),
    "Escape": KeyCodes(0x1B, "Escape"),
    "Delete": KeyCodes(0x2E, "Delete"),
    "Home": KeyCodes(0x24, "Home"),
    "End": KeyCodes(0x23, "End"),
    "PageUp": KeyCodes(0x21, "Prior"),
    "PageDown": KeyCodes(0x22, "Next"),
}
_SPELLINGS = {name.lower(): name for name in (*MODIFIERS, *KEYS)} | {
    "control": "Ctrl", "super": "Win", "meta": "Win", "esc": "Escape", "del": "Delete", "break": "Pause",
}  # fmt: skip


@dataclass(frozen=True)
class Chord:
    modifiers: frozenset[str]
    key: str

    def __str__(self) -> str:
        return "+".join([*(name for name in MODIFIERS if name in self.modifiers), self.key])

    def with_extra_modifiers(self) -> list[frozenset[str]]:
        """Its own modifiers first, then every larger set: a hand in a hurry presses more than it means to."""
        others = [name for name in MODIFIERS if name not in self.modifiers]
        return [
            self.modifiers.union(extra)
            for count in range(len(others) + 1)
            for extra in itertools.combinations(others, count)
        ]


DEFAULT_CHORD = Chord(frozenset({"Ctrl", "Shift"}), "F9")


def parse_chord(text: str) -> Chord | None:
    """None for "none". Raises BadInputError."""
    if text.strip().lower() == "none":
        return None
    names = [_name_of(word) for word in text.split("+")]
    modifiers = frozenset(name for name in names if name in MODIFIERS)
    keys = [name for name in names if name not in MODIFIERS]
    if len(keys) != 1:
        raise BadInputError(say("desktop.chord.one_key", example=DEFAULT_CHORD))
    if keys[0] not in _LONE_KEYS and not modifiers - {"Shift"}:
        raise BadInputError(say("desktop.chord.typing_key", key=keys[0]))
    return Chord(modifiers, keys[0])


def _name_of(word: str) -> str:
    folded = re.sub(r"[\s_]", "", word[:60]).lower()
    if folded in _SPELLINGS:
        return _SPELLINGS[folded]
    near = difflib.get_close_matches(folded, _SPELLINGS, n=1)
    advice = (
        say("desktop.chord.did_you_mean", key=_SPELLINGS[near[0]])
        if near
        else say("desktop.chord.example", example=DEFAULT_CHORD)
    )
    raise BadInputError(say("desktop.chord.unknown", key=f"{word.strip()[:20]!r}", hint=advice))
