"""Moves a target through an exhibit as a body would: never by a jump."""

import math

from sensa_tray.signals.events import Event, Received, Traffic
from sensa_tray.signals.geometry import Triple, minus, scaled
from sensa_tray.simulation.exhibits.exhibit import Exhibit, Moment, Settings, Sight
from sensa_tray.simulation.scene import Sender
from sensa_tray.simulation.trajectory import Trajectory, between

SOURCE = "simulation:explorer"
_ENTRY_S = 0.5
# However late a frame is, the way in takes enough of them for a length to be learned.
_LONGEST_ENTRY_FRAME_S = 0.04
# A pointer reports less often than frames are made. Without the lag, speeds would flicker.
_LAG_S = 0.03
_ARRIVED_M = 1e-5


class Voice:
    """Turns sights into the events that the game or the tile reader would give."""

    def __init__(self) -> None:
        self._sender = Sender(SOURCE)
        self._last: Sight | None = None

    def events(self, sight: Sight) -> list[Event]:
        last, self._last = self._last, sight
        if not sight.whole:
            return self._sender.events(sight.parameters)
        if last and last.leaves == sight.leaves:
            return [Traffic(SOURCE)]
        return [Received(SOURCE, name, value) for name, value in sight.parameters.items()]


class Actor:
    def __init__(self, exhibit: Exhibit) -> None:
        self._exhibit = exhibit
        self.position: Triple | None = None
        self.t_s = 0.0
        self._phase = 0.0
        self._entered_s = 0.0

    @property
    def entering(self) -> bool:
        return self._exhibit.entrance is not None and self._entered_s < _ENTRY_S

    def act(self, trajectory: Trajectory, settings: Settings, t_s: float) -> Sight:
        """`t_s` starts at 0 and never goes back."""
        gap_s, self.t_s = t_s - self.t_s, t_s
        if trajectory.kind == "still":
            self._phase = 0.0
        elif self.entering:
            # To the far end of a stroke, so that the way in is not felt as a short first one.
            self._phase = 0.0 if trajectory.kind == "drawn" else 0.5
        else:
            self._phase += gap_s / trajectory.round_s
        goal = self._exhibit.confined(trajectory.at(self._phase))
        if self._exhibit.entrance and self.entering:
            goal = between(goal, self._exhibit.entrance, (1 - self._entered_s / _ENTRY_S) ** 2)
            self._entered_s += min(gap_s, _LONGEST_ENTRY_FRAME_S)
        before = self.position or goal
        position = between(goal, before, math.exp(-gap_s / _LAG_S))
        self.position = position = goal if math.dist(position, goal) < _ARRIVED_M else position
        velocity = scaled(minus(position, before), 1 / gap_s if gap_s else 0.0)
        return self._exhibit.see(Moment(position, velocity, t_s, settings))
