"""A save keeps what the user wrote around the values."""

import tomllib

import pytest

from sensa_tray.config import files
from sensa_tray.config.document import Renamed, edited

pytestmark = pytest.mark.portable

SETTINGS = """\
[Desktop]
hotkey = "Pause"  # by the mouse
volume = 0.2

# The left one.
[devices.Lush]  # red
spec = "virtual"  # for now

[devices.Lush.features."a # b"]
range = [
  0,  # least
  0.3,  # most
]

# The right one.
[devices."Lush 2"]
spec = "virtual:2"
"""
CURVE = "curve = [\n  [0, 0],  # rest\n  # the knee\n  [0.5, 0.2],  # soft\n  [1, 1],  # full\n]\n"


def test_a_renamed_table_changes_in_its_name_alone():
    text = edited(SETTINGS, {("devices", "Lush"): Renamed("My toy")})
    assert text == SETTINGS.replace("devices.Lush", 'devices."My toy"')


@pytest.mark.parametrize(
    "text",
    ['devices.a.spec = "x"', '[devices]\na = { spec = "x" }', 'devices = { a = { spec = "x" } }'],
)
def test_every_layout_is_renamed_and_removed(text):
    assert tomllib.loads(edited(text, {("devices", "a"): Renamed("b")})) == {"devices": {"b": {"spec": "x"}}}
    assert not tomllib.loads(edited(text, {("devices", "a"): None})).get("devices")


def test_what_is_removed_leaves_its_comments():
    text = edited(SETTINGS, {("devices", "Lush"): None, ("desktop", "hotkey"): None})
    assert tomllib.loads(text) == {"Desktop": {"volume": 0.2}, "devices": {"Lush 2": {"spec": "virtual:2"}}}
    for comment in ("by the mouse", "The left one.", "red", "for now", "least", "most"):
        assert f"# {comment}\n" in text
    assert '# The right one.\n[devices."Lush 2"]' in text


def test_a_table_that_is_set_whole_keeps_its_comments():
    text = edited(SETTINGS, {("desktop",): {"hotkey": "F9", "volume": 0.2}})
    assert text == SETTINGS.replace("Pause", "F9")


def test_a_dragged_point_changes_alone():
    assert edited(CURVE, {("curve",): ((0.0, 0.0), (0.5, 0.4), (1.0, 1.0))}) == CURVE.replace("0.2", "0.4")


@pytest.mark.parametrize("points", [[[0, 0], [0.2, 0.1], [0.5, 0.2], [1, 1]], [[0, 0], [1, 1]]])
def test_the_other_points_keep_their_comments_when_one_is_added_or_removed(points):
    text = edited(CURVE, {("curve",): points})
    assert tomllib.loads(text)["curve"] == points
    assert "[0, 0],  # rest" in text and "[1, 1],  # full" in text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_line_endings_stay(tmp_path, encoding, newline):
    path = tmp_path / "settings.toml"
    path.write_bytes(SETTINGS.replace("\n", newline).encode(encoding))
    files.save_text(path, edited(files.read_text(path), {("desktop", "volume"): 0.7}))
    assert path.read_bytes().decode() == SETTINGS.replace("0.2", "0.7").replace("\n", newline)
