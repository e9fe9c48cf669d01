"""Lovense: ASCII commands. The model is known by the code that it gives when asked."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from sensa_drivers.ble.family import Advertisement, Encoder, Family, Gatt, Packet, Setup, Wire, uuid16
from sensa_drivers.ble.models import Model, models_of
from sensa_drivers.features import Kind, Timing
from sensa_drivers.link import Move

MAKER_ID = 0x026C
ASK_TRIES = 6
ASK_GAP_S = 0.5
OPTION_TIMEOUT_S = 1.5
# The Solace Pro takes positions without a duration, and at most this often.
POSITION_TIMING = Timing(gap_s=0.1, timed_moves=False)

_OWN_SERVICE_ENDING = "-4bd4-bbd5-a6920e4c5653"
_UART = "-b5a3-f393-e0a9-e50e24dcca9e"
# Replies of every kind share one characteristic, so each is picked out by its shape.
_DEVICE_TYPE = re.compile(rb"(?:^|;)([A-Za-z]{1,4}):(\d{1,4}):[0-9A-Fa-f]+[^;]{0,20};")
_BATTERY = re.compile(rb"(?:^|;)s?(\d{1,3});")
# The misspelling is the maker's. The first digit is "stop on link loss", the second "resume afterwards".
_LINK_LOSS = re.compile(rb"AutoSwith:([01]):([01]);")
_ACKNOWLEDGED = re.compile(rb"OK;|ERR;")
_CODE_IN_NAME = re.compile(r"LVS-([A-Z]{1,3})(\d{1,4})", re.ASCII)

# A model has one command for each level, or one for all.
MODELS = models_of("lovense")


def key_for(code: str, firmware: int) -> str:
    return "EI3" if code == "EI" and firmware >= 3 else code


def key_in_name(name: str) -> str:
    """Older devices advertise their code and firmware, as in LVS-Z011; newer ones their model."""
    if match := _CODE_IN_NAME.fullmatch(name):
        return key_for(match[1], int(match[2]))
    words = f"lovense{name.partition('-')[2]}".casefold().replace(" ", "")
    spelt = {model.name.casefold().replace(" ", ""): key for key, model in MODELS.items()}
    return spelt.get(words) or spelt.get(words.rstrip("0123456789"), "")


def _is_marked(advertisement: Advertisement) -> bool:
    has_maker_id = advertisement.manufacturer_data.get(MAKER_ID, b"").startswith(b"\xff\x21")
    return has_maker_id or advertisement.name.startswith(("LVS-", "LOVE-"))


class LovenseEncoder(Encoder):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        # The first move is made at the device's own speed, so the user must ask for positions.
        self.features = tuple(
            replace(f, default_channel=None, thrusts=True) if f.kind is Kind.POSITION else f
            for f in self.features
        )
        self._commands = setup.model.commands
        # The direction cannot be read. It is taken to be clockwise on connecting.
        self._must_reverse = setup.options.get("rotation", "").lower() == "anticlockwise"

    def levels(self, steps: Sequence[int], changed: Sequence[int]) -> list[Packet]:
        texts = []
        for index in changed if len(self._commands) > 1 else [0]:
            if self._must_reverse and steps[index] and self._commands[index].startswith("Rotate:"):
                self._must_reverse = False
                texts.append("RotateChange;")
            texts.append(self._commands[index].format(*steps, stroke_range=20 if any(steps) else 0))
        return [Packet(text.encode("ascii")) for text in texts]

    def move(self, move: Move) -> list[Packet]:
        return [Packet(f"FSetSite:{move.step};".encode("ascii"))]

    def ask_battery(self) -> list[Packet]:
        return [Packet(b"Battery;")]


class Lovense(Family):
    def recognise(self, advertisement: Advertisement) -> str | None:
        name, services = advertisement.name, advertisement.services
        # An Adrien Lastic toy, with other commands.
        if name in ("LVS-S001", "LVS-S002") and uuid16("1320") in services:
            return None
        renamed = any(uuid.endswith(_OWN_SERVICE_ENDING) for uuid in services)
        return "" if renamed or _is_marked(advertisement) else None

    def recognised_since(self, advertisement: Advertisement) -> int:
        return 1 if _is_marked(advertisement) else 2

    def model(self, key: str) -> Model | None:
        if key not in self.models and re.fullmatch(r"[A-Z]{1,3}", key):
            return Model(f"Lovense (model {key})", (("vibrate", 20, 0),), since=1, commands=("Vibrate:{0};",))
        return self.models.get(key)

    def guess_name(self, advertisement: Advertisement) -> str:
        model = self.models.get(key_in_name(advertisement.name))
        return model.name if model else "Lovense"

    def timing_of(self, key: str) -> Timing:
        return POSITION_TIMING if key == "BA" else self.timing

    def layouts(self, services: Collection[str]) -> list[Gatt]:
        own = [
            Gatt(uuid, *(f"{int(uuid[:8], 16) + offset:08x}{uuid[8:]}" for offset in (1, 2)))
            for uuid in services
            if uuid.endswith(_OWN_SERVICE_ENDING)
        ]
        return [*own, Gatt(f"6e400001{_UART}", tx=f"6e400002{_UART}", rx=f"6e400003{_UART}"), self.gatt]

    def identify(self, wire: Wire, key: str, advertisement: Advertisement) -> str:
        # A model that is already known need not hold up the stop that follows.
        for _ in range(1 if key else ASK_TRIES):
            if match := _DEVICE_TYPE.search(wire.ask(Packet(b"DeviceType;"), _DEVICE_TYPE.search, ASK_GAP_S)):
                told = key_for(match[1].decode("ascii"), int(match[2]))
                return told if self.model(told) else key
        return key or key_in_name(advertisement.name)

    def stop_on_link_loss(self, wire: Wire, wanted: bool | None) -> bool | None:
        if wanted is not None:
            order = b"AutoSwith:On:Off;" if wanted else b"AutoSwith:Off:Off;"
            wire.ask(Packet(order), _ACKNOWLEDGED.search, OPTION_TIMEOUT_S)
        match = _LINK_LOSS.search(wire.ask(Packet(b"GetAS;"), _LINK_LOSS.search, OPTION_TIMEOUT_S))
        return match[1] == b"1" if match else None

    def battery_in(self, notification: bytes) -> int | None:
        match = _BATTERY.search(notification)
        return int(match[1]) if match else None


FAMILIES = (
    Lovense(
        name="lovense",
        gatt=Gatt(uuid16("fff0"), tx=uuid16("fff2"), rx=uuid16("fff1")),
        encoder=LovenseEncoder,
    ),
)
