"""The tables and encoders, with no Bluetooth."""

import itertools
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensa_drivers import Kind, SpecError, ble
from sensa_drivers.ble import protobuf
from sensa_drivers.ble.families import FAMILIES, Identity, kiiroo, lovense, recognise
from sensa_drivers.ble.family import Advertisement, Setup
from sensa_drivers.link import Move, Write
from tests.rigs import ble_families, ble_toys

pytestmark = pytest.mark.portable

ADDRESS = "C4:4F:33:0A:1B:2C"
EVERY_MODEL = [(family.name, key) for family in FAMILIES.values() for key in family.models]


def encoder_of(family, key, max_write_bytes=20, **options):
    return FAMILIES[family].encoder(Setup(FAMILIES[family].model(key), options, max_write_bytes))


def data(packets):
    return [packet.data for packet in packets]


def set_levels(encoder, **levels):
    every = {feature.name: 0 for feature in encoder.features if feature.kind is Kind.LEVEL}
    return encoder.write(Write(levels, {}, every | levels))


def move(encoder, step, duration_ms):
    return data(encoder.write(Write({}, {"stroke": Move(step, duration_ms)}, {})))


def test_every_level_of_every_model_starts_a_simulated_motor_and_the_stop_ends_it():
    for family, key in EVERY_MODEL:
        makers = {"lovense": ble_toys.lovense, "satisfyer": ble_toys.satisfyer}
        toy = makers[family](answers=False) if family in makers else ble_families.of_family(family, key)
        toy.answers, toy.is_unlocked = False, True
        encoder = encoder_of(family, key)
        levels = [f for f in encoder.features if f.kind is Kind.LEVEL and f.name != "A1"]
        for feature, fraction in itertools.product(levels, (0, 1)):
            step = max(1, fraction * feature.steps)
            for packets, runs in (
                (set_levels(encoder, **{feature.name: step}), True),
                (encoder.stop(), False),
            ):
                for packet in packets:
                    assert len(packet.data) <= 20
                    toy.receive(packet.to, packet.data, False)
                assert toy.running is runs, (family, key, feature.name, step)


def test_each_name_belongs_to_one_model():
    for family, key in EVERY_MODEL:
        if family not in ("lovense", "satisfyer", "tcode"):
            advertisement = Advertisement(key.replace("*", "7f"))
            assert recognise(advertisement) == Identity(FAMILIES[family], key)
            assert sum(each.recognise(advertisement) is not None for each in FAMILIES.values()) == 1


@pytest.mark.parametrize(
    ("advertisement", "options"),
    [
        (Advertisement("LOVE-Z001"), {"family": "lovense"}),
        (Advertisement("", (), {0x026C: b"\xff\x21"}), {"family": "lovense"}),
        (Advertisement("SF Curvy 1+"), {"family": "satisfyer"}),
        (Advertisement("", (), {0x5D: bytes.fromhex("00002802")}), {"family": "satisfyer", "model": "10242"}),
        (Advertisement("Sync", [FAMILIES["tcode"].gatt.service]), {"family": "tcode", "model": "tcode"}),
        (Advertisement("", (), {0x5D: bytes.fromhex("00003000")}), None),
        (Advertisement("sync"), None),
        (Advertisement("Sync Speaker"), None),
        (Advertisement("OHD_hw1_1a2b"), {"family": "handy-oh", "model": "OHD_hw1_*"}),
        (Advertisement("Mine", ["5a300001-0023-4bd4-bbd5-a6920e4c5653"]), {"family": "lovense"}),
        (Advertisement("LVS-S001", [ble_toys.short("1320")]), None),
        (Advertisement("J-Unlisted"), None),
        *(
            (Advertisement(name), None)
            for name in ("K311", "G311", "GK36", "PiPiJing", "Shuidi", "HISMITH", "OSSM")
        ),
        (Advertisement(), None),
    ],
)
def test_recognising(advertisement, options):
    identity = recognise(advertisement)
    assert (identity and identity.options) == options


