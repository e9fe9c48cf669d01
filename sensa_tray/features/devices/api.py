"""Devices: commands and status."""

from typing import Literal

from msgspec import UNSET, Struct, UnsetType, field

from sensa_tray.config.keys import Key
from sensa_tray.control.checks import Fix
from sensa_tray.control.commands import Command, Start
from sensa_tray.errors import SensaError
from sensa_tray.messages import say

STRENGTHS = (25, 50, 75, 100)
# What to offer for a new device, by the kind of feature.
SUGGESTED_FEELS = {"level": "natural", "position": "follow"}
PRESETS: tuple[Literal["careful", "normal", "full"], ...] = ("careful", "normal", "full")

ScanPlace = Literal["bluetooth", "serial", "network", "intiface"]
# "held": connecting could move it, so it waits for Resume. "failed": it waits for ConnectDevices or Resume.
DeviceState = Literal["disabled", "released", "connecting", "connected", "held", "retrying", "failed"]


class Reactions(Struct, frozen=True, kw_only=True):
    """The contacts that a device or feature reacts to, under every profile."""

    # As in an ogb signal's path: "socket/ID", "plug/*", "zone/ID" or "*".
    parts: list[str]
    # None, in a command: as each profile says. The status gives what holds under the one in use.
    own: bool | None = None
    # Never under a profile that reads only the user's own touch.
    others: bool = True


class FeelStatus(Struct, frozen=True, kw_only=True):
    # `feel_label` and `feel_help` word it.
    name: str = "direct"
    # The feels that can be chosen here, in the order to offer them.
    fits: list[str] = field(default_factory=list)
    # This feel's sliders, each from 0 to 1. `slider_label` words them.
    sliders: dict[str, float] = field(default_factory=dict)
    sleep: bool = False
    idle: float = 0.0
    ease_frozen: bool = False
    # False for a feature that does as its device does.
    is_own: bool = False


class Finding(Struct, frozen=True):
    """Sentences about one device, which do not repeat its name, and the click that helps."""

    text: str
    fix: Fix | None = None


class AvatarPart(Struct, frozen=True):
    path: str
    # Whether it senses depth, which a stroker follows.
    has_depth: bool
    # How strongly it is touched just now, from 0 to 1.
    own: float
    others: float


class FeatureStatus(Struct, kw_only=True):
    name: str
    label: str
    kind: Literal["position", "level"]
    channel: str | None
    thrusts: bool = False
    # The saved limits, before the device's strength.
    range: tuple[float, float] = (0.0, 1.0)
    speed: float = 2.0
    acceleration: float | None = None
    park: float | None = None
    park_after_s: float = 10.0
    # What it was last told, from 0 to 1 of its whole travel or power.
    output: float | None = None
    feel: FeelStatus = field(default_factory=FeelStatus)
    # None: it does as its device does.
    reacts_to: Reactions | None = None


class DeviceStatus(Struct, kw_only=True):
    name: str
    spec: str
    connected: bool
    state: DeviceState = "released"
    model: str = ""
    paired: bool = True
    enabled: bool = True
    always_connected: bool = False
    strength: int = 100
    # Of its levels and of its positions. None if it has none, or has never been connected.
    feel: FeelStatus | None = None
    stroke_feel: FeelStatus | None = None
    # One of PRESETS, "custom" for other limits, or empty for a device that is no stroker.
    preset: str = ""
    battery: int | None = None
    battery_low: bool = False
    # A whole sentence, starting with its name.
    problem: str = ""
    # Whether its absence matters: it was named for this run, or has been in use since it was last released,
    # or was the only one for a touch.
    expected: bool = False
    # It was paired when its model could not be driven, and is left alone until it is paired again.
    awaits_confirmation: bool = False
    testing: bool = False
    # An Intiface server, whose devices are listed after it. It has no features.
    is_server: bool = False
    # Whether to offer SetStopOnLinkLoss.
    offers_stop_on_link_loss: bool = False
    # Empty until it has been connected once.
    features: list[FeatureStatus] = field(default_factory=list)
    # None: it reacts to whatever the profile reads.
    reacts_to: Reactions | None = None
    # Whether a touch would move it now, and if not, why. A server has neither.
    would_move: bool = False
    obstacle: Finding | None = None
    # Set if its limits are what shortens its stroke.
    shortened: Finding | None = None
    # Rises while the avatar really moves it; never for a test or a jog.
    reaction_count: int = 0


