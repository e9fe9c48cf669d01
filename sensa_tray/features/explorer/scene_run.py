"""An explorer scene, read by an engine of its own that drives nothing."""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any

from sensa_tray.errors import BadInputError, suggestion
from sensa_tray.features.explorer.api import Arrangement, SceneView, SurveyScene
from sensa_tray.inputs.recording import Step
from sensa_tray.messages import say
from sensa_tray.motion.engine import Engine
from sensa_tray.motion.plan import Plan
from sensa_tray.runtime.pacing import politely
from sensa_tray.signals.events import Event
from sensa_tray.signals.geometry import Triple, plus, scaled
from sensa_tray.signals.tracking.instance import LONGEST_WAIT_S
from sensa_tray.simulation.actor import Actor, Voice
from sensa_tray.simulation.exhibits import EXHIBITS
from sensa_tray.simulation.exhibits.exhibit import Exhibit, Moment
from sensa_tray.simulation.geometry import ORIGIN, SAMPLE_GAP_S
from sensa_tray.simulation.scene import FRAME_S
from sensa_tray.simulation.trajectory import Trajectory

_SIGNAL = "value"
_DESCRIBED = (
    "group",
    "profile",
    "figures",
    "dials",
    "place",
    "limits",
    "centre",
    "extent",
    "floor",
    "travel",
)


def describe_scenes() -> list[dict[str, Any]]:
    return [
        {"name": name} | {key: getattr(kind, key) for key in _DESCRIBED} for name, kind in EXHIBITS.items()
    ]


class _Decoder:
    def __init__(self, exhibit: Exhibit) -> None:
        signals = {_SIGNAL: exhibit.signal, **dict(exhibit.helpers)}
        # A pause in the page's asking is no silence of the scene.
        self._engine = Engine(Plan(signals, ()), source_timeout_s=math.inf)

    def hear(self, events: Sequence[Event], t_s: float) -> None:
        self._engine.step(events, t_s)

    def value(self) -> list[float] | None:
        shown = self._engine.wiring.signals[_SIGNAL].shown(_SIGNAL)
        return [number for number in shown.values() if number is not None] or None

    def reason(self) -> str:
        return self._engine.wiring.signals[_SIGNAL].reason

    def learned_m(self) -> float | None:
        lengths = (length for part in self._engine.parts or () for length in part.rules.lengths.values())
        return next((length.metres for length in lengths if length.metres), None)


class SceneRun:
    def __init__(self, arrangement: Arrangement, now_s: float) -> None:
        self._exhibit = _exhibit_of(arrangement)
        self._actor, self._voice, self._decoder = Actor(self._exhibit), Voice(), _Decoder(self._exhibit)
        self._start_s = now_s
        self.arrange(arrangement)
        self.cast = cast_of(arrangement)

    def arrange(self, arrangement: Arrangement) -> None:
        exhibit, drawn = self._exhibit, arrangement.drawn
        if arrangement.path == "drawn" and (
            not drawn or any(a[0] > b[0] for a, b in itertools.pairwise(drawn))
        ):
            raise BadInputError(say("explorer.path_out_of_order"))
        self._settings = exhibit.settings_from(arrangement.settings)
        place = exhibit.confined(arrangement.place)
        self._trajectory = Trajectory(
            arrangement.path, place, exhibit.outward, arrangement.travel, arrangement.period_s, drawn
        )

    def advance(self, now_s: float) -> list[Event]:
        t_s = now_s - self._start_s
        self._sight = self._actor.act(self._trajectory, self._settings, t_s)
        events = self._voice.events(self._sight)
        self._decoder.hear(events, t_s)
        return events

    def catch_up(self, now_s: float) -> None:
        """A slow page asks seldom, and the target's way in must not wait for it."""
        while self._actor.entering and (next_s := self._start_s + self._actor.t_s + FRAME_S) < now_s:
            self.advance(next_s)
        self.advance(now_s)

    def view(self) -> SceneView:
        """As of the last `advance`."""
        sight, value = self._sight, self._decoder.value()
        return SceneView(
            shapes=sight.shapes,
            position=self._actor.position,
            trail=[self._exhibit.confined(point) for point in self._trajectory.trail()],
            prefix=sight.prefix,
            raw=list(sight.leaves.items()),
            tile=sight.tile,
            value=value,
            reason=self._decoder.reason(),
            hint=self._exhibit.hint(sight, self._settings, self._decoder.learned_m()),
            truth=sight.truth,
            error=math.dist(value, sight.truth) if value and sight.truth else None,
        )

    def close(self) -> None:
        """It holds nothing but memory."""


def cast_of(arrangement: Arrangement) -> tuple[object, ...]:
    """What decides the parameters' names. When it changes, the values of the old names must not linger."""
    return arrangement.scene, *(bool(arrangement.settings.get(name)) for name in ("own", "before_sps3"))


def perform(arrangement: Arrangement, seconds: float) -> Iterator[Step]:
    """On a virtual clock."""
    scene_run = SceneRun(arrangement, 0.0)
    times_s = (round(frame * FRAME_S, 4) for frame in range(round(seconds / FRAME_S) + 1))
    return (Step(t_s, scene_run.advance(t_s)) for t_s in politely(times_s))


def survey(command: SurveyScene) -> list[list[float | None]]:
    """What the real decoder reads with the target at each place. A valid position counts as 1."""
    exhibit = _exhibit_of(command.arrangement)
    settings = {**exhibit.settings_from(command.arrangement.settings), "frozen": 0.0}
    voice, decoder, clock = Voice(), _Decoder(exhibit), itertools.count()

    def value_at(place: Triple) -> float | None:
        t_s = next(clock) * SAMPLE_GAP_S
        decoder.hear(voice.events(exhibit.glance(Moment(place, ORIGIN, t_s, settings))), t_s)
        decoder.hear((), t_s + LONGEST_WAIT_S)
        value = decoder.value()
        return None if value is None else 1.0 if exhibit.group == "tracker" else round(value[0], 3)

    # A length is learned on the way in, so that the first row is read like the others.
    for share in (1.0, 0.95, 0.85, 0.7) if exhibit.entrance else ():
        value_at(scaled(exhibit.entrance or ORIGIN, share))
    starts = (plus(command.corner, scaled(command.down, row)) for row in range(command.rows))
    return [
        [value_at(plus(start, scaled(command.across, column))) for column in politely(range(command.columns))]
        for start in starts
    ]


def _exhibit_of(arrangement: Arrangement) -> Exhibit:
    if arrangement.scene not in EXHIBITS:
        raise BadInputError(
            say(
                "explorer.no_such_scene",
                scene=arrangement.scene,
                hint=suggestion(arrangement.scene, EXHIBITS),
            )
        )
    return EXHIBITS[arrangement.scene]()
