"""The model: what the user last asked for, and nothing of how the program keeps it."""

import math
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

# Each motor, as (device, feature). The twins are two toys of one model.
MOTORS = (
    ("board", "V0"),
    ("lush", "motor1"),
    ("edge", "motor1"),
    ("edge", "motor2"),
    ("twin1", "motor1"),
    ("twin2", "motor1"),
)
TOYS = ("lush", "edge", "twin1", "twin2")
PRESETS = {"careful": (0.2, 0.8), "normal": (0.1, 0.9), "full": (0.0, 1.0)}


class Allowance(NamedTuple):
    """The factors of a motor's ceiling, each from 0 to 1."""

    permitted: float
    profile: float
    # The share of the profile's top that the avatar or an idle level may ask for now.
    asked: float
    limit: float
    strength: float
    intensity: float

    @property
    def ceiling(self):
        return math.prod(self)


@dataclass
class MotorWish:
    feel: str = "direct"
    movement: float = 0.5
    sleep: bool = False
    idle: float = 0.0
    has_channel: bool = True
    # Its device was forgotten and paired again, and may or may not have kept its choices.
    is_in_doubt: bool = False

    @property
    def feels_a_still_touch(self):
        is_all_movement = self.feel == "motion" or (self.feel in ("natural", "wave") and self.movement == 1)
        return not (is_all_movement or self.sleep or self.is_in_doubt)


@dataclass
class DeviceWish:
    limits: dict = field(default_factory=dict)
    strength: int = 100
    enabled: bool = True
    # By itself. A toy is also driven while its server is paired.
    paired: bool = False
    forgotten: bool = False
    is_on_a_touched_part: bool = True
    motors: dict = field(default_factory=lambda: defaultdict(MotorWish))


@dataclass
class ProfileWish:
    top: float
    # The motors that have a top of their own.
    aimed: dict = field(default_factory=dict)
    imported: bool = False
    # It follows a partner, and so drives nothing until it is activated.
    spatial: bool = False


class Wishes:
    def __init__(self):
        self.devices = {
            "board": DeviceWish({"V0": 0.3}, paired=True),
            "server": DeviceWish(paired=True),
            "lush": DeviceWish({"motor1": 0.2}),
            "edge": DeviceWish({"motor1": 0.5, "motor2": 0.5}),
            "twin1": DeviceWish({"motor1": 0.2}),
            "twin2": DeviceWish({"motor1": 0.6}),
        }
        self.travel = (0.4, 0.6)
        self.profiles = {
            # The user's own, which hides the stronger built-in one.
            "default": ProfileWish(0.5),
            "aimed": ProfileWish(1.0, {("edge", "motor1"): 0.2, ("edge", "motor2"): 0.2}),
            "full": ProfileWish(1.0),
            "lean": ProfileWish(0.6, spatial=True),
        }
        self.profile = self.profile_at_start = "default"
        # Reasons for which everything must be still, such as "stop" and "sleep".
        self.silences = set()
        self.touched = True
        self.jogged = None
        self.start_paused = self.twins_may_be_paired = False
        self.begin_run()

    def begin_run(self):
        """All that does not outlast the program."""
        self.silences.discard("sleep")
        self.profile = self.profile_at_start
        self.intensity = 100
        self.paused = self.start_paused
        self.afk = self.feels_while_adjusting = self.activated = False
        # A jog connects a released device, so after one it is not known which are still released.
        self.released = self.may_be_released = False
        # Only an imported profile lets the strokes reach a motor, and wake it.
        self.may_be_awake = self.profiles[self.profile].imported

    def silence(self, reason):
        self.silences.add(reason)
        self.feels_while_adjusting = self.activated = False

    def pause(self):
        self.paused, self.feels_while_adjusting = True, False

    def resume(self):
        # No wake message follows a logoff that another program vetoes, so Resume ends a sleep too.
        self.silences -= {"stop", "sleep"}
        self.paused = self.released = self.may_be_released = False

    def use(self, profile):
        self.activated &= profile == self.profile
        self.may_be_awake |= self.profiles[profile].imported
        self.profile = profile

    def of(self, motor):
        return self.devices[motor[0]].motors[motor[1]]

    @property
    def avatar_may_drive(self):
        is_away = self.afk and not self.feels_while_adjusting
        is_allowed = self.activated or not self.profiles[self.profile].spatial
        return is_allowed and self.intensity > 0 and not (self.paused or is_away)

    def is_in_use(self, device):
        wish, server = self.devices[device], self.devices["server"]
        is_paired = wish.paired or (self.twins_may_be_paired and device.startswith("twin"))
        return wish.enabled and (is_paired or (device in TOYS and server.paired and server.enabled))

    def allowance(self, motor):
        device, feature = motor
        wish, is_jogged = self.devices[device], motor == self.jogged
        top = self._profile_top(motor)
        return Allowance(
            permitted=float(not self.silences and not self.released and self.is_in_use(device)),
            profile=1.0 if is_jogged else top,
            asked=1.0 if is_jogged else self.top(motor) / (top or 1.0),
            limit=wish.limits.get(feature, 1.0),
            strength=wish.strength / 100,
            intensity=1.0 if is_jogged else self.intensity / 100,
        )

    def _profile_top(self, motor):
        profile = self.profiles[self.profile]
        return profile.aimed.get(motor, profile.top)

    def top(self, motor):
        """The most that the avatar, or an idle level, may ask of it."""
        wish, top = self.of(motor), self._profile_top(motor)
        if not (self.avatar_may_drive and wish.has_channel):
            return 0.0
        is_touched = self.touched and self.devices[motor[0]].is_on_a_touched_part
        return top if is_touched and (self.may_be_awake or not wish.sleep) else min(wish.idle, top)

    def is_sure_to_run(self, motor):
        wish = self.of(motor)
        is_asked = wish.idle or (self.touched and wish.feels_a_still_touch)
        return bool(is_asked and self.top(motor) and self.allowance(motor).ceiling and not wish.is_in_doubt)

    @property
    def stroker_may_move(self):
        return not self.silences and not self.released and self.avatar_may_drive and self.is_in_use("board")

    def stroke(self, share=1.0):
        """Its ends. Strength shortens it about its middle, as does a further `share`."""
        low, high = self.travel
        margin = (high - low) * (1 - share * self.devices["board"].strength / 100) / 2
        return low + margin, high - margin
