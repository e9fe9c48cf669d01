"""What is allowed in a profile, but probably not meant."""

from sensa_tray.config.profile import LoadedProfile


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
    for name, patterns in plan.named.items():
        for pattern in patterns:
            if any("*" in segment and segment.strip("*") for segment in pattern.split("/")):
                found.append(f'signals.{name}.path: in "{pattern}", * is a wildcard only as a whole segment.')
    if not profile.mappings:
        found.append("mappings: there are none, so this profile drives nothing.")
    return found
