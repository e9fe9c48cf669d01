"""All that a face can know of the running program."""

from typing import Literal

from msgspec import Struct, field

from sensa_tray.config.settings_schema import Settings
from sensa_tray.control.checks import Check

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


class MappingStatus(Struct, frozen=True):
    signal: str
    channel: str
    device: str | None
    # The signal (or its speed) before calibration, and the mapping's result.
    reading: float | None
    value: float | None
    reason: str


class Snapshot(Struct, kw_only=True):
    """The core. Each feature declares its own fields, which `keys.compose` adds."""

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
    # Nothing has run or happened for some seconds. See `Controller.when_stirred`.
    quiet: bool = False
    intensity: float = 1.0
    spatial_active: bool = False
    # Whether the profile has mappings that need activation, and allows them.
    spatial_used: bool = False
    profile: str = ""
    signals: dict[str, float | None] = field(default_factory=dict)
    channels: dict[str, float | None] = field(default_factory=dict)
    # For each channel with no value, why.
    reasons: dict[str, str] = field(default_factory=dict)
    mappings: list[MappingStatus] = field(default_factory=list)
    checks: list[Check] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    # The broken checks that have a topic; `problems` includes them.
    faults: dict[str, str] = field(default_factory=dict)
    notices: list[Notice] = field(default_factory=list)
    no_display: bool = False
    # The one that the user reads: the setting, or else the system's.
    language: str = "en"
    settings: Settings = field(default_factory=Settings)
