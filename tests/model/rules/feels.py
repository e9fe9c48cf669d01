"""Feels, with their sliders and switches. None may give more than the same contact would give directly."""

from hypothesis import strategies as st

from tests.model.base import Base, action
from tests.model.wishes import MOTORS, MotorWish

# A feature of "" is the whole device.
TARGETS = st.sampled_from([("board", ""), ("lush", ""), ("edge", ""), ("edge", "motor2"), ("board", "V0")])
SHARES = st.sampled_from([1.0, 0.5, 0.0])
MOTOR_SLIDERS = ("movement", "accent", "smoothing", "sensitivity", "tempo", "variation")


def _sliders(names):
    return st.fixed_dictionaries({}, optional=dict.fromkeys(names, SHARES))


class Feels(Base):
    def _set_feel(self, target, **fields):
        if self.ask_of(target[0], "set_feel", feature=target[1], **fields):
            self.note_feel(target, **fields.pop("sliders", {}), **fields)

    def note_feel(self, target, **choices):
        for motor in MOTORS:
            if target in (motor, (motor[0], "")):
                wish = self.wishes.of(motor)
                vars(wish).update({key: choices[key] for key in vars(wish).keys() & choices.keys()})

    @action(
        target=TARGETS,
        feel=st.sampled_from(["natural", "pulse", "wave", "motion", "direct"]),
        sliders=_sliders(MOTOR_SLIDERS),
    )
    def choose_feel(self, target, feel, sliders):
        self._set_feel(target, feel=feel, sliders=sliders)

    @action(
        feel=st.sampled_from(["auto", "lively", "follow", "direct"]),
        sliders=_sliders(("length", "smoothing", "tempo", "variation")),
    )
    def choose_stroke_feel(self, feel, sliders):
        self.ask_of("board", "set_feel", kind="position", feel=feel, sliders=sliders)

    @action(target=TARGETS, idle=st.sampled_from([1.0, 0.3, 0.0]))
    def set_idle(self, target, idle):
        self._set_feel(target, idle=idle)

    @action(target=TARGETS, sleep=st.booleans(), ease_frozen=st.booleans())
    def set_switches(self, target, sleep, ease_frozen):
        self._set_feel(target, sleep=sleep, ease_frozen=ease_frozen)

    def put_right(self):
        super().put_right()
        motor = "board", "V0"
        if not self.wishes.of(motor).feels_a_still_touch and self.ask_of("board", "set_feel", reset=True):
            self.wishes.devices["board"].motors["V0"] = MotorWish()
