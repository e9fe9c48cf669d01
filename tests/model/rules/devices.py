"""Pairing, naming, limiting and jogging."""

from hypothesis import strategies as st

from tests.model.base import Base, action
from tests.model.wishes import MOTORS, PRESETS, TOYS, DeviceWish, MotorWish

# No command names a twin, since nobody could say which of the two it meant.
DEVICES = st.sampled_from(["lush", "edge", "board", "server"])
NAMED_MOTORS = st.sampled_from([motor for motor in MOTORS if not motor[0].startswith("twin")])
LIMITS = st.sampled_from([0.1, 0.2, 0.3, 0.6])
JOG_STEPS = 3


class Devices(Base):
    _renames = _jog_steps_left = 0

    @action(device=DEVICES)
    def pair(self, device):
        if not self.ask_of(device, "pair_device", spec=self.room.specs[device]):
            return
        wishes = self.wishes
        if wishes.devices[device].forgotten:
            self._start_afresh(device)
        wishes.devices[device].paired = wishes.devices[device].enabled = True

    def _start_afresh(self, device):
        """Forgetting and then pairing is a deliberate way back to the defaults."""
        wishes = self.wishes
        wishes.devices[device] = _afresh(wishes.devices[device])
        if device == "board":
            wishes.travel = PRESETS["careful"]
        for toy in TOYS if device == "server" else ():
            if not wishes.devices[toy].paired:
                wishes.devices[toy] = _afresh(wishes.devices[toy], forgotten=True)
                for profile in wishes.profiles.values():
                    profile.aimed = {motor: top for motor, top in profile.aimed.items() if motor[0] != toy}
                    profile.top = 1.0 if profile.imported else profile.top

    @action(device=DEVICES)
    def forget(self, device):
        if self.ask_of(device, "forget_device"):
            self.wishes.devices[device].paired = False
            self.wishes.devices[device].forgotten = True
            for toy in TOYS if device == "server" else ():
                self.wishes.devices[toy].forgotten |= not self.wishes.devices[toy].paired

    @action(device=DEVICES)
    def rename(self, device):
        self._renames += 1
        if self.ask_of(device, "rename_device", new_name=(name := f"{device}-{self._renames}")):
            self.room.names[device] = name

    @action(device=DEVICES, enabled=st.booleans())
    def enable(self, device, enabled):
        if self.ask_of(device, "configure_device", enabled=enabled):
            self.wishes.devices[device].enabled = enabled

    @action(device=DEVICES, percent=st.sampled_from([25, 50, 100]))
    def set_strength(self, device, percent):
        if self.ask_of(device, "configure_device", strength=percent):
            self.wishes.devices[device].strength = percent

    @action(motor=NAMED_MOTORS, limit=LIMITS)
    def limit(self, motor, limit):
        device, feature = motor
        if self.ask_of(device, "limit_device", feature=feature, range=[0, limit]):
            self.wishes.devices[device].limits[feature] = limit

    @action(motor=NAMED_MOTORS, limit=LIMITS)
    def slide_most_power(self, motor, limit):
        device, feature = motor
        if self.ask_of(device, "move_range_end", feature=feature, end="high", value=limit):
            self.wishes.devices[device].limits[feature] = limit

    @action(travel=st.sampled_from([(0.45, 0.55), (0.3, 0.6), (0.4, 0.7)]))
    def limit_travel(self, travel):
        if self.ask_of("board", "limit_device", feature="L0", range=travel):
            self.wishes.travel = travel

    @action(preset=st.sampled_from(list(PRESETS)))
    def choose_preset(self, preset):
        if self.ask_of("board", "limit_device", preset=preset):
            self.wishes.travel = PRESETS[preset]

    @action()
    def release(self):
        assert self.room.ask("release_devices")
        self.wishes.released, self.wishes.may_be_released = self.room.jog is None, True

    @action(motor=NAMED_MOTORS)
    def jog(self, motor):
        """The slider stays held at the top through the next few actions."""
        self.room.jog = {"name": self.room.names[motor[0]], "feature": motor[1], "value": 1.0}
        self.wishes.jogged, self._jog_steps_left = motor, JOG_STEPS
        self.wishes.released = False

    def after_step(self):
        super().after_step()
        self._jog_steps_left -= 1
        if self._jog_steps_left < 0:
            self.room.jog = self.wishes.jogged = None

    def put_right(self):
        super().put_right()
        self.pair("board")
        self.pair("server")


def _afresh(old, **fields):
    new = DeviceWish(**fields)
    for feature, wish in old.motors.items():
        if wish != MotorWish():
            new.motors[feature] = MotorWish(idle=wish.idle, is_in_doubt=True)
    return new
