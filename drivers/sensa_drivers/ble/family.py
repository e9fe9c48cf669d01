"""What a family of devices is made of: models as data, and a pure encoder."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple, Protocol

from sensa_drivers.features import Feature, Kind, Timing, features_for
from sensa_drivers.link import Move, Write
from sensa_drivers.options import Options

# Faster writes pile up in the system, and a stop would wait behind them.
USUAL_TIMING = Timing(gap_s=0.075, early_s=0.075)
SMALLEST_WRITE_BYTES = 20


def uuid16(short: str) -> str:
    return f"0000{short}-0000-1000-8000-00805f9b34fb"


@dataclass(frozen=True, slots=True)
class Advertisement:
    name: str = ""
    services: Collection[str] = ()
    manufacturer_data: Mapping[int, bytes] = field(default_factory=dict)


class Gatt(NamedTuple):
    """A service and its characteristics: we write to `tx` and `command`, and `rx` notifies us."""

    service: str
    tx: str
    rx: str = ""
    command: str = ""


class Packet(NamedTuple):
    data: bytes
    # None: as its family usually writes.
    with_response: bool | None = None
    to: str = "tx"


@dataclass(frozen=True, slots=True)
class Model:
    name: str
    # The (role, steps) pairs that `features_for` takes.
    roles: tuple[tuple[str, int], ...]
    # For a family whose models word their commands differently.
    commands: tuple[str, ...] = ()


def vibrators(brand: str, motors: int, steps: int, *names: str) -> dict[str, Model]:
    """Models that advertise their own names."""
    roles = (("vibrate", steps),) * motors
    return {name: Model(f"{brand} {name.rstrip('*')}", roles) for name in names}


class Setup(NamedTuple):
    model: Model
    options: Options
    max_write_bytes: int = SMALLEST_WRITE_BYTES
    # An earlier connection may have left any level on.
    owes_stop: bool = False


class Encoder:
    """Turns steps into packets, for one connection. Most override only `levels` or `move`."""

    def __init__(self, setup: Setup) -> None:
        self.features: tuple[Feature, ...] = features_for(setup.model.roles)

    def levels(self, steps: Sequence[int], changed: Sequence[int]) -> list[Packet]:
        """`steps` holds every level, in order; `changed` holds the indexes that are to be written."""
        return []

    def move(self, move: Move) -> list[Packet]:
        return []

    def ask_battery(self) -> list[Packet]:
        return []

    def write(self, write: Write) -> list[Packet]:
        names = self._level_names()
        changed = [index for index, name in enumerate(names) if name in write.levels]
        packets = self.levels([write.all_levels[name] for name in names], changed) if changed else []
        return packets + [packet for move in write.moves.values() for packet in self.move(move)]

    def stop(self) -> list[Packet]:
        count = len(self._level_names())
        return self.levels([0] * count, range(count)) if count else []

    def _level_names(self) -> list[str]:
        return [feature.name for feature in self.features if feature.kind is Kind.LEVEL]


EncodeLevels = Callable[[Sequence[int], Sequence[int]], list[bytes]]


class _Stateless(Encoder):
    def __init__(self, encode: EncodeLevels, setup: Setup) -> None:
        super().__init__(setup)
        self._encode = encode

    def levels(self, steps: Sequence[int], changed: Sequence[int]) -> list[Packet]:
        return [Packet(data) for data in self._encode(steps, changed)]


def stateless(encode: EncodeLevels) -> Callable[[Setup], Encoder]:
    """The encoder of a family that needs only one function, shaped like `Encoder.levels`."""
    return partial(_Stateless, encode)


class Wire(Protocol):
    """How a family questions a device that has just been connected."""

    def ask(self, packet: Packet, is_answered: Callable[[bytes], object], timeout_s: float) -> bytes:
        """Write, then gather notifications until they make an answer or the time is up."""

    def read(self, characteristic: str) -> bytes:
        """Empty if the device lacks it."""


@dataclass(frozen=True, kw_only=True)
class Family:
    """Families that tell their models apart by more than the advertised name subclass this."""

    # Saved with each device, so it never changes.
    name: str
    gatt: Gatt
    # By key. Here a key is the advertised name, and a final * stands for any ending.
    models: Mapping[str, Model]
    encoder: Callable[[Setup], Encoder]
    with_response: bool = False
    timing: Timing = USUAL_TIMING
    # Written once after connecting.
    handshake: tuple[Packet, ...] = ()
    # Must be given if the handshake moves or buzzes the device. It then waits while latched.
    warning: str = ""
    standard_battery: bool = False

    def recognise(self, advertisement: Advertisement) -> str | None:
        """Its model's key; empty if only connecting can tell; None if it is not of this family."""
        name = advertisement.name
        for key in self.models:
            if name.startswith(key[:-1]) if key.endswith("*") else name == key:
                return key
        return None

    def model(self, key: str) -> Model | None:
        return self.models.get(key)

    def guess_name(self, advertisement: Advertisement) -> str:
        """What to call a device whose key is not known yet."""
        return self.name.capitalize()

    def timing_of(self, key: str) -> Timing:
        return self.timing

    def layouts(self, services: Collection[str]) -> list[Gatt]:
        """Where its characteristics may be, likeliest first, on a device with these services."""
        return [self.gatt]

    def identify(self, wire: Wire, key: str, advertisement: Advertisement) -> str:
        """Settle the key by asking the device. Nothing written here may move it."""
        return key

    def battery_in(self, notification: bytes) -> int | None:
        return None
