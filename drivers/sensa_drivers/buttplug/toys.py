"""What a server says about its devices, as features, and the values that they are sent. Pure."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from sensa_drivers.features import Description, Timing, features_for, plain_text

DEFAULT_GAP_S = 0.075
# Server 10 reports this for every device, whatever its pace, and itself keeps only the newest value.
SERVER_10_GAP_MS = 100
SERVER_10_GAP_S = 0.05
# The server makes a Solace Pro's moves in steps of this length, the first from where it guesses it to be.
STEPPED_MOVE_MS = 100
SHORTEST_GAP_S = 0.02
LONGEST_GAP_S = 1.0
# The server drops a repeated level, but it makes good one that it lost.
REFRESH_S = 1.0
MAX_FEATURES = 32
MAX_STEPS = 10_000
# Fractions are sent with six decimals: the server reads longer ones inexactly.
MILLION = 1_000_000

Count = Annotated[int, Meta(ge=0, le=2**32)]
Command = Literal["scalar", "rotate", "linear"]

# Position scalars and types that are not known are left alone.
_SCALAR_ROLES = {
    "Vibrate": "vibrate",
    "Rotate": "rotate",
    "Oscillate": "thrust",
    "Constrict": "constrict",
    "Inflate": "inflate",
}


class Attributes(Struct, frozen=True, rename="pascal"):
    step_count: Count = 0
    actuator_type: str = ""
    sensor_type: str = ""

    @property
    def steps(self) -> int:
        return min(self.step_count, MAX_STEPS)


class Messages(Struct, frozen=True, rename="pascal"):
    scalar_cmd: tuple[Attributes, ...] = ()
    rotate_cmd: tuple[Attributes, ...] = ()
    linear_cmd: tuple[Attributes, ...] = ()
    sensor_read_cmd: tuple[Attributes, ...] = ()


class Record(Struct, frozen=True, rename="pascal"):
    device_index: Count
    device_name: str
    device_messages: Messages = field(default_factory=Messages)
    device_display_name: str | None = None
    device_message_timing_gap: Count | None = None


@dataclass(frozen=True, slots=True)
class Output:
    command: Command
    index: int
    actuator_type: str
    steps: int

    def level(self, step: int) -> float:
        """The server rounds levels up, so the fraction must not lie a hair above its step."""
        millionths = step * MILLION // self.steps
        millionths -= millionths / MILLION * self.steps > step
        return min(1.0, max(0.0, millionths / MILLION))

    def position(self, step: int) -> float:
        """Positions it rounds down."""
        millionths = -(-step * MILLION // self.steps)
        millionths += millionths / MILLION * self.steps < step
        return min(1.0, max(0.0, millionths / MILLION))


@dataclass(frozen=True, slots=True, eq=False)
class Toy:
    """One stay of a device on the server. Its index means nothing once it has left."""

    # Its name, numbered if several share it. Settings belong to this, never to an index.
    identity: str
    record: Record
    description: Description
    outputs: Mapping[str, Output]
    battery_sensor: int | None

    def duration_ms(self, planned_ms: int) -> int:
        """A stepped move is kept to one step: a longer one would first dash to the server's guess."""
        return planned_ms if self.description.timing.timed_moves else min(planned_ms, STEPPED_MOVE_MS)


def make_toy(record: Record, taken: Iterable[str]) -> Toy:
    messages = record.device_messages
    found: list[tuple[str, Output]] = []
    for index, scalar in enumerate(messages.scalar_cmd):
        # Newer servers list one rotating motor under both commands.
        listed_twice = scalar.actuator_type == "Rotate" and messages.rotate_cmd
        if (role := _SCALAR_ROLES.get(scalar.actuator_type)) and not listed_twice:
            found.append((role, Output("scalar", index, scalar.actuator_type, scalar.steps)))
    found += [("rotate", Output("rotate", i, "", a.steps)) for i, a in enumerate(messages.rotate_cmd)]
    is_server_10 = record.device_message_timing_gap == SERVER_10_GAP_MS
    # It sends every move to the first axis, which would get another's range and speed.
    axes = messages.linear_cmd[:1] if is_server_10 else messages.linear_cmd
    found += [("stroke", Output("linear", i, "", a.steps)) for i, a in enumerate(axes)]
    found = [(role, output) for role, output in found if output.steps][:MAX_FEATURES]
    features = features_for([(role, output.steps) for role, output in found])
    gap_s = (
        SERVER_10_GAP_S if is_server_10 else (record.device_message_timing_gap or 0) / 1000 or DEFAULT_GAP_S
    )
    timing = Timing(gap_s=min(max(gap_s, SHORTEST_GAP_S), LONGEST_GAP_S), refresh_s=REFRESH_S)
    if axes and record.device_name == "Lovense Solace Pro":
        timing = Timing(
            gap_s=max(timing.gap_s, STEPPED_MOVE_MS / 1000), refresh_s=REFRESH_S, timed_moves=False
        )
    sensors = [sensor.sensor_type for sensor in messages.sensor_read_cmd]
    model = plain_text(record.device_name) or "Device"
    return Toy(
        _unused(plain_text(record.device_display_name or "") or model, taken),
        record,
        Description(model, features, timing),
        {feature.name: output for feature, (_, output) in zip(features, found, strict=True)},
        sensors.index("Battery") if "Battery" in sensors else None,
    )


def _unused(name: str, taken: Iterable[str]) -> str:
    used = set(taken)
    candidates = (name if number == 1 else f"{name} ({number})" for number in range(1, len(used) + 2))
    return next(candidate for candidate in candidates if candidate not in used)