def test_what_thrusts_is_marked_and_follows_nothing():
    marked = {}
    for family, key in EVERY_MODEL:
        for feature in encoder_of(family, key).features:
            if feature.thrusts:
                assert feature.default_channel is None
                marked.setdefault(key, []).append(feature.name)
    assert all(
        marked[key] == ["thrust"] for key in ("EA", "WD", "F", "FS", "H", "Xone", "CBT001", "Alex NEO")
    )
    assert marked["BA"] == ["thrust", "stroke"]
    assert data(set_levels(encoder_of("lovense", "EA"), thrust=4)) == [b"Vibrate2:4;"]


@pytest.mark.parametrize(
    ("number", "motors"), [(10005, 1), (10006, 2), (10055, 2), (10056, 1), (10068, 3), (10309, 2)]
)
def test_satisfyer_motors(number, motors):
    assert data(encoder_of("satisfyer", str(number)).stop()) == [bytes(4 * motors)]


def test_a_satisfyer_is_woken_by_an_idle_keep_alive_and_never_by_a_stop():
    encoder = encoder_of("satisfyer", "10005")
    assert data(encoder.stop() + encoder.stop()) == [bytes(4)] * 2
    assert data(set_levels(encoder, motor1=0)) == [b"\x01", bytes(4)]
    assert data(set_levels(encoder, motor1=7) + set_levels(encoder, motor1=0)) == [b"\x07" * 4, bytes(4)]


@pytest.mark.parametrize(
    ("name", "key"),
    [
        ("LVS-Z011", "Z"),
        ("LVS-EI03", "EI3"),
        ("LVS-Edge36", "P"),
        ("LVS-Gush2", "EZ"),
        ("LVS-Mystery", ""),
        ("", ""),
    ],
)
def test_a_lovense_code_in_a_name(name, key):
    assert lovense.key_in_name(name) == key


@pytest.mark.parametrize(
    ("reply", "percent"),
    [
        (b"85;", 85),
        (b"s7;", 7),
        (b"OK;60;", 60),
        (b"OK;", None),
        (b"ERR;", None),
        (b"Z:11:008205912345;", None),
    ],
)
def test_lovense_replies_are_told_by_their_shape(reply, percent):
    assert FAMILIES["lovense"].battery_in(reply) == percent


def test_rotation_is_reversed_once_and_only_when_it_starts():
    encoder = encoder_of("lovense", "A", rotation="anticlockwise")
    assert data(encoder.stop()) == [b"Vibrate:0;", b"Rotate:0;"]
    assert data(set_levels(encoder, rotate=5)) == [b"RotateChange;", b"Rotate:5;"]
    assert data(set_levels(encoder, rotate=6)) == [b"Rotate:6;"]


def test_solace_pro_takes_a_speed_or_untimed_positions():
    encoder = encoder_of("lovense", "BA")
    timing = FAMILIES["lovense"].timing_of("BA")
    assert (timing.gap_s, timing.timed_moves) == (0.1, False)
    assert data(set_levels(encoder, thrust=3)) == [b"Mply:3:20;"]
    assert data(encoder.stop()) == [b"Mply:0:20;"]
    assert move(encoder, 40, 100) == [b"FSetSite:40;"]


def test_keon_speed_is_clamped_and_no_travel_is_no_write():
    encoder = encoder_of("keon", "KEON")
    assert move(encoder, 0, 1000) == []
    assert move(encoder, 99, 50) == [bytes([3, 0, 99, 99])]
    assert move(encoder, 98, 9000) == [bytes([3, 0, 1, 98])]


def test_a_keon_with_no_handshake_makes_its_first_move_even_to_zero():
    assert move(encoder_of("keon-wifi", "KEON WIFI"), 0, 1000) == [
        bytes([3, 0, kiiroo.speed_for(99, 1000), 0])
    ]


