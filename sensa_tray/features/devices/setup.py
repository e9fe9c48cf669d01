"""What setting a device up needs besides pairing: a name, and the part that is touched."""

import re
from collections.abc import Iterable

from sensa_tray.devices import pairing
from sensa_tray.devices.member import Member
from sensa_tray.devices.names import default_name
from sensa_tray.devices.roster import Roster
from sensa_tray.features.devices.api import AvatarPart
from sensa_tray.signals.ogb import names
from sensa_tray.signals.ogb.lengths import INSIDE_PROXIMITY
from sensa_tray.signals.ogb.rules import rules_for
from sensa_tray.signals.store import Entry

_BOARDS = {
    "SSR1": [{"L0"}],
    "OSR2": [{"L0", "R1"}, {"L0", "R1", "R2"}],
    "SR6": [{"L0", "L1", "L2", "R1", "R2"}],
}


def name_after_model(roster: Roster, member: Member, renaming: pairing.Renaming) -> str:
    """A name that the user gave it stays."""
    model = _board_model(member)
    if not re.fullmatch(r"TCode( \d+)?", member.name) or not model:
        return member.name
    taken = [other.name for other in roster.members if other is not member]
    return pairing.rename(roster, member, default_name(member.entry.spec, taken, model), renaming)


def _board_model(member: Member) -> str:
    """By the axes that it lists: what a board says of itself names only its firmware."""
    from sensa_drivers.tcode.protocol import USUAL_AXES, USUAL_V02_AXES

    axes = tuple(feature.name for feature in member.features)
    # One that lists none is taken to have the usual ones.
    if member.entry.spec.driver != "tcode" or axes in (USUAL_AXES, USUAL_V02_AXES):
        return ""
    moving = {axis for axis in axes if axis[0] in "LR"} - {"R0"}
    return next((model for model, kinds in _BOARDS.items() if moving in kinds), "")


def avatar_parts(listed: Iterable[str], entries: Iterable[Entry]) -> list[AvatarPart]:
    leaves: dict[names.PartName, dict[str, Entry]] = {}
    for entry in entries:
        if entry.source.alive and (parsed := names.parse(entry.name)):
            leaves.setdefault(parsed[0], {})[parsed[1]] = entry
    levels = {path: {"self": 0.0, "others": 0.0} for path in listed}
    for part, known in leaves.items():
        by = levels.setdefault(f"{part.kind}/{part.id}", {"self": 0.0, "others": 0.0})
        rules = rules_for(part, {leaf: entry for leaf, entry in known.items() if not entry.stale})
        for feature, leaf in rules.LEAVES.items():
            # A socket's depth needs a length that only the engine learns, but a tip inside it needs none.
            is_inside = rules.number(f"{leaf}NewTip") > INSIDE_PROXIMITY
            party = feature.partition("_")[2]
            by[party] = min(1.0, max(by[party], rules.measure(feature).level, float(is_inside)))
    parts = [
        AvatarPart(path, not path.startswith("zone/"), by["self"], by["others"])
        for path, by in levels.items()
    ]
    return sorted(parts, key=lambda part: (-max(part.own, part.others), part.path))
