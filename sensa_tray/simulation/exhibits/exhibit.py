"""What the explorer's scenes have in common."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from msgspec import Struct

from sensa_tray.errors import BadInputError, suggestion
from sensa_tray.messages import say
from sensa_tray.signals.geometry import Triple, length
from sensa_tray.signals.ogb.names import FeatureName
from sensa_tray.signals.ogb.signal import OgbSpec
from sensa_tray.signals.spec import SignalSpec
from sensa_tray.simulation.geometry import ORIGIN, Parameters
from sensa_tray.simulation.shapes import Shape

Settings = Mapping[str, float]

PLUG_RADIUS_M = 0.02
FINGER_RADIUS_M = 0.012
POINT_RADIUS_M = 0.001


class Dial(Struct, frozen=True):
    """One thing that the user can set. A switch is 0 or 1."""

    name: str
    default: float = 0.0
    low: float = 0.0
    high: float = 1.0
    step: float = 1.0
    kind: Literal["number", "switch"] = "number"


PLUG_LENGTH = Dial("plug_length", 0.18, 0.08, 0.3, 0.005)
OWN = Dial("own", kind="switch")
BEFORE_SPS3 = Dial("before_sps3", kind="switch")


class Moment(NamedTuple):
    position: Triple
    velocity: Triple
    t_s: float
    settings: Settings

    @property
    def party(self) -> str:
        return "Self" if self.settings.get("own") else "Others"


class Sight(NamedTuple):
    shapes: Sequence[Shape]
    # Without the prefix, in the order in which the game would send them.
    leaves: Parameters
    prefix: str
    # What a perfect sensor would report, where that is defined.
    truth: Sequence[float] = ()
    # A screen tile's rows, with 1 for dark, 0 for light and - for covered.
    tile: Sequence[str] = ()
    # Whether all the leaves are sent when any of them changes, as a tile's are.
    whole: bool = False

    @property
    def parameters(self) -> Parameters:
        return {f"{self.prefix}/{leaf}": value for leaf, value in self.leaves.items()}


class Exhibit:
    group: Literal["socket", "plug", "zone", "tracker"]
    # The signal that decodes it, and a built-in profile that follows it.
    signal: SignalSpec
    profile = "default"
    # The signals that it names.
    helpers: tuple[tuple[str, SignalSpec], ...] = ()
    # What its numbers are, unless they are one level or a position.
    figures: tuple[str, ...] = ()
    dials: tuple[Dial, ...] = ()
    # Where the target is at first, and the corners of the space in which it can be put.
    place: Triple
    limits: tuple[Triple, Triple] = (-0.4, -0.4, -0.4), (0.4, 0.4, 0.6)
    # The middle of the first view, and half its height.
    centre: Triple = ORIGIN
    extent: float = 0.16
    floor: float = -0.13
    # A stroke leaves the target's place in this direction, by this much at first.
    outward: Triple = (0.0, 0.0, 1.0)
    travel: float = 0.15
    # Where the target comes in from. A socket can learn a plug's length only while it is outside.
    entrance: Triple | None = None

    def see(self, moment: Moment) -> Sight:
        raise NotImplementedError

    def glance(self, moment: Moment) -> Sight:
        """Like `see`, and quick enough for a thousand places."""
        return self.see(moment)

    def hint(self, sight: Sight, settings: Settings, learned_m: float | None) -> str:
        """Why a dial spoils the value, and what to do. `learned_m` is the decoder's length of the plug."""
        return ""

    def settings_from(self, given: Settings) -> Settings:
        """Every dial, within its range."""
        dials = {dial.name: dial for dial in self.dials}
        for name in given.keys() - dials.keys():
            raise BadInputError(
                say("simulation.no_such_setting", name=name[:60], hint=suggestion(name[:60], dials))
            )
        return {name: min(max(given.get(name, d.default), d.low), d.high) for name, d in dials.items()}

    def confined(self, place: Triple) -> Triple:
        x, y, z = (min(max(value, low), high) for value, low, high in zip(place, *self.limits, strict=True))
        return x, y, z


def ogb_signal(*features: FeatureName) -> OgbSpec:
    # A target that the user has put down is not stuck.
    return OgbSpec(features=features, max_hold_s=0)


def with_speed(leaf: str, level: float, moment: Moment) -> Parameters:
    """An SPS3 receiver also says how fast its sender moves."""
    return {leaf: level, f"{leaf}_SenderVelocityMagnitude": length(moment.velocity) if level else 0.0}
