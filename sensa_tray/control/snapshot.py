"""All that a face can know of the running program."""

from typing import Literal

from msgspec import Struct, field

from sensa_tray.config.settings import Settings
from sensa_tray.control.devices import DeviceStatus, PairingStatus
from sensa_tray.control.game import GameStatus
from sensa_tray.control.posy import PosyStatus
from sensa_tray.control.settings import SettingsEdit
from sensa_tray.control.tiles import TilesStatus

State = Literal["waiting", "running", "stopped", "problem"]
NoticeKind = Literal[
    "stopped", "still_stopped", "resumed", "activated", "deactivated", "device_lost", "battery_low",
    "countdown", "show", "info",
]  # fmt: skip


class Notice(Struct, frozen=True):
    """Something that happened, worth a sound or a notification. Numbers rise by one."""

    number: int
    kind: NoticeKind
    text: str


class Parameter(Struct, frozen=True):
    name: str
    value: float | int | bool
    type: Literal["float", "int", "bool"]
    source: str
    # Since it last changed.
    age_s: float
    stale: bool
    # Whether the profile reads it.
    used: bool


class MappingStatus(Struct, frozen=True):
    signal: str
    channel: str
    device: str | None
    # The signal (or its speed) before calibration, and the mapping's result.
    reading: float | None
    value: float | None
    reason: str


class Snapshot(Struct, kw_only=True):
    version: str
    state: State = "waiting"
    # One sentence: what is going on, or what is wrong.
    summary: str = ""
    stopped: bool = False
    stop_reason: str = ""
    # Changes with every stop, hold and deactivation. See `Start.seen`.
    stop_id: float = 0.0
    paused: list[str] = field(default_factory=list)
    hearing: bool = False
    intensity: float = 1.0
    spatial_active: bool = False
    # Whether the profile has mappings that need activation, and allows them.
    spatial_used: bool = False
    profile: str = ""
    profiles: list[str] = field(default_factory=list)
    profiles_folder: str = ""
    osc_port: int | None = None
    signals: dict[str, float | None] = field(default_factory=dict)
    channels: dict[str, float | None] = field(default_factory=dict)
    # For each channel with no value, why.
    reasons: dict[str, str] = field(default_factory=dict)
    mappings: list[MappingStatus] = field(default_factory=list)
    devices: list[DeviceStatus] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    # Problems that parts of the program raised themselves, by topic; `problems` includes them.
    faults: dict[str, str] = field(default_factory=dict)
    notices: list[Notice] = field(default_factory=list)
    no_display: bool = False
    recording: str | None = None
    settings: Settings = field(default_factory=Settings)
    settings_edit: SettingsEdit = field(default_factory=SettingsEdit)
    game: GameStatus = field(default_factory=GameStatus)
    pairing: PairingStatus = field(default_factory=PairingStatus)
    tiles: TilesStatus = field(default_factory=TilesStatus)
    posy: PosyStatus = field(default_factory=PosyStatus)
