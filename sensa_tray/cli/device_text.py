"""Devices, as lines of text."""

from sensa_tray.features.devices.api import DeviceStatus, FeatureStatus, FoundDevice, Reactions

_STATES = {
    "released": "not connected",
    "held": "waiting for Resume",
    "retrying": "reconnecting",
    "failed": "not connected",
}


def device_lines(device: DeviceStatus) -> list[str]:
    facts = [_STATES.get(device.state, device.state)]
    if device.model and device.model != device.name:
        facts.insert(0, device.model)
    if device.battery is not None:
        facts.append(f"battery {device.battery}%" + (" (low)" if device.battery_low else ""))
    if device.strength != 100:
        facts.append(f"strength {device.strength}%")
    if device.preset:
        facts.append(f"{device.preset} limits")
    if device.always_connected:
        facts.append("always connected")
    if not device.paired:
        facts.append("not paired")
    lines = [f"{device.name}: {', '.join(facts)}", f"  {device.spec}"]
    if device.reacts_to is not None:
        lines.append(f"  {_reactions(device.reacts_to)}")
    if device.problem:
        lines.append(f"  {device.problem.removeprefix(f'{device.name}: ')}")
    if device.would_move:
        lines.append("  A touch would move it now.")
    elif device.obstacle:
        lines.append(f"  A touch would not move it. {device.obstacle.text}")
    if device.shortened:
        lines.append(f"  {device.shortened.text}")
    return lines + [f"  {_feature(feature)}" for feature in device.features]


def found_lines(found: FoundDevice) -> list[str]:
    notes = [found.detail, "paired" if found.paired else "", "" if found.likely else "could be anything"]
    if found.signal_dbm is not None:
        notes.append(f"signal {found.signal_dbm} dBm")
    about = ", ".join(filter(None, notes))
    spec = f'"{found.spec}"' if any(character in found.spec for character in " #(") else found.spec
    lines = [found.name + (f" ({about})" if about else ""), f"  {spec}"]
    return [*lines, f"  {found.warning}"] if found.warning else lines


def _feature(feature: FeatureStatus) -> str:
    facts = [f"follows {feature.channel or 'nothing'}", f"range {feature.range[0]:g} to {feature.range[1]:g}"]
    feel = feature.feel
    if feel.name != "direct":
        sliders = ", ".join(f"{name} {value:g}" for name, value in feel.sliders.items())
        facts.append(f"feel {feel.name} ({sliders})")
    facts += ["sleeps"] * feel.sleep + [f"idle {feel.idle:g}"] * bool(feel.idle)
    facts += ["eases a frozen contact"] * feel.ease_frozen
    if feature.kind == "position":
        facts.append(f"speed {feature.speed:g}")
        if feature.acceleration is not None:
            facts.append(f"acceleration {feature.acceleration:g}")
        if feature.park is not None:
            facts.append(f"parks at {feature.park:g} after {feature.park_after_s:g} s")
    if feature.reacts_to is not None:
        facts.append(_reactions(feature.reacts_to))
    return f"{feature.name:<10}{feature.label:<15}{', '.join(facts)}"


def _reactions(reactions: Reactions) -> str:
    people = " and ".join(["you"] * bool(reactions.own) + ["others"] * reactions.others)
    if not reactions.parts or not people:
        return "reacts to nothing"
    return f"reacts to {' '.join(reactions.parts)} (touched by {people})"