class FoundDevice(Struct, frozen=True, kw_only=True):
    spec: str
    name: str
    detail: str = ""
    # To be shown before it is paired.
    warning: str = ""
    # False for a serial port that could be anything, or a Bluetooth name that other gadgets use too.
    likely: bool = True
    paired: bool = False
    # How strongly it was last heard over Bluetooth. Nearer to zero is closer.
    signal_dbm: int | None = None
    # False for a machine that is left to Intiface, as `warning` says.
    can_pair: bool = True


class PairingStatus(Struct, kw_only=True):
    scanning: bool = False
    # From 0 to 1.
    progress: float = 0.0
    # From the latest scan, likeliest first.
    found: list[FoundDevice] = field(default_factory=list)
    # A sentence for each place that could not be searched.
    notes: list[str] = field(default_factory=list)
    # True from ReleaseDevices until they are next wanted.
    released: bool = False
    # Faults in how devices are set up, such as a mapping aimed at a feature that does not exist.
    problems: list[str] = field(default_factory=list)
    # The names that the profile aims at and no device has. See MatchDevice.
    unmatched: list[str] = field(default_factory=list)


class Paired(Struct, frozen=True):
    name: str
    warning: str = ""
    # Whether to offer SetStopOnLinkLoss.
    offers_stop_on_link_loss: bool = False


class LinkLossOption(Struct, frozen=True):
    """What the toy itself reported, also as a sentence."""

    stops: bool
    text: str


class ScanDevices(Command[None]):
    """Returns at once; `PairingStatus` shows the progress. With no places, the settings choose."""

    seconds: float = 8.0
    places: list[ScanPlace] = field(default_factory=list)
    intiface: str = ""


class StopScan(Command[None]):
    pass


class PairDevice(Command[Paired]):
    """Saves the device without connecting to it, and returns `Paired`."""

    spec: str
    name: str = ""
    options: dict[str, str] = field(default_factory=dict)


class ConnectDevices(Command[None]):
    """Connect now, without waiting for input, and try again those that have failed."""


class ConnectDevice(Command[None]):
    """Connect one device, and wait until that has worked or failed."""

    name: str


class SetStopOnLinkLoss(Command[LinkLossOption]):
    """Connects a Lovense toy, stores its own option in it, and reads that back. None only reads it."""

    name: str
    stops: bool | None = None


class ReleaseDevices(Command[None]):
    """Let other programs have them, until ConnectDevices, Resume, or input after five silent minutes."""


class RenameDevice(Command[None]):
    name: str
    new_name: str


class ForgetDevice(Command[str | None]):
    """One that would be offered again at once is disabled instead; then a sentence is returned."""

    name: str


class ConfigureDevice(Command[None]):
    """None leaves a setting as it is. An option that is set to empty text is removed."""

    name: str
    enabled: bool | None = None
    always_connected: bool | None = None
    strength: int | None = None
    options: dict[str, str] = field(default_factory=dict)


class RunDeviceTest(Start[str]):
    """Connects if need be, runs a gentle test for a few seconds, and then returns a sentence."""

    name: str
    feature: str = ""


class JogDevice(Start[None]):
    """Holds a feature at a value, within its limits, for 500 ms; repeat it to go on. None lets go.

    The first jog of a released device connects it, and does nothing else. Once a stop or a pause has ended
    a jog, it is refused until it has been let go.
    """

    lane = "start"

    name: str
    feature: str
    value: float | None
    # Part of the hardware check, so a report may show it.
    is_test: bool = False

    @property
    def starts_output(self) -> bool:
        return self.value is not None


