import json

import pytest

from tests.rigs.app import App, sensa
from tests.rigs.buttplug_faulty import FaultyButtplug, record
from tests.rigs.oscgoesbrrr import HISTORY, config
from tests.rigs.waiting import wait_for

pytestmark = pytest.mark.portable


def test_an_import_is_found_and_drives_the_right_motor_though_the_indices_have_changed(home, tmp_path):
    folder = tmp_path / "OscGoesBrrr"
    env = {"APPDATA": str(tmp_path), "XDG_CONFIG_HOME": str(tmp_path)}
    result = sensa(home, "profile", "import", env=env)
    assert result.returncode == 2 and str(folder) in result.stderr
    toys = record(0, "Other"), record(7, "Lovense Edge", ("Vibrate", "Vibrate"))
    with FaultyButtplug(*toys) as server:
        folder.mkdir()
        document = config(4) | {"intifaceAddress": server.url, "oscProxy": []}
        (folder / "config.json").write_text(json.dumps(document))
        (folder / "backendData.json").write_text(json.dumps(HISTORY))
        result = sensa(home, "profile", "import", "--name", "My toys", env=env)
        assert result.returncode == 0 and 'sensa profile use "My toys"' in result.stdout
        assert "system audio" in result.stdout.partition("Not carried over:")[2]

        def running():
            return {
                (body["DeviceIndex"], scalar["Index"], scalar["Scalar"])
                for _, name, body in list(server.requests)
                if name == "ScalarCmd"
                for scalar in body["Scalars"]
                if scalar["Scalar"]
            }

        with App(home) as app, app.game.alive():
            assert not any(device["paired"] for device in app.status()["devices"])
            app.send("use_profile", name="My toys")
            app.game.send("HeadPat", 1.0)
            assert wait_for(running, "a motor", 60) == {(7, 1, 1.0)}
