"""Lelo: it obeys only once its power button has been pressed. Most then give a password to write back."""

from collections.abc import Sequence
from functools import partial

from sensa_drivers.ble.family import Encoder, Family, Lock, Packet, Setup, Wire, short_gatt, stateless
from sensa_drivers.messages import say

_F1S_V2_GATT = short_gatt("fff0", "fff1", "0a10")
_HARMONY_GATT = short_gatt("fff0", "fff2", "0a11")


class PasswordLock(Lock):
    def __init__(self) -> None:
        self._password = b""
        self._offered_on: Wire | None = None

    def try_to_open(self, wire: Wire) -> bool:
        state = wire.last_notification
        if state.rstrip(b"\0") == b"\x01":
            return True
        if any(state):
            self._password, self._offered_on = state, None
        # The password of an earlier connection spares the press, so that a lost motor can be stopped.
        if self._password and self._offered_on is not wire:
            self._offered_on = wire
            wire.send_unsubscribed(Packet(self._password, with_response=True, to="rx"))
        return False


def encode_f1s(steps: Sequence[int], changed: Sequence[int]) -> list[bytes]:
    return [bytes([1, *steps])]


def encode_harmony(steps: Sequence[int], changed: Sequence[int], off_mode: int = 8) -> list[bytes]:
    return [bytes([0x0A, 0x12, i + 1, 8 if steps[i] else off_mode, 0, 0, 0, 0, steps[i], 0]) for i in changed]


def _f1s_v3_encoder(setup: Setup) -> Encoder:
    is_early_firmware = _F1S_V2_GATT.rx in setup.characteristics
    return stateless(encode_f1s if is_early_firmware else partial(encode_harmony, off_mode=0))(setup)


_family = partial(Family, advice=say("drivers.ble.press_after_connecting"), lock=PasswordLock)

FAMILIES = (
    # It does not say whether the button has been pressed. With no subscriber, the press may switch it off.
    _family(
        name="lelo-f1s", gatt=short_gatt("fff0", "fff1", "0aa4"), encoder=stateless(encode_f1s), lock=Lock
    ),
    _family(name="lelo-f1sv2", gatt=_F1S_V2_GATT, encoder=stateless(encode_f1s), with_response=True),
    _family(
        name="lelo-f1sv3",
        gatt=_F1S_V2_GATT,
        other_gatt=_HARMONY_GATT,
        encoder=_f1s_v3_encoder,
        with_response=True,
    ),
    _family(name="lelo-harmony", gatt=_HARMONY_GATT, encoder=stateless(encode_harmony)),
)
