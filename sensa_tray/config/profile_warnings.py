"""What is allowed in a profile, but probably not meant."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from sensa_tray.config.profile import LoadedProfile
from sensa_tray.messages import say
from sensa_tray.signals.computed.operations import OPERATIONS
from sensa_tray.signals.computed.signal import ComputedSpec
from sensa_tray.signals.spec import SignalSpec
from sensa_tray.signals.tracking.family import DIAGNOSTICS_PREFIX
from sensa_tray.signals.tracking.signal import TrackSpec
from sensa_tray.signals.tracking.target import ANY_ID

_OPERATION_KEYS = dict.fromkeys(key for operation in OPERATIONS.values() for key in operation.parameters)


class ProfileWarning(Struct, frozen=True):
    key: str
    text: str
    # Allowing spatial input in the profile mends it.
    needs_spatial: bool = False

    def __str__(self) -> str:
        return say("core.about", name=self.key, text=self.text)


def warnings(loaded: LoadedProfile) -> list[ProfileWarning]:
    profile, plan = loaded.profile, loaded.plan
    found = []
    for index, (mapping, curve) in enumerate(zip(profile.mappings, plan.curves, strict=True)):
        key = f"mappings[{index + 1}]"
        share = mapping.calibrated(0.0)
        low, high = mapping.output
        if mapping.drives_level and share and low + curve(share) * (high - low) and not mapping.gate:
            text = say("config.warning.on_at_rest", channel=mapping.channel, signal=mapping.signal)
            found.append(ProfileWarning(key, text))
        if index in plan.spatial_mappings and not profile.allow_spatial:
            found.append(ProfileWarning(key, say("config.warning.spatial"), needs_spatial=True))
        if index in plan.unfed_mappings:
            found.append(ProfileWarning(key, say("config.warning.unfed")))
    for name, spec in profile.signals.items():
        found += (
            ProfileWarning(f"signals.{name}.{key}", text) for key, text in _of_signal(spec, plan.named[name])
        )
    if not profile.mappings:
        found.append(ProfileWarning("mappings", say("config.warning.no_mappings")))
    return found


def _of_signal(spec: SignalSpec, patterns: Sequence[str]) -> Iterator[tuple[str, str]]:
    if isinstance(spec, TrackSpec):
        patterns = spec.target.prefixes
        if not all(each == ANY_ID or spec.target.family.accepts_id(each) for each in spec.target.ids):
            yield "path", say("config.warning.shader_id")
    for pattern in patterns:
        if any("*" in segment and segment.strip("*") for segment in pattern.split("/")):
            yield "path", say("config.warning.partial_wildcard", pattern=pattern)
        if pattern.startswith(DIAGNOSTICS_PREFIX):
            yield "path", say("config.warning.test_pattern", pattern=pattern)
    if isinstance(spec, ComputedSpec):
        usual = ComputedSpec(op=spec.op)
        for key in _OPERATION_KEYS:
            if key not in OPERATIONS[spec.op].parameters and getattr(spec, key) != getattr(usual, key):
                yield key, say("config.warning.unused_key", operation=spec.op)
