"""Seeded fuzzing of all that the tile reader parses. `TILE_FUZZ_SCALE=100` runs a hundred times as much."""

import json
import os
import random

import numpy as np
import pytest
from PIL import Image

from sensa_tray.errors import BadInputError
from sensa_tray.inputs.tiles.decoder import TileDecoder
from sensa_tray.inputs.tiles.packet import Measurement, pack, sealed, unpack
from sensa_tray.inputs.tiles.picture import picture_of, shot_of
from sensa_tray.inputs.tiles.regions import Rect
from sensa_tray.inputs.tiles.registration import (
    MAX_FILE_BYTES,
    Registration,
    format_registration,
    parse_registration,
)
from sensa_tray.inputs.tiles.search import find_tiles
from sensa_tray.simulation.tile_picture import draw_modules, modules_of
from tests.rigs import tile_damage as damage

SCALE = int(os.environ.get("TILE_FUZZ_SCALE", "1"))
PACKET_PIECES = [b"", b"\0", b"\2", b"\3", b"\0\0", b"\0\x80", b"\xff\x7f", b"\xff\xff", bytes(6)]
JSON_PIECES = [
    *'{}[]",:-.e\\\0\ufeff', "", "0", "195", "8193", "9" * 5000, "1e999", "NaN", "true", "null", "\\ud800",
    '"x": 1,', '"region": [0, 0, 196, 196],', '"producerId": [],',
    *(f'"x": {"[" * depth}{"]" * depth},' for depth in (20, 5000)),
]  # fmt: skip


def spliced(data, rng, piece):
    start = rng.randrange(len(data) + 1)
    return data[:start] + piece + data[start + rng.choice((0, 1, len(piece), len(piece))) :]


def test_a_packet_is_refused_or_means_exactly_its_bytes():
    rng, accepted = random.Random(1), 0
    for _ in range(4000 * SCALE):
        original = body = pack(damage.random_measurement(rng))
        for _ in range(rng.randint(1, 3)):
            body = spliced(body, rng, rng.choice([*PACKET_PIECES, rng.randbytes(2)]))
        assert body == original or unpack(body) is None
        if isinstance(report := unpack(packet := sealed(body[:28])), Measurement):
            accepted += 1
            assert pack(report) == packet
            assert max(abs(report.x), abs(report.y - 1), abs(report.z)) <= 2
            assert max(map(abs, report.right + report.forward)) <= 8
            assert 0 < report.avatar_scale <= 8
    assert accepted > 300


def test_a_registration_is_explained_or_survives_saving():
    rng, accepted = random.Random(2), 0
    original = json.dumps(json.loads(format_registration(Registration(42, Rect(-1900, 864, 480, 216)))))
    for _ in range(4000 * SCALE):
        text = original.replace("{", "{" + rng.choice(JSON_PIECES) * rng.randrange(2))
        for _ in range(rng.randrange(3)):
            text = spliced(text, rng, rng.choice(JSON_PIECES))
        try:
            registration = parse_registration(text)
            saved = format_registration(registration, text)
        except BadInputError as error:
            assert len(str(error)) < 200
            continue
        accepted += 1
        assert len(saved.encode()) <= MAX_FILE_BYTES
        assert parse_registration(saved) == registration
    assert accepted > 300


def test_a_locked_reader_gives_this_captures_values_or_none():
    rng, decoder, outcomes = random.Random(3), TileDecoder(42), set()
    noise = np.random.default_rng(3)
    for _ in range(100 * SCALE):
        measurement = damage.random_measurement(rng, 42)
        flips = noise.random((33, 33)) < rng.choice((0, 0.001, 0.02, 0.05, 0.08, 0.15, 0.5))
        shot = shot_of(picture_of(Image.fromarray(draw_modules(modules_of(pack(measurement)) ^ flips, 196))))
        report = decoder.glance(shot) or decoder.study(shot, shot.rect)
        assert report in (None, measurement)
        outcomes.add(report is None)
    assert outcomes == {True, False}


@pytest.mark.filterwarnings("error")
def test_heaped_damage_gives_the_right_values_or_none():
    kinds, outcomes = list(damage.KINDS.values()), set()
    for seed in range(20 * SCALE):
        rng = random.Random(seed)
        measurement, decoder = damage.random_measurement(rng, 42), TileDecoder(42)
        image = damage.tile(measurement)
        for _ in range(4):
            image = rng.choice(kinds)(image, rng)
            shot = shot_of(picture_of(image))
            assert (decoder.glance(shot) or decoder.study(shot, shot.rect)) in (None, measurement), seed
        left, top = rng.randrange(50), rng.randrange(50)
        image = image.crop((left, top, *image.size))
        reports = {sighting.report for sighting in find_tiles(picture_of(image))}
        assert reports <= {measurement}, seed
        outcomes.add(not reports)
    assert outcomes == {True, False}
