"""The usual way to read a parameter, as a signal for a profile."""

import re
from collections.abc import Mapping

from sensa_tray.config.drafts import Values
from sensa_tray.errors import BadInputError
from sensa_tray.features.parameters.api import Suggestion
from sensa_tray.messages import say
from sensa_tray.signals.events import Value
from sensa_tray.signals.ogb import names
from sensa_tray.signals.ogb.rules import rules_for
from sensa_tray.signals.patterns import path_for

_TRACKER = re.compile(r"(Sensa/(?:SPS|Contact|Shader)/([^/]+))/.*?([XYZ]?)")
_REFERENCE = re.compile(r"(Sensa/(Point|Handle|Pose)/v1/([^/]+)/(?:Self|Others))/.+")
_POSY = re.compile(r"Posy/([^/]+/([^/]+))(?:/([^/]+))?")
_RAYCAST = re.compile(r"(.+)_(Hit|Distance|Ratio)")
_REPORT = re.compile(r"(.+?)_(Sender\w+|PointSeparation|ProximitySpeed|CollisionTag_.+)")

# The lowest and highest value that a parameter was seen to have.
Seen = tuple[float, float]


def suggest(parameter: str, avatar: Mapping[str, Value], seen: Seen = (0.0, 0.0)) -> Suggestion:
    """`avatar` holds every parameter: an ending such as _Hit means something only beside its fellows."""
    if match := _POSY.fullmatch(parameter):
        signal: Values = {"kind": "posy", "path": match[1], **({"metric": match[3]} if match[3] else {})}
        return Suggestion(_name(match[2], match[3] or ""), signal, _from_rest(seen))
    if parameter.startswith(("Sensa/Diagnostics/", "Sensa/Internal/", "Posy/")):
        raise BadInputError(say("parameters.no_measurement"))
    if parsed := names.parse(parameter):
        return _contact(*parsed)
    plain = {"kind": "parameter", "path": path_for(parameter)}
    return (
        _tracker(parameter, seen)
        or _raycast(parameter, avatar, seen)
        or _report(parameter, avatar, seen)
        or Suggestion(_name(parameter.rpartition("/")[2]), plain, _from_rest(seen))
    )


def _from_rest(seen: Seen) -> Values:
    """From 0 towards the side that it moved to. Never less than 1: a light touch is not full power."""
    low, high = seen
    end = min(low, -1) if -low > high else max(high, 1)
    return {} if end == 1 else {"input": [0, round(end, 3)]}


def _nearer_is_more(seen: Seen = (0.0, 0.0)) -> Values:
    return {"input": [round(max(seen[1], 1), 3), 0]}


def _tracker(parameter: str, seen: Seen) -> Suggestion | None:
    if match := _REFERENCE.fullmatch(parameter):
        metric = "depth" if match[2] == "Pose" else "z"
        return Suggestion(_name(match[3], metric), {"kind": "track", "path": match[1], "metric": metric}, {})
    if match := _TRACKER.fullmatch(parameter):
        metric = match[3].lower() or "z"
        is_position = parameter[:-1].endswith(("/", "Position"))
        signal = {"kind": "track", "path": match[1], "metric": metric}
        return Suggestion(_name(match[2], metric), signal, _from_rest(seen) if is_position else {})
    return None


def _raycast(parameter: str, avatar: Mapping[str, Value], seen: Seen) -> Suggestion | None:
    match = _RAYCAST.fullmatch(parameter)
    if not match or not isinstance(avatar.get(f"{match[1]}_Hit"), bool):
        return None
    name, signal = _name(match[1].rpartition("/")[2], "ray"), {"kind": "raycast", "path": path_for(match[1])}
    if f"{match[1]}_Ratio" in avatar:
        return Suggestion(name, {**signal, "metric": "ratio"}, _nearer_is_more())
    if match[2] == "Distance":
        return Suggestion(name, {**signal, "metric": "distance"}, _nearer_is_more(seen))
    return None


def _report(parameter: str, avatar: Mapping[str, Value], seen: Seen) -> Suggestion | None:
    if not (match := _REPORT.fullmatch(parameter)):
        return None
    receiver, report = match.groups()
    tells_presence = any(receiver + ending in avatar for ending in ("", "_SenderType", "_PointSeparation"))
    if report == "PointSeparation":
        metric, mapping = "separation", _nearer_is_more(seen)
    elif report == "SenderVelocityMagnitude" and tells_presence:
        metric, mapping = "speed", _from_rest(seen)
    elif receiver in avatar:
        metric, mapping = "proximity", {}
    else:
        return None
    signal = {"kind": "contact", "path": path_for(receiver), "metric": metric}
    return Suggestion(_name(receiver, metric), signal, mapping)


def _contact(part: names.PartName, leaf: str) -> Suggestion:
    """A raw leaf such as PenOthersNewTip is one ingredient of a feature; the feature is what is wanted."""
    signal: Values = {"kind": "ogb", "path": f"{part.kind}/{part.id}"}
    for feature, start in rules_for(part, {}).LEAVES.items():
        if leaf.startswith(start):
            return Suggestion(_name(part.id, feature), signal | {"features": [feature]}, {})
    return Suggestion(_name(part.id), signal, {})


def _name(*words: str) -> str:
    return re.sub(r"\W+", "_", "_".join(words)).strip("_").lower()[:48] or "signal"
