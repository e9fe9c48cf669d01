"""The choice of body parts as format 1 first saved it: copies of mappings inside a profile. Pure.

They play like any aimed mappings, and are known again by the names of their signals.
"""

from collections.abc import Collection

import msgspec

from sensa_tray.config.document import KeyPath
from sensa_tray.config.profile import Profile
from sensa_tray.signals.ogb.reach import Reach
from sensa_tray.signals.ogb.signal import OgbSpec

SIGNAL_PREFIX = "reacts_"


def read(profile: Profile, target: str) -> Reach | None:
    """`target` is "NAME" or "NAME/FEATURE"."""
    signals = [profile.signals.get(profile.mappings[index].signal) for index in _copies(profile, [target])]
    contacts = [signal for signal in signals if isinstance(signal, OgbSpec)]
    if not contacts:
        return None
    features = [feature for signal in contacts for feature in signal.features]
    parts = [part for each in contacts if each.exclude != "*" for part in Reach(parts=each.path).listed]
    own, others = (any(feature.endswith(who) for feature in features) for who in ("_self", "_others"))
    return Reach(parts=tuple(dict.fromkeys(parts)), own=own, others=others)


def changes_for_removal(profile: Profile, targets: Collection[str]) -> dict[KeyPath, object]:
    old = _copies(profile, targets)
    kept = [mapping for index, mapping in enumerate(profile.mappings) if index not in old]
    in_use = {each for signal in profile.signals.values() for each in getattr(signal, "inputs", ())}
    in_use |= {name for mapping in kept for name in (mapping.signal, mapping.gate)}
    unused = {profile.mappings[index].signal for index in old} - in_use
    changes: dict[KeyPath, object] = {("signals", name): None for name in unused}
    return changes | {("mappings", index): None for index in reversed(old)}


def changes_for_rename(profile: Profile, old_name: str, new_name: str) -> dict[KeyPath, object]:
    changes: dict[KeyPath, object] = {}
    for index, mapping in enumerate(profile.mappings):
        name, slash, feature = (mapping.device or "").partition("/")
        if name.casefold() == old_name.casefold():
            changes["mappings", index, "device"] = new_name + slash + feature
    return changes


def _copies(profile: Profile, targets: Collection[str]) -> list[int]:
    aims = {target.casefold() for target in targets}
    return [
        index
        for index, mapping in enumerate(profile.mappings)
        if (mapping.device or "").casefold() in aims and mapping.signal.startswith(SIGNAL_PREFIX)
    ]


def table_of(spec: msgspec.Struct) -> dict[str, object]:
    fields = msgspec.structs.fields(spec)
    return {field.name: value for field in fields if (value := getattr(spec, field.name)) != field.default}
