"""Making a device or feature react to chosen body parts, as an edit of a profile. Pure.

The profile's general mappings are copied, aimed, and given narrower signals, so its curves and
ceilings still apply. The copies are known again by the names of their signals.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import msgspec

from sensa_tray.config.document import KeyPath
from sensa_tray.config.profile import Profile
from sensa_tray.errors import BadInputError
from sensa_tray.messages import say
from sensa_tray.motion.channels import LEVEL_CHANNELS
from sensa_tray.motion.mapping_spec import MappingSpec
from sensa_tray.signals.ogb.signal import OgbSpec

SIGNAL_PREFIX = "reacts_"


class Choice(NamedTuple):
    parts: Sequence[str]
    own: bool
    others: bool


def read(profile: Profile, target: str) -> Choice | None:
    """`target` is "NAME" or "NAME/FEATURE"."""
    signals = [profile.signals[profile.mappings[index].signal] for index in _copies(profile, target)]
    contacts = [signal for signal in signals if isinstance(signal, OgbSpec)]
    if not contacts:
        return None
    features = [feature for signal in contacts for feature in signal.features]
    parts = [part for signal in contacts if signal.exclude != "*" for part in _listed(signal.path)]
    own, others = (any(feature.endswith(who) for feature in features) for who in ("_self", "_others"))
    return Choice(list(dict.fromkeys(parts)), own, others)


def changes_for(
    profile: Profile, target: str, channels: Collection[str], choice: Choice | None
) -> dict[KeyPath, object]:
    """`channels` are those that the target follows."""
    old = _copies(profile, target)
    kept = [mapping for index, mapping in enumerate(profile.mappings) if index not in old]
    unused = {profile.mappings[index].signal for index in old} - _signals_in_use(profile, kept)
    changes: dict[KeyPath, object] = {("signals", name): None for name in unused}
    new = []
    if choice is not None:
        names = _signal_names(target, profile.signals.keys() - unused)
        for (mapping, signal), name in zip(_templates(profile, target, channels), names, strict=False):
            changes["signals", name] = {"kind": "ogb"} | table_of(_narrowed(signal, choice))
            aimed = msgspec.structs.replace(mapping, signal=name, device=target)
            # A position must not be held at its resting end for ever by a part that is never touched.
            idle = {} if mapping.drives_level or mapping.idle_s is not None else {"idle_s": 3}
            new.append(table_of(aimed) | idle)
    places = [*old, *range(len(profile.mappings), len(profile.mappings) + len(new))]
    changes |= {("mappings", place): table for place, table in zip(places, new, strict=False)}
    return changes | {("mappings", index): None for index in reversed(old[len(new) :])}


def changes_for_rename(profile: Profile, old_name: str, new_name: str) -> dict[KeyPath, object]:
    changes: dict[KeyPath, object] = {}
    for index, mapping in enumerate(profile.mappings):
        name, slash, feature = (mapping.device or "").partition("/")
        if name.casefold() == old_name.casefold():
            changes["mappings", index, "device"] = new_name + slash + feature
    return changes


def _copies(profile: Profile, target: str) -> list[int]:
    return [
        index
        for index, mapping in enumerate(profile.mappings)
        if (mapping.device or "").casefold() == target.casefold() and mapping.signal.startswith(SIGNAL_PREFIX)
    ]


def _signals_in_use(profile: Profile, mappings: list[MappingSpec]) -> set[object]:
    inputs = [each for signal in profile.signals.values() for each in getattr(signal, "inputs", ())]
    return {*inputs, *(name for mapping in mappings for name in (mapping.signal, mapping.gate))}


def _templates(profile: Profile, target: str, channels: Collection[str]) -> list[tuple[MappingSpec, OgbSpec]]:
    general = [
        (mapping, signal)
        for mapping in profile.mappings
        if mapping.device is None and isinstance(signal := profile.signals[mapping.signal], OgbSpec)
    ]
    templates = [(mapping, signal) for mapping, signal in general if mapping.channel in channels]
    # A level that the profile does not drive does as vibration does, but only if it was singled out.
    wanted = [
        channel for channel in channels if channel in (LEVEL_CHANNELS if "/" in target else ("vibrate",))
    ]
    vibration = [pair for pair in general if pair[0].channel == "vibrate"]
    for channel in wanted:
        if all(mapping.channel != channel for mapping, _ in templates):
            for mapping, signal in vibration or [(MappingSpec(signal="", channel="vibrate"), OgbSpec())]:
                templates.append((msgspec.structs.replace(mapping, channel=channel), signal))
    if not templates:
        raise BadInputError(say("devices.no_contact_mapped", target=target))
    return templates


def _narrowed(signal: OgbSpec, choice: Choice) -> OgbSpec:
    contacts = dict.fromkeys(feature.partition("_")[0] for feature in signal.features)
    whose = ["self"] * choice.own + ["others"] * choice.others
    features = tuple(
        f"{contact}_{who}" for contact in contacts for who in whose if (contact, who) != ("frot", "self")
    )
    if not features or not choice.parts:
        return msgspec.structs.replace(signal, path="*", exclude="*", features=features or signal.features)
    return msgspec.structs.replace(signal, path=tuple(choice.parts), exclude=(), features=features)


def _signal_names(target: str, taken: Collection[str]) -> Iterator[str]:
    stem = SIGNAL_PREFIX + (re.sub(r"[^a-z0-9]+", "_", target.lower()).strip("_") or "device")
    names = (stem if number == 1 else f"{stem}_{number}" for number in range(1, 10_000))
    return (name for name in names if name not in taken)


def table_of(spec: msgspec.Struct) -> dict[str, object]:
    fields = msgspec.structs.fields(spec)
    return {field.name: value for field in fields if (value := getattr(spec, field.name)) != field.default}


def _listed(paths: str | Sequence[str]) -> Sequence[str]:
    return [paths] if isinstance(paths, str) else paths
