"""What the program and its SteamVR child tell each other, as lines of JSON."""

from typing import Literal

from msgspec import Struct

from sensa_tray.control.panel import Button, Panel, Press
from sensa_tray.features.steamvr.api import ControllerStop
from sensa_tray.features.steamvr.settings import SteamVrSettings

BEAT_S = 0.25
Gesture = Literal["hold", "clicks", "bound"]


class Scene(Struct, frozen=True, kw_only=True):
    """To the child. Each replaces the one before."""

    settings: SteamVrSettings
    panel: Panel
    footer: str
    feel_label: str
    back_label: str
    devices_label: str
    # While the profile waits for it. The remote has none, since its token outlasts a run.
    activate: Button | None = None
    notice: str = ""
    notice_number: int = 0
    # How many of this child's controller stops are in force. It buzzes when this rises.
    stops_made: int = 0


class Beat(Struct, frozen=True, kw_only=True, tag=True):
    """The child's state: at every change, and every BEAT_S."""

    controller_stop: ControllerStop
    # None: there is no sensor, or it has not settled.
    worn: bool | None
    # While "feel while adjusting" is on and in view: the `stop_id` that was shown when it was chosen.
    feeling_since: float | None
    start_refused: bool
    # Those that the system's fonts can show.
    languages: tuple[str, ...]


class Stopped(Struct, frozen=True, tag=True):
    gesture: Gesture


class Pressed(Struct, frozen=True, tag=True):
    press: Press


class Quitting(Struct, frozen=True, tag=True):
    """SteamVR is closing."""


class Failed(Struct, frozen=True, tag=True):
    # The name of the error's class, since OpenVR's errors have no text.
    error: str


News = Beat | Stopped | Pressed | Quitting | Failed