class LimitDevice(Command[None]):
    """With no feature: every position, or if there is none, every level. None restores a default."""

    name: str
    feature: str = ""
    range: tuple[float, float] | UnsetType | None = UNSET
    speed: float | UnsetType | None = UNSET
    acceleration: float | UnsetType | None = UNSET
    park: float | UnsetType | None = UNSET
    park_after_s: float | UnsetType | None = UNSET
    # A stroker's range and speed. A range or speed that is given too outranks it.
    preset: Literal["careful", "normal", "full"] | None = None


class MoveRangeEnd(Command[None]):
    """Leaves the other end as it is saved, since a page that sent both could put an older, wider one back."""

    name: str
    feature: str
    end: Literal["low", "high"]
    value: float
    # It is refused if less than this would be left between the ends.
    shortest: float = 0.0


class SetFeel(Command[None]):
    """None leaves a setting as it is. With no feature, it replaces the same setting on every feature.

    A feel goes to the kind of feature that it fits; `direct` fits both, unless `kind` names one.
    `reset` first removes every choice, so a feature does as its device does, and a device is `direct`.
    """

    name: str
    feel: str | None = None
    feature: str = ""
    kind: Literal["position", "level"] | None = None
    sliders: dict[str, float] = field(default_factory=dict)
    sleep: bool | None = None
    idle: float | None = None
    ease_frozen: bool | None = None
    reset: bool = False


class FeelPreview(Struct, frozen=True):
    step_s: float
    # "contact", then each channel that the feel drives.
    lines: dict[str, list[float | None]]


class PreviewFeel(Command[FeelPreview]):
    """What a feel makes of a made-up contact. It drives and saves nothing."""

    feel: str
    kind: Literal["position", "level"] = "level"
    sliders: dict[str, float] = field(default_factory=dict)
    sleep: bool = False
    idle: float = 0.0
    ease_frozen: bool = False


class AssignFeature(Command[None]):
    """`channel` may also be "none" or "default"."""

    name: str
    feature: str
    channel: str


class SetReactions(Command[None]):
    """Saved with the device. None goes back to what the profile reads; no parts means nothing at all."""

    name: str
    feature: str = ""
    reacts_to: Reactions | None = None


class MatchDevice(Command[None]):
    """Aims at the device `name` what a profile aims at `wanted`. With no profile, the one in use."""

    wanted: str
    name: str
    profile: str = ""


class ListUnmatched(Command[list[str]]):
    """Returns the names that a profile aims at and no device has."""

    profile: str


class IdentifyDevice(Start[None]):
    """One short, weak buzz of a toy that a scan found, paired or not. Returns when it is over."""

    spec: str


class NameAfterModel(Command[str]):
    """Gives a board still called "TCode" the model that its axes suggest, and returns its name."""

    name: str


class ListAvatarParts(Command[list[AvatarPart]]):
    """Returns the avatar's parts, the most touched first."""


class DeviceRecord(Struct, frozen=True, kw_only=True):
    """For a report, which must leave out the name, the address in the spec, and most options."""

    name: str
    spec: str
    options: dict[str, str]
    state: str
    model: str = ""
    features: dict[str, str] = field(default_factory=dict)
    write_gap_s: float | None = None
    # Seconds ago, what happened, and the seconds that a write took.
    exchanges: list[tuple[float, str, float | None]] = field(default_factory=list)


class ListDeviceRecords(Command[list[DeviceRecord]]):
    pass


DEVICE_STATUSES: Key[list[DeviceStatus]] = Key("devices", list[DeviceStatus], list)
PAIRING_STATUS = Key("pairing", PairingStatus, PairingStatus)


def feel_label(feel: str) -> str:
    return say(f"devices.feel.{feel}")


def feel_help(feel: str) -> str:
    return say(f"devices.feel_help.{feel}")


def slider_label(slider: str) -> str:
    """Also of the switches: sleep, idle and ease_frozen."""
    return say(f"devices.slider.{slider}")


def left_running(names: list[str]) -> SensaError:
    return SensaError(say("devices.left_running", names=", ".join(names)))
