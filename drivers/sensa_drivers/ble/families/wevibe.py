"""We-Vibe: both motors in one packet, in three layouts. A single motor's level stands for both."""

from collections.abc import Sequence
from functools import partial

from sensa_drivers.ble.family import Family, Gatt, Model, Packet, stateless, vibrators
from sensa_drivers.messages import say

STOP = bytes.fromhex("0f00000000000000")

_models = partial(vibrators, "We-Vibe")
_family = partial(
    Family,
    gatt=Gatt("f000bb03-0451-4000-b000-000000000000", tx="f000c000-0451-4000-b000-000000000000"),
    with_response=True,
)


def _aliases(steps: int, model: str, *names: str) -> dict[str, Model]:
    """A model with two motors that advertises any of these names."""
    return dict.fromkeys(names, _models(2, steps, model)[model])


def encode_classic(steps: Sequence[int], changed: Sequence[int]) -> list[bytes]:
    return [bytes([0x0F, 3, 0, 16 * steps[0] + steps[-1], 0, 3, 0, 0]) if any(steps) else STOP]


def encode_8bit(steps: Sequence[int], changed: Sequence[int]) -> list[bytes]:
    return [bytes([0x0F, 3, 0, steps[-1] + 3, steps[0] + 3, _running(steps), 0, 0]) if any(steps) else STOP]


def encode_chorus(steps: Sequence[int], changed: Sequence[int]) -> list[bytes]:
    return [bytes([0x0F, 3, 0, steps[0], steps[-1], _running(steps), 0, 0]) if any(steps) else STOP]


def _running(steps: Sequence[int]) -> int:
    return (1 if steps[0] else 0) + (2 if steps[-1] else 0)


FAMILIES = (
    _family(
        name="wevibe-classic",
        models=_models(1, 15, "Bloom", "Ditto", "Jive", "Pivot", "Rave", "Verge", "Wish")
        | _models(2, 15, "Gala", "Nova", "Sync")
        | _aliases(15, "4 Plus", "4 Plus", "Cougar", "4_Plus", "4plus", "classic", "Classic"),
        encoder=stateless(encode_classic),
        handshake=(Packet(bytes.fromhex("0f03009900030000")), Packet(STOP)),
        warning=say("drivers.ble.buzzes_on_connect"),
    ),
    _family(
        name="wevibe-8bit",
        models=_models(1, 12, "Moxie", "Jive 2")
        | _models(1, 22, "Melt", "Melt 2", "Wand", "Wand 2")
        | _models(1, 27, "Bond", "Nelson")
        | _models(2, 12, "Vector")
        | _aliases(27, "Nova 2", "Nova2", "Nova_2", "Nova 2"),
        encoder=stateless(encode_8bit),
    ),
    _family(
        name="wevibe-chorus",
        models=_models(1, 30, "Sync Lite", "Sync O")
        | _models(2, 30, "Sync 2")
        | _aliases(30, "Chorus", "Chorus", "skeena"),
        encoder=stateless(encode_chorus),
    ),
)
