"""The few controls that the headset's panel and the remote both show, already worded."""

from typing import Literal

from msgspec import Struct

from sensa_tray.control.snapshot import State

Control = Literal[
    "stop", "resume", "activate", "pause", "intensity", "profile", "strength", "preset", "feel", "stroke_feel"
]


class Press(Struct, frozen=True, forbid_unknown_fields=True):
    control: Control
    device: str = ""
    # From the present value, not the one shown, so that a stale "less" cannot raise anything.
    step: Literal[-1, 0, 1] = 0
    choice: str = ""
    # For Resume and Activate: the `stop_id` of the state that was shown with the button.
    seen: float | None = None


class Button(Struct, frozen=True):
    label: str
    # None: it is greyed out.
    press: Press | None
    chosen: bool = False


class Setting(Struct, frozen=True):
    """It has either steps or choices. Stepping through choices would put each in force on the way."""

    label: str
    value: str
    less: Press | None = None
    more: Press | None = None
    choices: tuple[Button, ...] = ()


class DeviceCard(Struct, frozen=True):
    name: str
    detail: str
    # Whether `detail` is bad news.
    warns: bool
    settings: tuple[Setting, ...]


class Panel(Struct, frozen=True, kw_only=True):
    language: str
    state: State
    stop_id: float
    headline: str
    reason: str
    stop: Button
    resume: Button
    pause: Button
    settings: tuple[Setting, ...]
    devices: tuple[DeviceCard, ...]
