"""What one sender last said of each parameter, and what that shows. Pure."""

import math
import re
from collections.abc import Iterable
from typing import NamedTuple

from sensa_tray.inputs.vrchat.tree import Tree
from sensa_tray.signals.events import AvatarChange, Event, Received, Value

_MAX_NAMES = 2048
# A parameter flows while its messages come closer together than this.
_GAP_S = 0.5
# Longer than a desktop player takes to crouch or to reach walking speed.
_STEADY_S = 1.5
# A value must be this much older than a request for the tree to be expected in the reply.
_SETTLED_S = 0.25
# These return to 0 when the player comes to rest.
_RATES = frozenset({"VelocityX", "VelocityY", "VelocityZ", "VelocityMagnitude", "AngularY", "Voice"})
# These go on for as long as the avatar does: a headset's height, VRCFury's syncing, and face tracking.
_RESTLESS = re.compile(r"Upright$|VF\d+_Sync|(.*/)?v2/")


class Agreement(NamedTuple):
    agreed: int
    differed: int

    @property
    def score(self) -> int:
        return self.agreed - self.differed


class Sayings:
    def __init__(self) -> None:
        # For each name: its value, when that was heard, and since when it has flowed.
        self._last: dict[str, tuple[Value, float, float]] = {}
        self._avatar_id, self._loaded_s = "", -math.inf

    def note(self, events: Iterable[Event], now_s: float) -> None:
        last = self._last
        for event in events:
            if type(event) is Received:
                if before := last.get(event.name):
                    last[event.name] = event.value, now_s, before[2] if now_s - before[1] < _GAP_S else now_s
                elif len(last) < _MAX_NAMES:
                    last[event.name] = event.value, now_s, now_s
            elif type(event) is AvatarChange:
                last.clear()
                self._avatar_id, self._loaded_s = event.avatar_id, now_s

    def since(self, then_s: float, source: str) -> list[Event]:
        load: list[Event] = [AvatarChange(source, self._avatar_id)] if self._loaded_s >= then_s else []
        return load + [
            Received(source, n, value) for n, (value, at_s, _) in self._last.items() if at_s >= then_s
        ]

    def broke_off(self, silent_since_s: float) -> bool:
        """Whether the silence cut into something that would have gone on, or would have ended at 0."""
        return any(
            heard_s > silent_since_s - _GAP_S
            and heard_s - began_s >= _STEADY_S
            and (value if name in _RATES else _RESTLESS.match(name))
            for name, (value, heard_s, began_s) in self._last.items()
        )

    def compare(self, tree: Tree, asked_s: float) -> Agreement:
        """A shared 0 is no agreement, since every client has many."""
        agreed = differed = 0
        settled_s = asked_s - _SETTLED_S
        if self._avatar_id and tree.avatar_id and self._loaded_s < settled_s:
            agreed, differed = (1, 0) if self._avatar_id == tree.avatar_id else (0, 2)
        for name, (value, heard_s, _) in self._last.items():
            if heard_s < settled_s and name in tree.values:
                if math.isclose(value, tree.values[name], rel_tol=1e-4, abs_tol=1e-4):
                    agreed += bool(value)
                else:
                    differed += 1
        return Agreement(agreed, differed)
