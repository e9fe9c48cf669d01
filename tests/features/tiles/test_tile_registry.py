import json

import pytest

from sensa_tray.config.home import Home
from sensa_tray.errors import BadInputError
from sensa_tray.features.tiles.tile_registry import TileRegistry
from sensa_tray.inputs.tiles.regions import Rect
from sensa_tray.inputs.tiles.registration import Registration, format_registration

pytestmark = pytest.mark.portable

HERE, THERE = Rect(0, 0, 196, 196), Rect(-500, 40, 216, 216)


@pytest.fixture
def folder(home):
    (home / "tiles").mkdir(parents=True)
    return home / "tiles"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_dropped_into_the_folder_is_used_and_follows_its_window(folder, encoding):
    registry, file = TileRegistry(Home()), folder / "from Sensa.JSON"
    file.write_text(format_registration(Registration(42, HERE), '{"note": "mine"}'), encoding=encoding)
    registry.refresh()
    assert registry.regions == {42: HERE}
    registry.follow_move(42, THERE)
    assert TileRegistry(Home()).regions == {42: THERE}
    assert json.loads(file.read_text())["note"] == "mine"
    registry.forget(42)
    registry.follow_move(42, HERE)
    assert list(folder.iterdir()) == []


def test_a_broken_file_is_reported_and_kept_while_the_rest_work(folder):
    (folder / "42.json").write_text("{")
    registry = TileRegistry(Home())
    registry.register(42, HERE)
    assert registry.regions == {42: HERE}
    assert ["42.json" in error for error in registry.errors] == [True]
    assert (folder / "42.json").read_text() == "{"


def test_a_file_for_one_run_hides_the_saved_one_and_neither_is_changed(tmp_path):
    TileRegistry(Home()).register(42, HERE)
    given, text = tmp_path / "given.json", format_registration(Registration(42, THERE))
    given.write_text(text)
    registry = TileRegistry(Home(), [given])
    assert (registry.regions, registry.errors) == ({42: THERE}, [])
    registry.follow_move(42, THERE.moved(5, 5))
    assert registry.regions == {42: THERE.moved(5, 5)}
    assert (given.read_text(), TileRegistry(Home()).regions) == (text, {42: HERE})


def test_two_avatars_can_draw_at_the_same_place():
    registry = TileRegistry(Home())
    for producer in (1, 2, 2):
        assert registry.register_found({producer: HERE}).summary == f"Registered tile {producer}."
    assert registry.regions == {1: HERE, 2: (0, 0, 197, 196)}


def test_the_seventeenth_tile_is_explained():
    found = TileRegistry(Home()).register_found({n: HERE.moved(200 * n, 0) for n in range(1, 18)})
    assert len(found.tiles) == 16
    assert "Tile 17 was found but not registered. At most 16" in found.summary


def test_bad_requests_change_nothing(home):
    registry = TileRegistry(Home())
    with pytest.raises(BadInputError, match="from 196x196"):
        registry.register(1, Rect(0, 0, 10, 10))
    with pytest.raises(BadInputError, match="not registered"):
        registry.forget(1)
    assert not (home / "tiles").exists()


def test_a_forgotten_tile_does_not_come_back_from_a_hidden_file(folder, tmp_path):
    for file in (folder / "a.json", folder / "b.json", tmp_path / "given.json"):
        file.write_text(format_registration(Registration(42, HERE)))
    registry = TileRegistry(Home(), [tmp_path / "given.json"])
    registry.forget(42)
    assert registry.regions == TileRegistry(Home()).regions == {}
    assert (tmp_path / "given.json").exists()


@pytest.mark.parametrize("extra", [json.dumps([0] * 15_000), "[" * 400 + "]" * 400], ids=["long", "deep"])
def test_a_move_never_makes_a_file_too_large_to_read(folder, extra):
    text = format_registration(Registration(42, HERE)).replace("{", f'{{"extra": {extra},')
    (folder / "42.json").write_text(text)
    registry = TileRegistry(Home())
    registry.follow_move(42, THERE)
    assert (registry.regions, (folder / "42.json").read_text()) == ({42: HERE}, text)


def test_files_past_the_limit_are_not_left_out_in_silence(folder):
    for number in range(65):
        (folder / f"{number}.json").write_text("{}")
    assert "Only the first 64 files" in TileRegistry(Home()).errors[0]
