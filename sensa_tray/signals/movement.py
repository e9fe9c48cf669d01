"""Finds what moved while the user touched something."""

import re
from collections.abc import Iterable

from msgspec import Struct

from sensa_tray.signals.events import Event, Received
from sensa_tray.signals.ogb import names
from sensa_tray.signals.ogb.names import FeatureName
from sensa_tray.signals.ogb.parts import Part
from sensa_tray.signals.store import Entry

MAX_FOLLOWED = 4096
_LEAST_TRAVEL = 0.02
# What changed this shortly before the search began was probably not touched.
_RESTLESS_S = 1.0
# The game's own parameters move whenever the player does, and clocks and switches move by themselves.
_NEVER_A_TOUCH = re.compile(
    r"Velocity(X|Y|Z|Magnitude)|AngularY|Upright|Grounded|Seated|InStation|AFK|Viseme|Voice|MuteSelf"
    r"|Gesture(Left|Right)(Weight)?|Scale(Factor(Inverse)?|Modified)|EyeHeightAs\w+|OGB[_/](ENABLED|Enabled)"
    r"|VF\d+_Sync.*|Sensa/(.+/(Sample|Frame|Valid)|(Internal|Diagnostics)/.*)|(Posy)?/.*"
)
# Face tracking moves all the time. Whole shape names, since a contact may be called NoseBoop or MouthTouch.
_FACE = re.compile(
    r"(FT|OSCm)/.*|(.*/)?v2/(Eye|Brow|Pupil|Cheek|Jaw|Lip|Mouth|Smile|Nose|Nasal|Tongue|Neck|Throat|SoftPalate).*"
    r"|(.*/)?((Left|Right|Combined)?Eyes?(Lid|X|Y|Widen|Squeeze|Squint|Dilation|PupilDiameter)"
    r"|Jaw(Open|Forward|Left|Right|X)|Cheeks?(Puff|Suck|Squint)|Smile(Sad|Frown)|Brow(Down|InnerUp|OuterUp)"
    r"|Mouth(Smile|Sad|Frown|Upper|Lower|Pout|Ape|Closed|Funnel|Pucker|X)|Tongue(Out|LongStep|Steps|Roll|X|Y))"
    r"(Left|Right|Up|Down|Inside|Overturn|Overlay|Expanded|Squeeze|Shape|Suck|Negative|\d)*"
)


class Movement(Struct):
    parameter: str
    low: float
    high: float
    # For an OGB contact: the part, as "socket/ID", and the kind of contact.
    part: str = ""
    feature: FeatureName | None = None
    # It was moving, or in contact, already before the search began.
    restless: bool = False


class MovementFinder:
    def __init__(self, entries: Iterable[Entry], now_s: float) -> None:
        self._ranges: dict[str, Movement] = {}
        self._contacts: dict[tuple[str, FeatureName], Movement] = {}
        self._before = {entry.name: (float(entry.value), now_s - entry.changed_s) for entry in entries}

    def hear(self, events: Iterable[Event]) -> None:
        for event in events:
            if type(event) is not Received or not abs(event.value) < float("inf"):
                continue
            movement = self._ranges.get(event.name)
            if movement is None:
                if len(self._ranges) >= MAX_FOLLOWED:
                    continue
                # The game sends no value that has never left 0.
                start, age_s = self._before.get(event.name, (0.0, _RESTLESS_S))
                movement = Movement(event.name, start, start, restless=age_s < _RESTLESS_S)
                self._ranges[event.name] = movement
            _widen(movement, float(event.value))

    def measure(self, parts: Iterable[Part], *, restless: bool = False) -> None:
        """Decoded, since a raw receiver also reads what is only near."""
        for part in parts:
            path = f"{part.name.kind}/{part.name.id}"
            for feature, leaf in part.rules.LEAVES.items() if part.present else ():
                level = min(part.rules.measure(feature).level, 1.0)
                if level > 0 and len(self._contacts) < MAX_FOLLOWED:
                    parameter = f"{part.name.stem}/{part.name.id}/{leaf}"
                    found = self._contacts.setdefault(
                        (path, feature), Movement(parameter, 0, 0, path, feature, restless)
                    )
                    _widen(found, level)

    def likeliest(self, count: int) -> list[Movement]:
        plain = [
            movement
            for name, movement in self._ranges.items()
            if not names.parse(name) and not _NEVER_A_TOUCH.fullmatch(name) and not _FACE.fullmatch(name)
        ]
        moved = [each for each in [*self._contacts.values(), *plain] if each.high - each.low >= _LEAST_TRAVEL]
        moved.sort(key=lambda each: (each.restless, not each.part, -min(each.high - each.low, 1.0)))
        return moved[:count]


def _widen(movement: Movement, value: float) -> None:
    movement.low, movement.high = min(movement.low, value), max(movement.high, value)
