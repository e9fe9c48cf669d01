"""What the status says of tiles."""

import pytest

from sensa_tray.config.home import Home
from sensa_tray.features.profiles.service import ProfileService
from sensa_tray.features.tiles import api
from sensa_tray.features.tiles.service import TileService
from sensa_tray.features.tiles.tile_registry import TileRegistry
from sensa_tray.inputs.tiles.regions import Rect
from sensa_tray.runtime.app import Runtime
from sensa_tray.runtime.options import Options
from tests.rigs.waiting import wait_for

pytestmark = pytest.mark.portable


@pytest.mark.parametrize("change", [api.ForgetTile(42), api.RegisterTile(7, (300, 0, 196, 196))])
def test_the_result_of_a_search_goes_when_the_tiles_are_changed(monkeypatch, change):
    monkeypatch.setattr(TileRegistry, "find", lambda self: self.register_found({42: Rect(0, 0, 196, 196)}))
    runtime = Runtime(Home(), Options(), (ProfileService, TileService))
    runtime.start()
    try:
        runtime.send(api.FindTiles())
        wait_for(lambda: api.TILES_STATUS.of(runtime.snapshot()).last_search == "Registered tile 42.")
        runtime.send(change)
        wait_for(lambda: api.TILES_STATUS.of(runtime.snapshot()).last_search == "")
    finally:
        runtime.close()


def test_a_rectangle_on_no_monitor_is_not_blamed_on_a_covered_window():
    tile = api.TileStatus(producer=7, region=(9000, 0, 196, 196), state="unreadable", off_screen=True)
    (check,) = api.checks(api.TilesStatus(tiles=[tile]), hearing=True)
    assert "on no monitor" in check.text and check.fix