def test_handy_firmware_4_requests_are_numbered():
    encoder = encoder_of("handy-fw4", "OHD_hw2_*")
    assert move(encoder, 50, 500) == [bytes.fromhex("0801120f1003c22e0a0d0000003f10f4031801")]
    assert move(encoder, 0, 100) == [bytes.fromhex("080112091004c22e0410641801")]
    assert data(encoder.stop()) == [bytes.fromhex("080112051005d22e00")]
    for _ in range(122):
        encoder.stop()
    assert data(encoder.ask_battery()) == [bytes.fromhex("08011206108001b22c00")]


def test_tcode_lines_fit_the_write_size():
    moves = dict.fromkeys(("L0", "R1", "R2"), Move(5000, 40))
    narrow, wide = (encoder_of("tcode", "tcode", size, axes="L0,R1,R2,V0") for size in (20, 244))
    assert data(narrow.write(Write({}, moves, {}))) == [b"L05000I40 R15000I40\n", b"R25000I40\n"]
    assert data(wide.write(Write({}, moves, {}))) == [b"L05000I40 R15000I40 R25000I40\n"]
    assert data(narrow.stop()) == [b"\nDSTOP\n", b"V00000I1\n"]


@given(st.binary(max_size=80) | st.from_regex(rb"[0-9A-Zs:;]{0,30}", fullmatch=True))
def test_no_notification_breaks_a_parser(notification):
    for family in FAMILIES.values():
        assert (family.battery_in(notification) or 0) >= 0


@given(st.integers(1, 2**64 - 1), st.integers(0, 30))
def test_a_number_is_found_among_other_fields_and_not_in_a_cut_message(number, cut):
    inner = protobuf.float32(2, 0.5) + protobuf.float64(3, 0.5) + protobuf.whole(1, number)
    message = protobuf.whole(1, 3) + protobuf.nested(710, inner)
    assert protobuf.whole_at(message, (710, 1)) == number
    assert protobuf.whole_at(message[: min(cut, len(message) - 1)], (710, 1)) is None


@given(
    st.tuples(st.sampled_from(["", "LVS-", "SF "]), st.text(max_size=30)).map("".join),
    st.dictionaries(
        st.sampled_from([0x5D, 0x26C]), st.binary(max_size=6).map(b"\0\0\x27".__add__) | st.binary()
    ),
)
def test_any_advertisement_gives_a_usable_identity_or_none(name, manufacturer_data):
    advertisement = Advertisement(name, (), manufacturer_data)
    if identity := recognise(advertisement):
        assert identity.family.guess_name(advertisement).isprintable()
        ble.make_link(ADDRESS, identity.options)


@pytest.mark.parametrize(
    ("address", "options", "words"),
    [
        ("C4:4F:33", {}, "not a Bluetooth address"),
        ("../../x", {}, "not a Bluetooth address"),
        (ADDRESS, {"baud": "9600"}, "not an option"),
        (ADDRESS, {"family": "lovens"}, "Choose from: tcode, lovense"),
        (ADDRESS, {"family": "keon", "model": "Onyx"}, "Choose from: .*KEON"),
        (ADDRESS, {"model": "Z"}, "needs the option family"),
        (ADDRESS, {"rotation": "left"}, "clockwise or anticlockwise"),
        (ADDRESS, {"axes": "X9"}, "TCode axes"),
    ],
)
def test_bad_specs_are_explained(address, options, words):
    with pytest.raises(SpecError, match=words):
        ble.make_link(address, options)


def test_only_an_unknown_device_or_a_moving_handshake_counts_as_moving():
    assert ble.make_link("0b7a7c52-1d0e-4c8e-9d55-0c1f6a3b2e11", {}).opening_may_move
    moving = {name for name in FAMILIES if ble.make_link(ADDRESS, {"family": name}).opening_may_move}
    assert moving == {"wevibe-classic", "keon"}


def test_making_a_link_does_not_import_bleak():
    code = (
        f"import sys, sensa_drivers.ble as b; b.make_link('{ADDRESS}', {{}}); print('bleak' in sys.modules)"
    )
    result = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, stdin=subprocess.DEVNULL
    )
    assert result.stdout.strip() == "False", result.stderr
