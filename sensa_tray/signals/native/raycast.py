"""The `raycast` signal: how far along a ray its hit is."""

from typing import Annotated, Literal

from msgspec import Meta

from sensa_tray.messages import say
from sensa_tray.signals.native.reports import Group, ReportedNumber, Reports
from sensa_tray.signals.node import Signal
from sensa_tray.signals.spec import DEFAULT_MAX_HOLD_S, Builder, MaxHoldSeconds, SignalSpec, View

_HIT = "_Hit"
_METRICS = {"distance": "_Distance", "ratio": "_Ratio"}


class RaycastSpec(SignalSpec, tag="raycast", frozen=True, kw_only=True):
    path: Annotated[str, Meta(description="The raycast's parameter, without an ending such as _Hit.")]
    metric: Annotated[
        Literal["distance", "ratio"], Meta(description="Metres to the hit, or its share of the ray's range.")
    ] = "distance"
    max_hold_s: MaxHoldSeconds = DEFAULT_MAX_HOLD_S

    def build(self, builder: Builder, view: View) -> Signal:
        return ReportedNumber(RaycastReports(self.path, (_METRICS[self.metric],), view, self.max_hold_s))


class RaycastReports(Reports):
    endings = (_HIT, *_METRICS.values(), "")
    conditions = (_HIT,)

    def absence(self, group: Group) -> str:
        # On a miss the game keeps the numbers of the last hit.
        return "" if _HIT in group and group[_HIT].value else say("signals.ray_missed")
