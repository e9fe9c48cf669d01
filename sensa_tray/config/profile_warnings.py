"""What is allowed in a profile, but probably not meant."""

from collections.abc import Iterator, Sequence

from sensa_tray.config.profile import LoadedProfile
from sensa_tray.signals.computed.operations import OPERATIONS
from sensa_tray.signals.computed.signal import ComputedSpec
from sensa_tray.signals.spec import SignalSpec
from sensa_tray.signals.tracking.family import DIAGNOSTICS_PREFIX
from sensa_tray.signals.tracking.signal import TrackSpec
from sensa_tray.signals.tracking.target import ANY_ID

_OPERATION_KEYS = dict.fromkeys(key for operation in OPERATIONS.values() for key in operation.parameters)


def warnings(loaded: LoadedProfile) -> list[str]:
    profile, plan = loaded.profile, loaded.plan
    found = []
    for index, (mapping, curve) in enumerate(zip(profile.mappings, plan.curves, strict=True)):
        key = f"mappings[{index + 1}]"
        share = mapping.calibrated(0.0)
        low, high = mapping.output
        if mapping.drives_level and share and low + curve(share) * (high - low) and not mapping.gate:
            found.append(
                f"{key}: {mapping.channel} is on at rest, when {mapping.signal} reads 0. "
                "Start input at 0, or add a gate."
            )
        if index in plan.spatial_mappings and not profile.allow_spatial:
            found.append(f"{key}: it is spatial, so it drives nothing until you add allow_spatial = true.")
        if index in plan.unfed_mappings:
            found.append(f"{key}: it reads no parameter, so it runs even when the game has gone. Add a gate.")
    for name, spec in profile.signals.items():
        found += (f"signals.{name}.{text}" for text in _of_signal(spec, plan.named[name]))
    if not profile.mappings:
        found.append("mappings: there are none, so this profile drives nothing.")
    return found


def _of_signal(spec: SignalSpec, patterns: Sequence[str]) -> Iterator[str]:
    if isinstance(spec, TrackSpec):
        patterns = spec.target.prefixes
        if not all(each == ANY_ID or spec.target.family.accepts_id(each) for each in spec.target.ids):
            yield "path: a shader's id is a number from 1 to 65535, so this one is never valid."
    for pattern in patterns:
        if any("*" in segment and segment.strip("*") for segment in pattern.split("/")):
            yield f'path: in "{pattern}", * is a wildcard only as a whole segment.'
        if pattern.startswith(DIAGNOSTICS_PREFIX):
            yield f'path: "{pattern}" is a test pattern, which never has a value.'
    if isinstance(spec, ComputedSpec):
        usual = ComputedSpec(op=spec.op)
        for key in _OPERATION_KEYS:
            if key not in OPERATIONS[spec.op].parameters and getattr(spec, key) != getattr(usual, key):
                yield f"{key}: {spec.op} does not use it."
