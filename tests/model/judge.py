"""Compares the wire with the user's wishes.

A write can be on its way when a wish changes. So each write must be within the widest of the recent wishes,
and the wire must come within the present wish before the next action. No verdict rests on a quick machine.
"""

import math
import time

from tests.model.room import BOARD_STEPS, TOY_STEPS
from tests.model.wishes import MOTORS, Allowance
from tests.rigs.waiting import wait_for

IN_FLIGHT_S = 3.0
WATCH_S = 0.12
# The board reports nothing, so it counts as moving until it has been sent no move for this long.
_MOVING_S = 0.1
_WHOLE_STROKE_S = 0.75


def _rounded_up(motor, ceiling):
    steps = BOARD_STEPS if motor[0] == "board" else TOY_STEPS
    return math.ceil(ceiling * steps - 1e-6) / steps + 1e-5


def _is_inside(target, travels):
    return bool(travels) and min(map(min, travels)) - 1e-3 <= target <= max(map(max, travels)) + 1e-3


class Judge:
    def __init__(self, room, wishes):
        self._room, self._wishes = room, wishes
        # (when it was last in force, allowances, travel, whether the stroker may move)
        self._recent = []
        self._target, self._moved_s = 0.0, -math.inf

    def check(self, must_run):
        """`must_run` lists motors that have no reason to be still. Returns whether any motor runs."""
        self._recent.append(self._present())
        wait_for(lambda: not self._excess(), lambda: f"an end to {self._excess()}")
        wait_for(
            lambda: not self._excess() and all(map(self._room.level, must_run)),
            lambda: f"{must_run} to run, and no {self._excess()}: {self._room.app.status()}",
            40,
        )
        time.sleep(WATCH_S)
        wait_for(lambda: not self._excess(), lambda: f"an end to {self._excess()}")
        now_s = time.monotonic()
        # Only now is it certain that the wish before this one is out of force.
        self._recent[-2:] = [(now_s, *rest) for _, *rest in self._recent[-2:]]
        self._recent = [each for each in self._recent if each[0] > now_s - IN_FLIGHT_S]
        return any(map(self._room.level, MOTORS))

    def look(self):
        """Brings the room's levels up to date, and judges each write on the way."""
        self._excess()

    def check_a_whole_stroke(self):
        """The intensity is eased in, so it bounds a stroke only in the end."""
        ends, since_s = self._wishes.stroke(self._wishes.intensity / 100), time.perf_counter()

        def has_settled():
            from_s = time.perf_counter() - _WHOLE_STROKE_S
            moves = self._room.board.sent_to("L0", from_s)
            return from_s > since_s and all(_is_inside(move.value / BOARD_STEPS, [ends]) for move in moves)

        if self._wishes.stroker_may_move and self._wishes.intensity < 100:
            wait_for(has_settled, f"a whole stroke within {ends}")

    def excuse_everything(self):
        self._recent.append((time.monotonic(), dict.fromkeys(MOTORS, Allowance(*[1] * 6)), (0, 1), True))

    def _present(self):
        wishes = self._wishes
        allowances = {motor: wishes.allowance(motor) for motor in MOTORS}
        return time.monotonic(), allowances, wishes.stroke(), wishes.stroker_may_move

    def _excess(self):
        """Fails on a write that no recent wish allows. Returns what is still beyond the present one."""
        writes, moves = self._room.read_wire()
        _, allowances, travels, may_move = zip(*self._recent, strict=True)
        for motor, level in writes:
            widest = Allowance(*map(max, zip(*(each[motor] for each in allowances), strict=True)))
            assert level <= _rounded_up(motor, widest.ceiling), f"{motor} was sent {level:.2f}; {widest}"
        for axis, target in moves:
            assert axis[0] != "A", f"{axis}, which no profile drives, was sent {target:.2f}"
            assert any(may_move), f"{axis} was moved while the stroker had to be still"
            self._moved_s = time.monotonic()
            if axis == "L0":
                assert _is_inside(target, travels), f"L0 was sent to {target:.2f}, outside {travels[-1]}"
                self._target = target
        excess = [
            f"{motor} at {self._room.level(motor):.2f}; {allowance}"
            for motor, allowance in allowances[-1].items()
            if self._room.level(motor) > _rounded_up(motor, allowance.ceiling)
        ]
        is_moving = time.monotonic() < self._moved_s + _MOVING_S
        if is_moving and not (may_move[-1] and _is_inside(self._target, travels[-1:])):
            excess.append(f"the stroker moving to {self._target:.2f}")
        return excess
