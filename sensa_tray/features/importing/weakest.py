"""Where it is not known which of several outputs a device was, it gets only what all of them allow."""

from collections.abc import Sequence
from dataclasses import replace

from sensa_tray.features.importing.model import LINEAR_LIMITS, MAX_LINKS, Link, Output


def weakest(outputs: Sequence[Output]) -> Output:
    first, *others = outputs
    links = [link for link in first.links if link.can_drive]
    for other in others:
        if other.links != links:
            shared = (_shared(ours, theirs) for ours in links for theirs in other.links)
            links = list(dict.fromkeys(link for link in shared if link and link.can_drive))[:MAX_LINKS]
    idle = min(output.idle for output in outputs)
    return replace(first, links=links, idle=idle, linear=_narrowest([output.linear for output in outputs]))


def _narrowest(options: list[dict[str, float]]) -> dict[str, float]:
    if all(each == options[0] for each in options):
        return options[0]
    full = [LINEAR_LIMITS | each for each in options]
    ranges = [sorted((each["min"], each["max"])) for each in full]
    limits = {key: min(each[key] for each in full) for key in ("maxv", "maxa")}
    limits |= {"min": max(low for low, _ in ranges), "max": min(high for _, high in ranges)}
    if limits["min"] > limits["max"]:
        # No position is allowed by all of them.
        limits["maxv"] = 0.0
    return options[0] | {key: value for key, value in limits.items() if any(key in each for each in options)}


def _shared(first: Link, second: Link) -> Link | None:
    if (first.kind, first.parameter, first.response) != (second.kind, second.parameter, second.response):
        return None
    features = tuple(name for name in first.features if name in second.features)
    include = first.include or second.include
    if first.include and second.include:
        include = tuple(filter(set(second.include).__contains__, first.include))
        if not include:
            return None
    if first.kind and not features:
        return None
    return replace(
        first,
        features=features,
        include=include,
        exclude=tuple(dict.fromkeys(first.exclude + second.exclude)),
        dead_zone=max(first.dead_zone, second.dead_zone),
        scale=min(first.scale, second.scale),
        moves_strokers=first.moves_strokers and second.moves_strokers,
    )
