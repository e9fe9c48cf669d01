"""The parts that a graph is made of."""

import math
from collections.abc import Sequence

from msgspec import Struct

from sensa_tray.messages import say
from sensa_tray.signals.store import Entry

NEVER = math.inf
TICK_S = 0.01
# Lets a deadline that is a sum of two times be met exactly, despite rounding.
SLACK_S = 1e-6
# Pairs of a signal and a name or part that it follows. More would hold up the engine, and so its stops.
MAX_MATCHES = 32_768
TOO_WIDE = say("signals.too_many_matches")


def too_wide(path: str) -> str:
    return say("signals.too_many_in_profile", path=path[:80])


class Reading(Struct, gc=False):
    value: float
    # When it was measured, and by which source ("" for a constant).
    time_s: float
    source: str
    # The frame and unit of a spatial value.
    tag: str = ""
    # Rises whenever the value does not continue the one before: after a gap, or from another target.
    breaks: int = 0


class Node:
    """Updated only when an entry that it watches or one of its inputs changed, or at `wake_s`."""

    inputs: Sequence["Node"] = ()
    wake_s: float = NEVER
    # Built on a tracker, so it drives nothing without activation.
    spatial: bool = False
    # A Posy peer's values reach only such nodes, which need activation; and those hear nothing else.
    reads_posy: bool = False
    # A sentence for the status, where the user has something to put right.
    problem: str = ""
    # It matched too much, and has no value until the next avatar or profile.
    has_given_up = False
    # How many nodes have it as an input.
    dependant_count = 0

    def sought(self) -> Sequence[str]:
        """Patterns that cover every name that it watches. Narrow ones save it being asked."""
        return ("**",)

    def watches(self, name: str) -> bool:
        """Asked only about names that it seeks. Watched names cannot be crowded out of the store."""
        return False

    def give_up(self) -> bool:
        """It matches too much. If it agrees, it has no value from now on, and hears nothing more."""
        return False

    def named(self) -> Sequence[str]:
        """The exact names or patterns that the profile gave for this node."""
        return ()

    def heard(self, entry: Entry, changed: bool, now_s: float) -> bool:
        """A watched entry was written (repeats too), or went stale, or its source came back.

        `changed` is false only for a plain repeat. Return whether an update is needed.
        """
        return False

    def may_stick(self, entry: Entry) -> bool:
        """Whether it takes a watched entry for a contact that is on, and not for a setting or a gate."""
        return False

    def dropped(self, entry: Entry) -> None:
        """A watched entry left the store. An update follows."""

    def reset(self) -> None:
        """Forget what depends on history, after a stop or an avatar change. An update follows."""

    def update(self, now_s: float) -> bool:
        """Recompute, set `wake_s`, and return whether dependants must follow.

        It can be called twice with the same time, when a value rose and fell within one batch.
        """
        raise NotImplementedError


class Signal(Node):
    reading: Reading | None = None
    # Why there is no reading, as a clause: "nothing has been heard for it".
    reason: str = ""
    # The tag that its readings will carry, so that units are checked when the profile loads.
    tag: str = ""
    # For a speed: whether the contact is still there, so that 0 is a turn or a rest and not its end.
    is_touched = False
    # The names of its numbers, if it is a `Vector`.
    components: Sequence[str] = ()

    def shown(self, name: str) -> dict[str, float | None]:
        """The signal's lines in the status."""
        return {name: self.reading.value if self.reading else None}

    def publish(self, reading: Reading | None, reason: str = "") -> bool:
        changed = reading != self.reading or reason != self.reason
        self.reading, self.reason = reading, reason
        return changed
