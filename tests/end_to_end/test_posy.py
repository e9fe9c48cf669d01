"""The installed command against a relay on a real socket."""

import json
import socket
import subprocess
import sys

import pytest

from sensa_tray.config.home import Home
from sensa_tray.control.client import Client, NotRunningError
from tests.rigs.app import SENSA, App, environment, sensa
from tests.rigs.posy import EVERYTHING, Relay, frame, peers, prefixed
from tests.rigs.waiting import wait_for

pytestmark = pytest.mark.portable

PROFILE = """format = 1
allow_spatial = true
[signals.mouth]
kind = "posy"
path = "alice/jawOpen"
[[mappings]]
signal = "mouth"
channel = "vibrate"
"""


@pytest.fixture
def profile(tmp_path):
    path = tmp_path / "mouth.toml"
    path.write_text(PROFILE)
    return path


def wait_vibrate(app, level):
    return app.wait_status(lambda status: status["channels"]["vibrate"] == level)


def wait_problem(app, words):
    return app.wait_status(lambda status: any(words in problem for problem in status["problems"]))


def test_a_peer_drives_a_device_stops_and_replays(tmp_path, profile):
    recording = tmp_path / "run.jsonl"
    words = "--profile", profile, "--device", "virtual", "--record", recording
    with Relay(alice=EVERYTHING, bob=EVERYTHING) as relay, App(tmp_path, "--posy", relay.url, *words) as app:
        relay.wait_tiers(alice="FULL", bob="OFF")
        app.game.set({"Posy/alice/jawOpen": 1.0, "Posy/alice": 1})
        with relay.streaming("alice", jaw=51):
            status = app.wait_status(lambda status: status["signals"]["mouth"] == 0.2)
            assert status["channels"]["vibrate"] is None
            app.send("activate")
            app.wait_status(lambda status: any(f["output"] for f in status["devices"][0]["features"]))
        wait_vibrate(app, None)
        wait_problem(app, "No poses arrive from the Posy peer alice")
        relay.send({"t": "silence", "uid": "alice", "reason": "tracking_error"})
        status = app.wait_status(lambda status: status["posy"]["peers"][0]["state"] == "silent")
        assert not any("Posy" in problem for problem in status["problems"])
        relay.hang_up()
        wait_for(lambda: len(relay.told("subscribe")) == 4, "a second connection")
        with relay.streaming("alice", jaw=255):
            wait_vibrate(app, 1)
            relay.send({"t": "peers", "remove": ["alice"]})
            wait_vibrate(app, None)
        wait_problem(app, "name another in the profile: bob")
        app.send("quit")
        app.process.wait(30)
    # With the input's own notices of loss taken out, as if its thread had hung, the engine still stops.
    steps = [json.loads(line) for line in recording.read_text().splitlines()[1:]]
    for step in steps:
        step["events"] = [event for event in step["events"] if event[0] != "lost"]
    recording.write_text("".join(json.dumps(step) + "\n" for step in steps))
    replayed = sensa(tmp_path, "replay", recording, "--profile", profile, "--json").stdout.splitlines()
    frame_s, levels = None, set()
    for step, line in zip(steps, map(json.loads, replayed), strict=True):
        for event in step["events"]:
            if event[1:3] == ["posy:alice", "Posy/alice"]:
                frame_s = step["t"] - event[4]
        levels.add(level := line["channels"]["vibrate"])
        assert level is None or step["t"] - frame_s < 0.351
    assert levels == {None, 0.2, 1}


def test_settings_and_profile_changes_apply_while_it_runs(tmp_path, profile):
    with Relay(alice=["bones"], bob=[]) as relay, App(tmp_path, "--profile", profile) as app:
        wait_problem(app, "no relay is set")
        saved = {"url": relay.url + "/room?key=hush", "tier": "minimal", "uid": "me", "token": "hush"}
        app.send("change_settings", changes=[[["posy", key], value] for key, value in saved.items()])
        relay.wait_tiers(alice="MINIMAL", bob="OFF")
        assert [(hello["uid"], hello["token"]) for hello in relay.told("hello")] == [("me", "hush")]
        with relay.streaming("alice"):
            status = wait_problem(app, 'does not send jawOpen. Its sender has to declare "expressions"')
        assert status["settings"]["posy"]["token"] == "(hidden)"
        assert status["posy"]["relay"] == relay.url
        relay.send(peers(alice=["expressions"]))
        relay.send(prefixed("alice", frame(1, 1, face=bytes(18), version=4)))
        wait_problem(app, "too old")
        profile.write_text(PROFILE.replace("alice", "bob"))
        relay.wait_tiers(alice="OFF", bob="MINIMAL")
        app.send("change_settings", changes=[[["posy", "url"], None]])
        app.wait_status(lambda status: not status["posy"]["relay"])
        assert len(relay.told("hello")) == 1


def test_the_saved_token_goes_to_no_other_relay_and_a_refusal_is_explained(tmp_path, profile):
    with Relay() as saved, Relay() as other:
        (tmp_path / "settings.toml").write_text(f'[posy]\nurl = "{saved.url}"\ntoken = "hush"\n')
        other.greeting = [{"t": "error", "code": "BAD_VERSION", "detail": "posy/2 only"}]
        with App(tmp_path, "--profile", profile, "--posy", other.url) as app:
            wait_problem(app, "refused to let us join: BAD_VERSION (posy/2 only)")
        assert {hello["token"] for hello in other.told("hello")} == {""}
        assert saved.heard == []


def test_a_relay_that_is_down_is_a_problem_and_a_bad_address_an_error(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        with App(tmp_path, "--posy", f"ws://{address}") as app:
            assert not wait_problem(app, "cannot be reached")["stopped"]
        quiet = "--headless", "--no-discovery", "--osc-port", 0, "--game-port", closed.getsockname()[1]
        result = sensa(tmp_path, "run", *quiet, "--posy", address)
    assert result.returncode == 2
    assert "ws://HOST:PORT" in result.stderr


def test_nothing_of_the_protocol_is_imported_unless_a_relay_is_set(tmp_path):
    script = """
import sys
from sensa_tray.cli.run import started
from sensa_tray.config.home import Home
from sensa_tray.runtime.options import Options
with started(Home(), Options(demo=True, discovery=False, profile="posy")) as runtime:
    print(runtime.snapshot().posy.wanted, [name for name in sys.modules.copy() if "inputs.posy" in name])
"""
    run = subprocess.run(
        [sys.executable, "-c", script], env=environment(tmp_path), capture_output=True, text=True
    )
    assert run.stdout.strip().endswith("['demo'] []"), run.stderr


def test_the_demo_streams_over_a_socket_and_drives_both_channels(tmp_path):
    def driven():
        assert demo.poll() is None
        try:
            status = client.status(60)
        except NotRunningError:
            return None
        return status["channels"].get("stroke") and status["channels"].get("vibrate") and status

    client = Client(Home(tmp_path))
    command = [*SENSA, "demo", "--scene", "posy", "--headless", "--seconds", "120"]
    with subprocess.Popen(command, env=environment(tmp_path), stdout=subprocess.DEVNULL) as demo:
        try:
            assert wait_for(driven, "the demo to drive", 90)["posy"]["peers"][0]["name"] == "demo"
            client.send(b'{"command": "quit"}')
            assert demo.wait(30) == 0
        finally:
            demo.kill()
