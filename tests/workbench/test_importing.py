"""The page, in a real browser, imports what the command and the tray do."""

import json

import pytest
from playwright.sync_api import expect

from tests.rigs.app import App, sensa
from tests.rigs.browser import press, workbench
from tests.rigs.buttplug_faulty import FaultyButtplug
from tests.rigs.oscgoesbrrr import HISTORY, config


def choose(page, *paths):
    with page.expect_file_chooser() as chooser:
        press(page, "Import")
    chooser.value.set_files(paths)


def result_in(home):
    return [(home / name).read_text(encoding="utf-8") for name in ("profiles/imported.toml", "settings.toml")]


@pytest.mark.parametrize("way", ["installed", "portable", "tray"])
def test_every_way_gives_the_result_of_the_command(browser, tmp_path, way):
    folder = tmp_path / ("elsewhere" if way == "portable" else "OscGoesBrrr")
    env = {"APPDATA": str(tmp_path), "XDG_CONFIG_HOME": str(tmp_path)}
    source, history = folder / "config.json", folder / "backendData.json"
    folder.mkdir()
    with FaultyButtplug() as server:
        source.write_text(json.dumps(config(4) | {"intifaceAddress": server.url, "oscProxy": []}))
        history.write_text(json.dumps(HISTORY))
        assert sensa(tmp_path / "command", "profile", "import", str(folder), env=env).returncode == 0
        with App(tmp_path / "home", env=env) as app, workbench(browser, app, "profiles") as page:
            if way == "tray":
                app.send("import_profile")
            else:
                if way == "portable":
                    choose(page, source)
                    expect(page.get_by_text("together with the backendData.json")).to_be_visible()
                choose(page, *([history, source] if way == "portable" else [source]))
                expect(page.get_by_role("dialog")).to_contain_text(
                    "The Handy/stroke is limited to 10% to 60%"
                )
    assert result_in(tmp_path / "home") == result_in(tmp_path / "command")
    assert "Lovense Edge/motor2" in result_in(tmp_path / "home")[0]
