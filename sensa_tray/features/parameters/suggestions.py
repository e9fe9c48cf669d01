"""The usual way to read a parameter, as a signal for a profile."""

import re

from sensa_tray.config.drafts import Values
from sensa_tray.errors import BadInputError
from sensa_tray.features.parameters.api import Suggestion
from sensa_tray.messages import say
from sensa_tray.signals.ogb import names
from sensa_tray.signals.ogb.rules import rules_for
from sensa_tray.signals.patterns import lasting

_TRACKER = re.compile(r"(Sensa/(?:SPS|Contact|Shader)/([^/]+))/.*?([XYZ]?)")
_POSY = re.compile(r"Posy/([^/]+/([^/]+))(?:/([^/]+))?")
_RAYCAST = re.compile(r"(.+)_(?:Hit|Distance|Ratio)")
_REPORT = re.compile(r"(.+?)_(Sender\w+|PointSeparation|ProximitySpeed|CollisionTag_.+)")
_REPORT_METRICS = {"SenderVelocityMagnitude": "speed", "PointSeparation": "separation"}


def suggest(parameter: str) -> Suggestion:
    if match := _POSY.fullmatch(parameter):
        reading = {"metric": match[3]} if match[3] else {}
        return Suggestion(_name(match[2], match[3] or ""), {"kind": "posy", "path": match[1], **reading}, {})
    if parameter.startswith(("Sensa/Diagnostics/", "Sensa/Internal/", "Posy/")):
        raise BadInputError(say("parameters.no_measurement"))
    if parsed := names.parse(parameter):
        return _contact(*parsed)
    if match := _TRACKER.fullmatch(parameter):
        metric = match[3].lower() or "z"
        return Suggestion(_name(match[2], metric), {"kind": "track", "path": match[1], "metric": metric}, {})
    if match := _RAYCAST.fullmatch(parameter):
        # Nearer is more.
        signal = {"kind": "raycast", "path": lasting(match[1]), "metric": "ratio"}
        return Suggestion(_name(match[1].rpartition("/")[2], "ray"), signal, {"input": [1, 0]})
    if match := _REPORT.fullmatch(parameter):
        metric = _REPORT_METRICS.get(match[2], "proximity")
        signal = {"kind": "contact", "path": lasting(match[1]), "metric": metric}
        return Suggestion(
            _name(match[1], metric), signal, {"input": [1, 0]} if metric == "separation" else {}
        )
    return Suggestion(
        _name(parameter.rpartition("/")[2]), {"kind": "parameter", "path": lasting(parameter)}, {}
    )


def _contact(part: names.PartName, leaf: str) -> Suggestion:
    """A raw leaf such as PenOthersNewTip is one ingredient of a feature; the feature is what is wanted."""
    signal: Values = {"kind": "ogb", "path": f"{part.kind}/{part.id}"}
    for feature, start in rules_for(part, {}).LEAVES.items():
        if leaf.startswith(start):
            return Suggestion(_name(part.id, feature), signal | {"features": [feature]}, {})
    return Suggestion(_name(part.id), signal, {})


def _name(*words: str) -> str:
    return re.sub(r"\W+", "_", "_".join(words)).strip("_").lower()[:48] or "signal"
