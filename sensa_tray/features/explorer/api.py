"""The commands of the workbench's explorer. They are private to the page."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from sensa_tray.control.commands import Command, Session, Start
from sensa_tray.signals.events import Value
from sensa_tray.signals.geometry import Triple
from sensa_tray.simulation.shapes import Shape

MAX_WAYPOINTS = 1000
MAX_DRAWN_S = 60

Metres = Annotated[float, Meta(ge=-1000, le=1000)]
Point = tuple[Metres, Metres, Metres]
Waypoint = tuple[Annotated[float, Meta(ge=0, le=MAX_DRAWN_S)], Metres, Metres, Metres]
Count = Annotated[int, Meta(ge=1, le=64)]


class Arrangement(Struct, frozen=True, forbid_unknown_fields=True):
    """All that the user has chosen. The page sends it whole, so the program need remember nothing."""

    scene: Annotated[str, Meta(max_length=64)]
    place: Point
    settings: dict[str, float] = {}
    path: Literal["still", "stroke", "tap", "pass", "circle", "drawn"] = "still"
    travel: Annotated[float, Meta(ge=0, le=10)] = 0.1
    period_s: Annotated[float, Meta(ge=0.25, le=60)] = 2.0
    drawn: Annotated[tuple[Waypoint, ...], Meta(max_length=MAX_WAYPOINTS)] = ()


class SceneView(Struct, kw_only=True):
    shapes: Sequence[Shape]
    position: Triple | None
    trail: list[Triple]
    prefix: str
    raw: list[tuple[str, Value]]
    tile: Sequence[str]
    # One level, or the three numbers of a position. None, with a reason, if it must not be used.
    value: list[float] | None
    reason: str
    # What to do about a dial that spoils the value.
    hint: str
    truth: Sequence[float]
    # How far the value is from the truth.
    error: float | None
    playing: bool = False
    # Why this session's last play ended, unless the user ended it.
    ended_by: str = ""


class ListScenes(Command[list[dict[str, Any]]]):
    pass


class ViewScene(Command[SceneView]):
    """Returns the scene as it is now. While the session plays, this is also what keeps it playing."""

    session: Session
    arrangement: Arrangement


class SurveyScene(Command[list[list[float | None]]]):
    """Returns rows of the usable value at `corner + column * across + row * down`; null where it has none."""

    arrangement: Arrangement
    corner: Point
    across: Point
    down: Point
    columns: Count
    rows: Count


class PlayScene(Start[None]):
    """Feeds the scene to the live engine."""

    session: Session
    arrangement: Arrangement


class EndScene(Command[None]):
    """Ends this session's play. With no session, it ends whichever scene is playing."""

    lane = "stop"

    session: Session = ""


class ExportScene(Command[None]):
    """Saves the trajectory among the recordings."""

    arrangement: Arrangement
    name: str
    seconds: Annotated[float, Meta(gt=0, le=120)]
