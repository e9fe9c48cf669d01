import binascii
import random

import numpy as np
import pytest
import qrcode
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from sensa_tray.inputs.tiles.diagnostic import read_diagnostic
from sensa_tray.inputs.tiles.packet import Measurement, NoTarget, pack
from sensa_tray.inputs.tiles.picture import picture_of
from sensa_tray.inputs.tiles.search import find_tiles
from tests.rigs import tile_damage as damage

pytestmark = pytest.mark.portable

MEASUREMENT = damage.random_measurement(random.Random(0))


def reports_in(image):
    return [sighting.report for sighting in find_tiles(picture_of(image))]


@pytest.mark.parametrize("kind", damage.KINDS)
def test_each_kind_of_damage(kind):
    for seed in range(5):
        measurement, image = damage.damaged(kind, seed)
        assert reports_in(image) == [measurement], seed


@pytest.mark.parametrize("harm", [None, damage.finder_covered, damage.black_cover, damage.low_contrast])
def test_a_desktop(harm):
    tiles, image = damage.desktop(1, damage=harm)
    found = {sighting.report: sighting.rect for sighting in find_tiles(picture_of(image))}
    assert found.keys() == set(tiles.values())
    for rect, measurement in tiles.items():
        assert found[measurement] == pytest.approx(rect, abs=1)


def test_a_tile_that_fills_a_monitor_with_a_finder_covered():
    image = Image.new("RGB", (1920, 1080), (30, 30, 30))
    image.paste(damage.cover(damage.tile(MEASUREMENT, 1000), 0, 0, 7, 7, 255), (60, 40))
    assert reports_in(image) == [MEASUREMENT]


def test_a_torn_tile_gives_one_of_its_frames_or_nothing():
    results = [(frames, reports_in(image)) for frames, image in map(damage.torn, range(20))]
    assert all(set(reports) <= set(frames) for frames, reports in results)
    assert {len(reports) for _, reports in results} == {0, 1}


@pytest.mark.parametrize("bit", range(0, 256, 37))
def test_repair_never_mends_a_packet_that_was_drawn_wrong(bit):
    packet = (int.from_bytes(pack(MEASUREMENT)) ^ 1 << bit).to_bytes(32)
    assert reports_in(damage.cover(damage.tile_of_packet(packet), 10, 10, 14, 14, 128)) == []


@pytest.mark.parametrize(("version", "level"), [(2, qrcode.ERROR_CORRECT_L), (4, qrcode.ERROR_CORRECT_Q)])
def test_a_good_packet_in_another_kind_of_symbol_is_refused(version, level):
    assert reports_in(damage.other_code(pack(MEASUREMENT), version, level)) == []


def test_a_tile_with_no_target_is_still_found():
    assert reports_in(damage.tile(NoTarget(9, 100))) == [NoTarget(9, 100)]


@settings(max_examples=40)
@given(st.integers(1, 260), st.integers(1, 260), st.integers(1, 9), st.integers(0, 99))
def test_random_pictures_hold_nothing(width, height, cell_px, seed):
    cells = np.random.default_rng(seed).integers(0, 2, (height, width), np.uint8) * 255
    image = Image.fromarray(cells.repeat(cell_px, 0).repeat(cell_px, 1)[:height, :width])
    assert reports_in(image) == []
    assert read_diagnostic(picture_of(image)) is None


@pytest.mark.parametrize("mode", ["1", "L", "P", "LA", "RGBA", "CMYK", "I;16"])
def test_every_pixel_format(mode):
    grey = damage.tile(Measurement(5, 6)).convert("L")
    wide = Image.fromarray(np.asarray(grey).astype(np.uint16) * 200 + 5000)
    assert [report.producer for report in reports_in(wide if mode == "I;16" else grey.convert(mode))] == [5]


def diagnostic_picture(data, cell_px=4):
    cells = np.unpackbits(np.frombuffer(data, np.uint8)[None], axis=0) * 255
    return Image.fromarray(cells.repeat(cell_px, 0).repeat(cell_px, 1))


def test_the_diagnostic_picture():
    data = bytes.fromhex("534E01010001FF9F0040FFDF000035B6")
    image = diagnostic_picture(data)
    for each in (image, image.transpose(Image.Transpose.FLIP_TOP_BOTTOM), image.resize((200, 90), 0)):
        assert read_diagnostic(picture_of(each)).values() == pytest.approx(
            (256, 0.25, -0.5, 0.75, 1), abs=1e-4
        )
        assert reports_in(each) == []
    named = data[:12] + b"\x01\x00"
    for refused in (
        diagnostic_picture(data[:-1] + b"\xb7"),
        diagnostic_picture(named + binascii.crc_hqx(named, 0xFFFF).to_bytes(2, "little")),
        diagnostic_picture(data, 3),
        image.point(lambda level: min(level, 210)),
    ):
        assert read_diagnostic(picture_of(refused)) is None
