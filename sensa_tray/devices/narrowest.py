"""Of two sets of a device's settings, the one that allows only what both allow. Pure."""

import re
from typing import Any

from msgspec import structs

from sensa_tray.devices.settings import DeviceSettings, FeatureSettings, FeelSettings
from sensa_tray.signals.ogb.reach import Reach, narrowest_reach, plain_reach

Range = tuple[float, float]

# The settings do not say what kind a feature is, but every driver names them alike.
_POSITION = re.compile(r"stroke\d*|[lr]\d|a[03-9]", re.IGNORECASE)
_OFF_UNLESS_ASSIGNED = re.compile(r"(thrust|inflate|pump|rotor)\d*|v3|a[23]", re.IGNORECASE)


def is_position(feature_name: str) -> bool:
    return _POSITION.fullmatch(feature_name) is not None


def narrowest_device(old: DeviceSettings, new: DeviceSettings) -> DeviceSettings:
    """Only the limits. Where neither is the narrower, as with two channels, `old` stands."""
    features = {}
    for name in {key.casefold(): key for key in (*new.features, *old.features)}.values():
        calmer = _calmer_feel((_feature(old, name), old), (_feature(new, name), new))
        merged = structs.replace(_narrowest_feature(name, old, new), **calmer)
        if _feature(old, name).reacts_to or _feature(new, name).reacts_to:
            merged = structs.replace(merged, reacts_to=_narrowest_feature_reach(name, old, new))
        if merged != FeatureSettings() or name in old.features:
            features[name] = merged
    old = structs.replace(old, **_calmer_feel((old,), (new,)))
    strength = min(old.strength, new.strength)
    return structs.replace(
        old,
        enabled=old.enabled and new.enabled,
        strength=strength,
        features=features,
        reacts_to=narrowest_reach(old.reacts_to, new.reacts_to),
    )


def same_device(one: DeviceSettings, other: DeviceSettings) -> bool:
    """Whether they differ only in how they are written."""

    def plain(device: DeviceSettings) -> DeviceSettings:
        features = {name.casefold(): _feature(device, name) for name in (*one.features, *other.features)}
        spelt_out = {
            name: structs.replace(
                f, range=_range(name, f), reacts_to=plain_reach(f.reacts_to or device.reacts_to)
            )
            for name, f in features.items()
        }
        return structs.replace(device, spec="", features=spelt_out, reacts_to=plain_reach(device.reacts_to))

    return plain(one) == plain(other)


def _feature(device: DeviceSettings, name: str) -> FeatureSettings:
    saved = (each for key, each in device.features.items() if key.casefold() == name.casefold())
    return next(saved, FeatureSettings())


def _calmer_feel(old: tuple[FeelSettings, ...], new: tuple[FeelSettings, ...]) -> dict[str, Any]:
    """The changes that only lower output. Each side is a table, then the one that it falls back on.

    No feel or slider is weaker than another at every moment, so those stay as they were.
    """
    changes = {}
    for key, default, calmer in (("idle", 0.0, min), ("sleep", False, max), ("ease_frozen", False, max)):
        if getattr(old[0], key) is None and getattr(new[0], key) is None:
            continue
        before, after = (
            next((value for table in side if (value := getattr(table, key)) is not None), default)
            for side in (old, new)
        )
        if calmer(before, after) == after:
            changes[key] = after if getattr(new[0], key) is not None or len(new) > 1 else None
    return changes


def _range(name: str, feature: FeatureSettings) -> Range:
    return feature.range or ((0.2, 0.8) if is_position(name) else (0.0, 1.0))


def _narrowest_feature_reach(name: str, old: DeviceSettings, new: DeviceSettings) -> Reach | None:
    reach = narrowest_reach(*(_feature(device, name).reacts_to or device.reacts_to for device in (old, new)))
    follows_device = _feature(old, name).reacts_to is None
    return None if follows_device and reach == narrowest_reach(old.reacts_to, new.reacts_to) else reach


def _narrowest_feature(name: str, old: DeviceSettings, new: DeviceSettings) -> FeatureSettings:
    a, b = _feature(old, name), _feature(new, name)
    before, after = _range(name, a), _range(name, b)
    span: Range | None = (min(before[0], after[0]), min(before[1], after[1]))
    if is_position(name):
        span = _shared_travel(before, old.strength, after, new.strength)
    if span is None:
        return structs.replace(a, channel="none")
    is_off = b.channel == "none" or (b.channel is None and a.channel and _OFF_UNLESS_ASSIGNED.fullmatch(name))
    return structs.replace(
        a,
        channel=b.channel if is_off and a.channel != "none" else a.channel,
        range=a.range if span == before else span,
        speed=min(a.speed, b.speed),
        acceleration=min(filter(None, (a.acceleration, b.acceleration)), default=None),
        park=None if b.park is None else a.park,
        park_after_s=max(a.park_after_s, b.park_after_s),
    )


def _shared_travel(a: Range, a_strength: int, b: Range, b_strength: int) -> Range | None:
    """A range that, at the lower strength, stays within the travel of both. None if they share none."""

    def travel(span: Range, strength: int) -> Range:
        margin = (span[1] - span[0]) * (1 - strength / 100) / 2
        return span[0] + margin, span[1] - margin

    strength, both = min(a_strength, b_strength), (travel(a, a_strength), travel(b, b_strength))
    low, high = max(each[0] for each in both), min(each[1] for each in both)
    for span in (a, b):
        used = travel(span, strength)
        if low - 1e-9 <= used[0] and used[1] <= high + 1e-9:
            return span
    if low > high:
        return None
    middle = (low + high) / 2
    half = min((high - low) / 2 * 100 / strength, middle, 1 - middle)
    return max(0.0, round(middle - half, 9)), min(1.0, round(middle + half, 9))
