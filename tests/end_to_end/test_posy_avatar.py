"""A peer's avatar file, given to the installed command."""

import pytest

from sensa_tray.errors import SensaError
from tests.rigs.app import App
from tests.rigs.posy import Relay
from tests.rigs.vrm import HIPS_M, as_given, document, glb

pytestmark = pytest.mark.portable

# The small avatar would vibrate harder than the stand-in.
PROFILE = """format = 1
allow_spatial = true
[signals.hips]
kind = "posy"
path = "alice/hips"
metric = "y"
[[mappings]]
signal = "hips"
channel = "vibrate"
input = [1.0, 0.5]
"""


def wait_hips(app, height_m):
    return app.wait_status(lambda status: status["signals"]["hips"] == pytest.approx(height_m))


def activate(app):
    app.send("activate")
    app.wait_status(lambda status: status["channels"]["vibrate"])


def rests(status):
    return not status["spatial_active"] and status["channels"]["vibrate"] is None


def test_a_file_is_remembered_and_no_change_of_it_drives_anything_unasked(tmp_path):
    (profile := tmp_path / "hips.toml").write_text(PROFILE)
    with Relay(alice=["bones"]) as relay, relay.streaming("alice"):
        words = "--posy", relay.url, "--profile", profile
        with App(tmp_path, *words) as app:
            wait_hips(app, 0.93)
            activate(app)
            with pytest.raises(SensaError, match="not a VRM file"):
                app.send("give_posy_avatar", peer="alice", head=as_given(b"hello" * 9))
            app.send("give_posy_avatar", peer="bob", head=as_given(glb(document("0.x"))))
            assert app.wait_status(lambda status: status["posy"]["avatars"])["spatial_active"]
            app.send("give_posy_avatar", peer="alice", head=as_given(glb(document())))
            wait_hips(app, HIPS_M)
            assert rests(app.status())
            app.send("remove_posy_avatar", peer="bob")
            assert len(list((tmp_path / "avatars").iterdir())) == 1
        with App(tmp_path, *words, "--activate") as app:
            assert wait_hips(app, HIPS_M)["spatial_active"]
            file = tmp_path / "アリス 1.vrm"
            app.send("change_settings", changes=[[["posy", "avatars", "alice"], f'"{file}"']])
            app.wait_status(lambda status: any("There is no file" in each for each in status["problems"]))
            assert rests(app.wait_status(lambda status: status["signals"]["hips"] is None))
            app.send("activate")
            file.write_bytes(glb(document("0.x"), mesh_bytes=1000))
            app.send("reread_posy_avatar", peer="alice")
            wait_hips(app, HIPS_M)
            assert rests(app.status())
            activate(app)
            app.send("remove_posy_avatar", peer="alice")
            wait_hips(app, 0.93)
            assert rests(app.status())
