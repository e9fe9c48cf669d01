"""The model: what the user last asked for, and nothing of how the program keeps it."""

import math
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
DEFAULT_TRAVEL = (0.2, 0.8)


class Allowance(NamedTuple):
    """The factors of a motor's ceiling, each from 0 to 1."""

    permitted: float
    profile: float
    limit: float
    strength: float

    @property
    def ceiling(self):
        return math.prod(self)


@dataclass
class DeviceWish:
    limits: dict = field(default_factory=dict)
    strength: int = 100
    enabled: bool = True
    # By itself. A toy is also driven while its server is paired.
    paired: bool = False
    forgotten: bool = False
    is_on_a_touched_part: bool = True


@dataclass
class ProfileWish:
    top: float
    # The motors that have a top of their own.
    aimed: dict = field(default_factory=dict)
    imported: bool = False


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
        }
        self.profile = self.profile_at_start = "default"
        # Reasons for which everything must be still, such as "stop" and "sleep".
        self.silences = set()
        self.touched = True
        self.jogged = None

    def is_in_use(self, device):
        wish, server = self.devices[device], self.devices["server"]
        return wish.enabled and (wish.paired or (device in TOYS and server.paired and server.enabled))

    def allowance(self, motor):
        device, feature = motor
        wish, profile = self.devices[device], self.profiles[self.profile]
        top = profile.aimed.get(motor, profile.top) if self.touched and wish.is_on_a_touched_part else 0.0
        return Allowance(
            permitted=float(not self.silences and self.is_in_use(device)),
            profile=1.0 if motor == self.jogged else top,
            limit=wish.limits.get(feature, 1.0),
            strength=wish.strength / 100,
        )

    @property
    def stroker_may_move(self):
        return not self.silences and self.is_in_use("board")
