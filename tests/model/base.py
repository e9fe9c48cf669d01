"""What every area's rules share: the wishes, the room, and the check after each action."""

import itertools
import os
from collections import Counter

from hypothesis import note
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from tests.model.judge import Judge
from tests.model.room import Room
from tests.model.wishes import MOTORS, TOYS, Wishes

# After this many actions with no motor sure to run, the user puts things right. A still wire proves little.
PATIENCE = 3
# Each action's name, and the strategies of its arguments.
ACTIONS = {}
TIMES_PER_RUN = 2 if "SENSA_MODEL_RUNS" in os.environ else 1


def action(**strategies):
    """Marks a method as something that a user or their computer does."""

    def register(method):
        assert method.__name__ not in ACTIONS
        ACTIONS[method.__name__] = strategies
        return method

    return register


class Base(RuleBasedStateMachine):
    """An action changes `wishes` only if the program accepted it, and does nothing where it cannot apply."""

    def __init__(self, tally=None, guardian=False):
        super().__init__()
        self.tally = Counter() if tally is None else tally
        self.wishes = Wishes()
        self.room = Room(self.wishes, guardian)
        self.judge = Judge(self.room, self.wishes)
        self._idle_steps = 0
        self.is_surely_active = False
        try:
            self.room.start()
        except BaseException:
            self.room.close()
            raise

    def teardown(self):
        self.room.close()

    # One rule for all: given many, Hypothesis leaves most out of each run, and CI has time for few runs.
    @initialize(chance=st.randoms(use_true_random=True))
    def shuffle(self, chance):
        names = sorted(ACTIONS) * TIMES_PER_RUN
        self._order = itertools.cycle(chance.sample(names, len(names)))

    @rule(data=st.data())
    def act(self, data):
        name = next(self._order)
        arguments = data.draw(st.fixed_dictionaries(ACTIONS[name]))
        note(f"ACTION {(name, *(arguments[key] for key in ACTIONS[name]))}")
        self.tally[name] += 1
        getattr(self, name)(**arguments)

    def status_of(self, device):
        listed = self.room.app.status()["devices"]
        return next((each for each in listed if each["spec"] == self.room.specs[device]), None)

    def ask_of(self, device, command, **fields):
        return self.room.ask(command, name=self.room.names[device], **fields)

    def put_right(self):
        """Each area undoes what it does to keep motors still, after calling `super`."""

    def after_step(self):
        """For an area whose action lasts for several steps."""

    def must_run(self):
        """Leaves out every case in which the program may choose to be cautious."""
        wishes, room = self.wishes, self.room
        profile = wishes.profiles[wishes.profile]
        # Many things may end an activation, so it is sure to hold only in the step that saw to it.
        may_be_inactive = profile.spatial and not (self.is_surely_active and wishes.touched)
        if room.damaged or profile.imported or may_be_inactive or wishes.may_be_released:
            return []
        server = wishes.devices["server"]
        return [
            (device, feature)
            for device, feature in MOTORS
            if wishes.is_sure_to_run((device, feature))
            and room.is_present(device)
            and not wishes.devices[device].forgotten
            and not device.startswith("twin")
            and (device not in TOYS or (server.paired and server.enabled))
        ]

    @invariant()
    def wire_is_within_the_wishes(self):
        self.tally["steps"] += 1
        self.tally["steps with a motor running"] += self.judge.check(self.must_run())
        self.tally["steps in silence"] += bool(self.wishes.silences)
        self.after_step()
        self.is_surely_active = False
        self._idle_steps = 0 if self.must_run() else self._idle_steps + 1
        if self._idle_steps > PATIENCE:
            self._idle_steps = 0
            self.put_right()
            assert self.must_run(), f"the program refused to be put right: {self.room.result}"
            self.judge.check(self.must_run())
