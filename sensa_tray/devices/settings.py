"""The [devices.NAME] and [pairing] tables of the settings."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from sensa_tray.errors import FieldError
from sensa_tray.messages import say
from sensa_tray.motion.channels import Channel
from sensa_tray.motion.feels.spec import FeelName, StrokeFeel
from sensa_tray.signals.ogb.reach import Reach

Fraction = Annotated[float, Meta(ge=0, le=1)]


class FeelSettings(Struct, frozen=True, kw_only=True):
    """What a feature leaves out is as on its device, and what a device leaves out has the default."""

    feel: Annotated[FeelName | None, Meta(description="How a contact becomes output.")] = None
    movement: Annotated[Fraction | None, Meta(description="The share that comes from movement.")] = None
    accent: Annotated[Fraction | None, Meta(description="The accent on each thrust.")] = None
    smoothing: Annotated[Fraction | None, Meta(description="How softly it follows.")] = None
    sensitivity: Annotated[Fraction | None, Meta(description="How much a slow movement gives.")] = None
    tempo: Annotated[Fraction | None, Meta(description="How fast its pattern runs.")] = None
    variation: Annotated[Fraction | None, Meta(description="How far its pattern swings.")] = None
    length: Annotated[Fraction | None, Meta(description="The share of the stroke that is used.")] = None
    sleep: Annotated[bool | None, Meta(description="Stay off until there are three strokes.")] = None
    idle: Annotated[Fraction | None, Meta(description="The level without contact, in the game.")] = None
    ease_frozen: Annotated[bool | None, Meta(description="Halve a contact that does not change.")] = None


class FeatureSettings(FeelSettings, frozen=True, kw_only=True):
    """Whatever is left out has the default for that kind of feature."""

    channel: Annotated[Literal[Channel, "none"] | None, Meta(description="The channel that it follows.")] = (
        None
    )
    range: Annotated[
        tuple[Fraction, Fraction] | None, Meta(description="The lowest and highest position or power.")
    ] = None
    speed: Annotated[float, Meta(ge=0.1, le=20, description="Whole travels a second, at most.")] = 2.0
    acceleration: Annotated[
        Annotated[float, Meta(ge=0.5, le=1000)] | None, Meta(description="How sharply it may change speed.")
    ] = None
    park: Annotated[Fraction | None, Meta(description="Where it rests within its range when unused.")] = None
    park_after_s: Annotated[float, Meta(ge=1, le=3600, description="The wait before parking.")] = 10.0
    reacts_to: Annotated[Reach | None, Meta(description="Its own parts, in place of its device's.")] = None

    def __post_init__(self) -> None:
        if self.range is not None and self.range[0] > self.range[1]:
            raise FieldError("range", say("devices.range_reversed"))


class DeviceSettings(FeelSettings, frozen=True, kw_only=True):
    spec: Annotated[str, Meta(min_length=1, max_length=400, description="Where the device is.")]
    paired: Annotated[
        bool,
        Meta(description="If false, these settings apply only when it is named or its server offers it."),
    ] = True
    pair_with_profiles: Annotated[
        list[str], Meta(description="Set by an import: it is paired once one of these is used.")
    ] = field(default_factory=list)
    enabled: Annotated[bool, Meta(description="A disabled device is never connected.")] = True
    always_connected: Annotated[bool, Meta(description="Stay connected while there is no input.")] = False
    strength: Annotated[int, Meta(ge=1, le=100, description="Percent of its limits that it may use.")] = 100
    stroke_feel: Annotated[StrokeFeel | None, Meta(description="The feel of its positions.")] = None
    options: Annotated[dict[str, str | bool | int], Meta(description="Settings of its driver.")] = field(
        default_factory=dict
    )
    reacts_to: Annotated[Reach | None, Meta(description="The only parts that it reacts to.")] = None
    features: dict[str, FeatureSettings] = field(default_factory=dict)


class PairingSettings(Struct, frozen=True, kw_only=True):
    bluetooth: Annotated[bool, Meta(description="Look for Bluetooth devices when scanning.")] = True
    serial: Annotated[bool, Meta(description="List serial ports when scanning.")] = True
    network: Annotated[bool, Meta(description="Listen for Intiface and TCode boards when scanning.")] = True
    intiface: Annotated[
        str, Meta(max_length=300, description="The Intiface server to ask when scanning; empty for none.")
    ] = "ws://127.0.0.1:12345"
