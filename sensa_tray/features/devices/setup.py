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


def name_after_model(roster: Roster, member: Member, renaming: pairing.Renaming) -> str:
    """A name that the user gave it stays."""
    model = member.description.model if member.description else ""
    if not re.fullmatch(r"TCode( \d+)?", member.name) or model in ("", "TCode"):
        return member.name
    taken = [other.name for other in roster.members if other is not member]
    return pairing.rename(roster, member, default_name(member.entry.spec, taken, model), renaming)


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
