import io
import json
import random
import socket
import threading

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pythonosc.osc_bundle import OscBundle

from sensa_tray.errors import BadInputError
from sensa_tray.inputs.tiles.bridge import Bridge, bundle_of
from sensa_tray.inputs.tiles.packet import Diagnostic, Measurement
from sensa_tray.inputs.tiles.picture import load_picture
from sensa_tray.inputs.tiles.regions import Rect
from sensa_tray.inputs.tiles.registration import Registration, format_registration
from sensa_tray.inputs.tiles.screen import PictureFile
from sensa_tray.inputs.tiles.track import Track
from tests.rigs import needs
from tests.rigs import tile_damage as damage
from tests.rigs.app import sensa

pytestmark = pytest.mark.portable

MEASUREMENT = damage.random_measurement(random.Random(0), 42)
KEYS = ("producer", "frame", "x", "y", "z", "right", "forward", "avatar_scale")


@pytest.fixture
def picture(tmp_path):
    damage.tile(MEASUREMENT).save(tmp_path / "tile.png")
    return tmp_path / "tile.png"


def same(tile, listed):
    return all(tile[key] == pytest.approx(listed[key], abs=1e-8) for key in KEYS)


def test_the_conformance_pictures(home):
    folder = needs.vectors("tiles")
    manifest = json.loads((folder / "manifest.json").read_text())
    result = sensa(home, "shader", "decode", "--json", *(entry["file"] for entry in manifest), cwd=folder)
    for entry, line in zip(manifest, map(json.loads, result.stdout.splitlines()), strict=True):
        assert line["file"] == entry["file"]
        listed = [] if entry["expect"] == "reject" else entry.get("tiles", [entry])
        allowed = listed + [entry[key] for key in ("alternative",) if key in entry]
        for tile in line["tiles"]:
            (match,) = (each for each in allowed if same(tile, each))
            assert tile["rect"] == match.get("rect", tile["rect"])
        assert len(line["tiles"]) == len(listed) or entry["expect"] == "either", entry["file"]
        assert line.get("diagnostic") == pytest.approx(entry.get("diagnostic"), abs=1e-8)


def test_decode_goes_on_after_a_bad_file(home, picture, tmp_path):
    (tmp_path / "cut.png").write_bytes(picture.read_bytes()[:200])
    result = sensa(home, "shader", "decode", "--json", tmp_path / "cut.png", tmp_path / "none.png", picture)
    cut, absent, good = map(json.loads, result.stdout.splitlines())
    assert (result.returncode, cut["tiles"], absent["tiles"]) == (2, [], [])
    assert "cut.png cannot be read" in result.stderr
    assert list(good["tiles"][0]) == [*KEYS, "rect"]
    assert (good["tiles"][0]["x"], good["tiles"][0]["rect"]) == (MEASUREMENT.x, [0, 0, 196, 196])


@settings(suppress_health_check=list(HealthCheck))
@given(st.sampled_from(["PNG", "JPEG", "BMP", "GIF"]), st.integers(0, 700), st.binary(min_size=1, max_size=8))
def test_a_corrupt_picture_loads_or_is_explained(tmp_path, kind, offset, junk):
    file = io.BytesIO()
    damage.tile(MEASUREMENT, 49).save(file, kind)
    file.seek(offset)
    file.write(junk)
    (tmp_path / "corrupt").write_bytes(file.getvalue())
    try:
        assert load_picture(tmp_path / "corrupt", 100_000).size <= 400_000
    except BadInputError as error:
        assert "corrupt" in str(error)


def test_the_bridge_looks_once(home, picture):
    line = json.loads(sensa(home, "shader", "bridge", "--image", picture).stdout)
    assert line == {
        "producerId": 42,
        "valid": True,
        "error": None,
        "sample": {
            "frame": MEASUREMENT.frame,
            "xyz": [MEASUREMENT.x, MEASUREMENT.y, MEASUREMENT.z],
            "producerId": 42,
            "coordinateFrame": "AvatarRootLocal",
            "right": list(MEASUREMENT.right),
            "forward": list(MEASUREMENT.forward),
            "avatarScale": MEASUREMENT.avatar_scale,
        },
    }
    other = sensa(home, "shader", "bridge", "--image", picture, "--producer-id", 7)
    assert (other.returncode, json.loads(other.stdout)["valid"]) == (0, False)


def test_a_still_picture_is_never_sent_as_valid(home, picture):
    with socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.1", 0))
        words = ("--image", picture, "--port", udp.getsockname()[1], "--watch", "--duration", 0.5)
        lines = sensa(home, "shader", "bridge", *words).stdout.splitlines()
        udp.settimeout(20)
        assert udp.recv(65535) == udp.recv(65535) == bundle_of([(42, None)])
    assert {json.loads(line)["valid"] for line in lines} == {False}
    assert len(lines) <= 2


def test_the_first_producer_seen_is_the_only_one(picture):
    tracks = [Track(None, Rect(0, 0, 196, 196), timeout_s=600)]
    cycles = Bridge(lambda: PictureFile(picture), tracks, None, watch=True).run(600, threading.Event())
    results = []
    for producer, frame in ((42, 1), (42, 2), (7, 3), (7, 4)):
        damage.tile(Measurement(producer, frame)).save(picture)
        results += [(report["producerId"], report["valid"]) for report in next(cycles)]
    cycles.close()
    assert results == [(42, False), (42, True), (42, False), (42, False)]


def test_the_bundle():
    assert len(bundle_of([(42, MEASUREMENT)])) == 680
    assert len(bundle_of([(42, None)])) == 72
    assert len(bundle_of([(10_000 + n, MEASUREMENT) for n in range(16)])) == 11_088
    bundle = bundle_of([(0, Diagnostic(256, 0.25, -0.5, 0.75))])
    assert bundle.startswith(b"#bundle\0" + (1).to_bytes(8))
    assert [(message.address, *message.params) for message in OscBundle(bundle)] == [
        (f"/avatar/parameters/Sensa/Diagnostics/Shader/0/{field}", value)
        for field, value in {"Frame": 256, "X": 0.25, "Y": -0.5, "Z": 0.75, "Valid": 1}.items()
    ]


@pytest.mark.parametrize(
    "words",
    [
        "",
        "--image tile.png --region 0 0 196 196",
        "--region 0 0 196 196 --port 1",
        "--region 0 0 195 196 --producer-id 1",
        "--region 0 0 196 196 --save-registration new.json",
        "--image tile.png --producer-id 1 --save-registration new.json",
        "--registration 1.json --producer-id 2",
        "--registration 1.json --registration 2.json --producer-id 1",
        "--registration 1.json --registration 1.json",
        "--image tile.png --timeout nan",
        "--image tile.png --duration 0",
    ],
)
def test_bad_bridge_arguments(home, tmp_path, words):
    for n in (1, 2):
        (tmp_path / f"{n}.json").write_text(format_registration(Registration(n, Rect(n, 0, 196, 196))))
    result = sensa(home, "shader", "bridge", *words.split(), cwd=tmp_path)
    assert (result.returncode, result.stdout) == (2, "")
