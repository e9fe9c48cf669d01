"""A partner as a busy evening delivers them: over a network, through a game that stutters."""

import bisect
import math
import random
from collections.abc import Callable, Iterator
from typing import NamedTuple

from sensa_tray.signals.events import Value
from sensa_tray.simulation.contacts import socket_values
from sensa_tray.simulation.scene import Scene

POSE_HZ = (10.0, 20.0)
POSE_JITTER_S = 0.015
POSE_LOSS = 0.02
FRAME_HZ = (25.0, 45.0)
FRAME_JITTER = 0.15
HITCH_SHARE = 0.01
HITCH_S = (0.08, 0.25)
_FACE = [f"FT/v2/Shape{number}" for number in range(8)]
_SCENE_S = 60.0


class Frame(NamedTuple):
    time_s: float
    depth: float
    # How long the game froze before it; 0 for an ordinary frame.
    hitch_s: float


class Evening:
    """The seed chooses the pose rate, the frame rate, and every accident."""

    def __init__(self, depth_at: Callable[[float], float], seconds: float, seed: int) -> None:
        self._chance = chance = random.Random(seed)
        self.pose_hz, self.frame_hz = chance.uniform(*POSE_HZ), chance.uniform(*FRAME_HZ)
        # The game shows a partner late, so that it has a pose on each side to interpolate between.
        self.delay_s = 2 / self.pose_hz + POSE_JITTER_S
        self._depth_at = depth_at
        sent_s = (
            number / self.pose_hz + chance.uniform(-POSE_JITTER_S, POSE_JITTER_S)
            for number in range(-4, math.ceil((seconds + 1) * self.pose_hz))
        )
        self._poses_s = [t_s for t_s in sent_s if chance.random() >= POSE_LOSS]
        self.frames = list(self._frames(seconds))

    def true_depth(self, t_s: float) -> float:
        """What a perfect network and game would show, with the same delay."""
        return self._depth_at(t_s - self.delay_s)

    def shown_depth(self, t_s: float) -> float:
        t_s -= self.delay_s
        index = min(max(bisect.bisect(self._poses_s, t_s), 1), len(self._poses_s) - 1)
        before_s, after_s = self._poses_s[index - 1 : index + 1]
        share = min(max((t_s - before_s) / (after_s - before_s), 0.0), 1.0)
        return self._depth_at(before_s) * (1 - share) + self._depth_at(after_s) * share

    def values_of(self, frame: Frame) -> dict[str, Value]:
        face = {name: 0.5 + 0.4 * math.sin(frame.time_s * (1 + n / 7)) for n, name in enumerate(_FACE)}
        return face | socket_values(1 - frame.depth)

    def _frames(self, seconds: float) -> Iterator[Frame]:
        chance, t_s, hitch_s = self._chance, 0.0, 0.0
        while t_s < seconds:
            yield Frame(t_s, self.shown_depth(t_s), hitch_s)
            hitch_s = chance.uniform(*HITCH_S) if chance.random() < HITCH_SHARE else 0.0
            t_s += hitch_s or chance.uniform(1 - FRAME_JITTER, 1 + FRAME_JITTER) / self.frame_hz


class EveningScene(Scene):
    """Strokes that quicken from 0.5 to 2.5 a second and slow again, over a minute."""

    def __init__(self) -> None:
        self._evening = Evening(_quickening, _SCENE_S, seed=1)

    def values_at(self, t_s: float) -> dict[str, Value]:
        frames = self._evening.frames
        index = bisect.bisect(frames, t_s % _SCENE_S, key=lambda frame: frame.time_s)
        return self._evening.values_of(frames[index - 1])

    def is_frozen_at(self, t_s: float) -> bool:
        frames = self._evening.frames
        index = bisect.bisect(frames, t_s % _SCENE_S, key=lambda frame: frame.time_s)
        return index < len(frames) and bool(frames[index].hitch_s)


def _quickening(t_s: float) -> float:
    strokes = 1.5 * t_s - _SCENE_S / math.tau * math.sin(math.tau * t_s / _SCENE_S)
    return 0.5 - 0.42 * math.cos(math.tau * strokes)
