"""Magic Motion: every motor in one packet, in four layouts."""

from collections.abc import Sequence
from functools import partial

from sensa_drivers.ble.family import Family, Gatt, Model, stateless

_ONE = (("vibrate", 100),)
_TWO = _ONE * 2
_family = partial(
    Family,
    gatt=Gatt("78667579-7b48-43db-b8c5-7928a6b0a335", tx="78667579-a914-49a4-8333-aa3c0cd8fedc"),
    standard_battery=True,
)


def encode_1(steps: Sequence[int], changed: Sequence[int]) -> list[bytes]:
    return [_packet(b"\x32\x32", steps[0])]


def encode_2(steps: Sequence[int], changed: Sequence[int]) -> list[bytes]:
    return [_packet(b"\x32\x0a", steps[0], steps[1] if len(steps) > 1 else 0)]


def encode_3(steps: Sequence[int], changed: Sequence[int]) -> list[bytes]:
    return [_packet(b"\x46\x46", steps[0])]


def encode_4(steps: Sequence[int], changed: Sequence[int]) -> list[bytes]:
    return [_packet(b"\x32\x32", steps[0], steps[-1])]


def _packet(variant: bytes, *steps: int) -> bytes:
    motors = b"".join(bytes([4, 8, step, 0x64, motor]) for motor, step in enumerate(steps))
    body = b"\xff\x04\x0a" + variant + b"\x00" + motors
    return bytes([len(body)]) + body


FAMILIES = (
    _family(
        name="magic-motion-1",
        models={
            "Smart Mini Vibe*": Model("Magic Motion Smart Mini Vibe", _ONE),
            "Flamingo": Model("Magic Motion Flamingo", _ONE),
            "Flamingo T": Model("Magic Motion Flamingo", _ONE),
            "Smart Bean": Model("Magic Motion Smart Bean", _ONE),
            "Smart Bean3": Model("FitCute Kegel Rejuve", _ONE),
            "Magic Cell": Model("Magic Motion Cell", _ONE),
            "Magic Wand": Model("Magic Motion Wand", _ONE),
            "Fugu": Model("Magic Motion Fugu", _ONE),
            "Fugu2": Model("Magic Motion Fugu", _ONE),
            "Gballs2": Model("Gvibe Gballs 2", _ONE),
            "GBalls3": Model("Gvibe Gballs 3", _ONE),
            "FM-LILAC-101": Model("Femometer Lilac", _ONE),
            "Xone": Model("Magic Motion Xone", (("thrust", 100),)),
        },
        encoder=stateless(encode_1),
    ),
    _family(
        name="magic-motion-2",
        models={
            "Lipstick": Model("Magic Motion Awaken", _ONE),
            "Sword": Model("Magic Motion Equinox", _ONE),
            "Curve": Model("Magic Motion Solstice", _ONE),
            "funwand": Model("Magic Motion funwand", _ONE),
            "Eidolon": Model("Magic Motion Eidolon", _TWO),
            "Solstice X": Model("Magic Motion Solstice X", _TWO),
        },
        encoder=stateless(encode_2),
    ),
    _family(
        name="magic-motion-3",
        models={
            "Krush": Model("LoveLife Krush", (("vibrate", 77),)),
        },
        encoder=stateless(encode_3),
    ),
    _family(
        name="magic-motion-4",
        models={
            "funone": Model("Magic Motion Bunny", _ONE),
            "Magic Sundi": Model("Magic Motion Sundae", _ONE),
            "Kegel Coach": Model("Magic Motion Kegel Coach", _ONE),
            "Magic Lotos": Model("Magic Motion Lotos", _ONE),
            "nyx": Model("Magic Motion Nyx", _ONE),
            "funkegel": Model("Magic Motion Crystal", _ONE),
            "umi": Model("Magic Motion Umi", _TWO),
            "bobi2": Model("Magic Motion Bobi", _TWO),
        },
        encoder=stateless(encode_4),
        with_response=True,
    ),
)
