"""TCode firmware. It cannot answer over Bluetooth, so the user names its axes."""

from collections.abc import Mapping
from functools import cached_property

from sensa_drivers.ble.family import Advertisement, Encoder, Family, Gatt, Packet, Setup
from sensa_drivers.ble.models import Model
from sensa_drivers.features import Kind, Timing
from sensa_drivers.link import Write
from sensa_drivers.tcode import protocol

KEY = "tcode"
GAP_S = 0.04
MAX_LINE_BYTES = 250


class TCodeEncoder(Encoder):
    def __init__(self, setup: Setup) -> None:
        axes = protocol.parse_axis_names(setup.options["axes"]) if "axes" in setup.options else ()
        self.features = tuple(map(protocol.axis_feature, axes)) or protocol.usual_features()
        self.max_write_bytes = setup.max_write_bytes
        # Zeroing suction would move the valve, so it is zeroed only once it has been used.
        self._zeroed_axes = dict.fromkeys(f.name for f in self.features if f.name[0] == "V" or f.name == "A2")
        if setup.owes_stop:
            self._zeroed_axes |= dict.fromkeys(f.name for f in self.features if f.kind is Kind.LEVEL)

    @property
    def _max_bytes(self) -> int:
        return min(MAX_LINE_BYTES, self.max_write_bytes)

    def write(self, write: Write) -> list[Packet]:
        self._zeroed_axes.update(dict.fromkeys(write.levels))
        return [Packet(line) for line in protocol.encode_write(write, self._max_bytes)]

    def stop(self) -> list[Packet]:
        return [Packet(line) for line in protocol.encode_stop(self._zeroed_axes, self._max_bytes)]


class TCode(Family):
    @cached_property
    def models(self) -> Mapping[str, Model]:
        return {KEY: Model("TCode", (), self.name, (KEY,), since=1)}

    def recognise(self, advertisement: Advertisement) -> str | None:
        is_tcode = self.gatt.service in advertisement.services or advertisement.name == "TCODE-ESP32"
        return KEY if is_tcode else None


FAMILIES = (
    TCode(
        name="tcode",
        gatt=Gatt("ff1b451d-3070-4276-9c81-5dc5ea1043bc", tx="c5f1543e-338d-47a0-8525-01e3c621359d"),
        encoder=TCodeEncoder,
        timing=Timing(gap_s=GAP_S, early_s=GAP_S, refresh_s=protocol.REFRESH_S, stop_freezes=True),
    ),
)
