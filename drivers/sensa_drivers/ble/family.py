"""What a family of devices is made of: models as data, and a pure encoder."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import NamedTuple, Protocol

from sensa_drivers.ble.models import Model, models_of
from sensa_drivers.features import Feature, Kind, Timing, features_for
from sensa_drivers.link import Move, Write
from sensa_drivers.options import Options

# Faster writes pile up in the system, and a stop would wait behind them.
USUAL_TIMING = Timing(gap_s=0.075, early_s=0.075)
SMALLEST_WRITE_BYTES = 20


def uuid16(short: str) -> str:
    return f"0000{short}-0000-1000-8000-00805f9b34fb"


BATTERY_LEVEL = uuid16("2a19")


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


def short_gatt(*short_uuids: str) -> Gatt:
    return Gatt(*(short and uuid16(short) for short in short_uuids))


class Packet(NamedTuple):
    data: bytes
    # None: as its family usually writes.
    with_response: bool | None = None
    to: str = "tx"


class Setup(NamedTuple):
    model: Model
    options: Options
    max_write_bytes: int = SMALLEST_WRITE_BYTES
    # An earlier connection may have left any level on.
    owes_stop: bool = False
    # The UUIDs of all that the device has, in any service.
    characteristics: Collection[str] = ()


class Encoder:
    """Turns steps into packets, for one connection. Most override only `levels` or `move`."""

    def __init__(self, setup: Setup) -> None:
        self.features: tuple[Feature, ...] = features_for(setup.model.roles)
        self.max_write_bytes = setup.max_write_bytes

    def levels(self, steps: Sequence[int], changed: Sequence[int]) -> list[Packet]:
        """`steps` holds every level, in order; `changed` holds the indexes that are to be written."""
        return []

    def move(self, move: Move) -> list[Packet]:
        return []

    def ask_battery(self) -> list[Packet]:
        return []

    def keep_alive(self, *, is_stopped: bool) -> list[Packet]:
        """For a stroker that hangs up when it is idle. It must ask for no new movement."""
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


def by_model(
    encode: Callable[[Model, Sequence[int], Sequence[int]], list[bytes]],
) -> Callable[[Setup], Encoder]:
    """Like `stateless`, for a function that takes the model first."""
    return lambda setup: _Stateless(partial(encode, setup.model), setup)


def per_feature(*encoders: Callable[[int], Sequence[int]]) -> Callable[[Setup], Encoder]:
    """For a family in which each feature has a packet of its own, made from its step alone."""
    return stateless(lambda steps, changed: [bytes(encoders[index](steps[index])) for index in changed])


def on(step: int) -> int:
    return int(step > 0)


class Wire(Protocol):
    """How a family questions a device that has just been connected."""

    def ask(self, packet: Packet, is_answered: Callable[[bytes], object], timeout_s: float) -> bytes:
        """Write, then gather notifications until they make an answer or the time is up."""

    def read(self, characteristic: str) -> bytes:
        """Empty if the device lacks it."""

    def send_unsubscribed(self, packet: Packet) -> None:
        """Write with notifications switched off, and forget the last of them."""

    @property
    def last_notification(self) -> bytes: ...


class Lock:
    """What keeps a device from obeying once it is connected. One lasts through all of its connections."""

    def try_to_open(self, wire: Wire) -> bool:
        """Take the next step, without waiting for the device's answer. Nothing written may move it."""
        return True


@dataclass(frozen=True, kw_only=True)
class Family:
    """Families that tell their models apart by more than the advertised name subclass this."""

    # Saved with each device, so it never changes.
    name: str
    gatt: Gatt
    # Where some of its models have their characteristics instead.
    other_gatt: Gatt | None = None
    encoder: Callable[[Setup], Encoder]
    with_response: bool = False
    timing: Timing = USUAL_TIMING
    # Written once after connecting.
    handshake: tuple[Packet, ...] = ()
    # Must be given if the handshake moves or buzzes the device. It then waits while latched.
    warning: str = ""
    # What the user must do before it obeys, such as pressing its button.
    advice: str = ""
    lock: Callable[[], Lock] = Lock
    standard_battery: bool = False
    # Whether a device that shocks takes the same packets, so that its name must be heard first.
    has_forbidden_kin: bool = False

    @cached_property
    def models(self) -> Mapping[str, Model]:
        """By key. Here a key is the advertised name, and a final * stands for any ending."""
        return models_of(self.name)

    def recognise(self, advertisement: Advertisement) -> str | None:
        """Its model's key; empty if only connecting can tell; None if it is not of this family."""
        name = advertisement.name
        if name in self.models:
            return name
        return next((key for key in self.models if key[-1] == "*" and name.startswith(key[:-1])), None)

    def recognised_since(self, advertisement: Advertisement) -> int:
        """For a family that has learnt other ways to know its devices: the edition that this one needs."""
        return 1

    def model(self, key: str) -> Model | None:
        return self.models.get(key)

    def guess_name(self, advertisement: Advertisement) -> str:
        """What to call a device whose key is not known yet."""
        return self.name.capitalize()

    def timing_of(self, key: str) -> Timing:
        return self.timing

    def layouts(self, services: Collection[str]) -> list[Gatt]:
        """Where its characteristics may be, likeliest first, on a device with these services."""
        return [self.gatt, self.other_gatt] if self.other_gatt else [self.gatt]

    def identify(self, wire: Wire, key: str, advertisement: Advertisement) -> str:
        """Settle the key by asking the device. Nothing written here may move it."""
        return key

    def battery_byte(self, key: str) -> tuple[str, int] | None:
        """The characteristic to read, and the percentage's place in it."""
        return (BATTERY_LEVEL, 0) if self.standard_battery else None

    def stop_on_link_loss(self, wire: Wire, wanted: bool | None) -> bool | None:
        """Store the device's own option, if one is wanted, and read it back. None if it has none."""
        return None

    def battery_in(self, notification: bytes) -> int | None:
        return None
