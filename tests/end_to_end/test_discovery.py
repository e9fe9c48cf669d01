"""Being found and finding the game, with real mDNS and the usual ports, in a network of the test's own."""

import contextlib
import json
import socket
import subprocess

from tests.rigs.namespace import OTHER_HOST, THIS_HOST, in_namespace, other_host
from tests.rigs.vrchat import VRChat
from tests.rigs.vrchat_app import (
    TOUCH,
    discovering,
    holds_for,
    touch,
    vibration,
    wait_vibration,
    write_settings,
)
from tests.rigs.waiting import wait_for

# An address that no machine in the test's network has, as a VPN's adapter might claim.
VPN_ADDRESS = "10.99.0.77"


@contextlib.contextmanager
def face_tracker():
    with socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.1", 9001))
        yield udp


def listening(app, protocol):
    lines = subprocess.run(["ss", "-Hlnp", protocol], capture_output=True, text=True).stdout.splitlines()
    ours = [line.split()[3] for line in lines if f"pid={app.process.pid}," in line]
    assert ours
    return ours


@in_namespace
def test_the_game_starts_last_dies_in_mid_touch_and_restarts_on_new_ports(home):
    with discovering(home) as app, face_tracker():
        status = app.wait_status(lambda status: status["game"]["running"] is False)
        assert (status["state"], status["problems"]) == ("waiting", [])
        assert [check["state"] for check in app.send("diagnose") if check["link"] == "contacts"] == [
            "unknown"
        ]
        with VRChat({TOUCH: 0.0}) as game:
            game.use_mdns(THIS_HOST, claimed_address=VPN_ADDRESS)
            touch(app, game, 0.5)
            app.wait_status(lambda status: status["game"]["url"] == game.url)
            wait_for(lambda: ("OGB/Enabled", True) in game.written(), "the switch")
        wait_vibration(app, None)
        with VRChat({TOUCH: 0.0}) as game:
            game.use_mdns(THIS_HOST)
            wait_vibration(app, 0.0)
            touch(app, game, 0.25)
            assert app.status()["game"]["url"] == game.url
            (name,) = wait_for(lambda: game.programs, "the game to find us")
            assert "sensa" not in name.lower()
            app.send("quit")
            wait_for(lambda: name in game.goodbyes, "the goodbye")


@in_namespace
def test_the_game_starts_first_and_sends_everything_twice_by_the_lan_address(home):
    with VRChat({TOUCH: 0.0}) as game, face_tracker():
        game.use_mdns(THIS_HOST)
        with discovering(home) as app:
            wait_for(lambda: game.targets, "the game to find us")
            game.send_to(game.targets[0][1], THIS_HOST)
            app.wait_status(lambda status: status["game"]["url"])
            for step in range(1, 17):
                touch(app, game, step / 16)
            rows = [row for row in app.send("list_parameters") if row["name"] == TOUCH and not row["stale"]]
            assert len(rows) == 1
            assert not any(address.startswith(("0.0.0.0", THIS_HOST)) for address in listening(app, "--tcp"))
            app.process.kill()
        # With no goodbye, the game would pass over the name that it knows.
        with discovering(home):
            wait_for(lambda: len(game.programs) == 2, "the game to find us again", 60)


@in_namespace
def test_the_fixed_port_is_taken_only_while_discovery_brings_nothing(home, tmp_path):
    write_settings(home, f"[vrchat]\ndata_folder = {json.dumps(str(tmp_path))}")
    with VRChat({TOUCH: 0.0}) as game:
        game.send_to(9001)
        (tmp_path / "output_log_2026-01-01.txt").write_text(
            f"Service x of type OSCQuery on {game.http_port}\n"
        )
        with discovering(home) as app:
            with face_tracker():
                problem = app.wait_status(lambda status: status["problems"], 60)["summary"]
                assert "9001 is in use" in problem and f"--osc={game.port}:127.0.0.1:19001" in problem
            touch(app, game, 0.5)
            assert app.status()["problems"] == []
            game.use_mdns(THIS_HOST)
            levels = (step % 64 / 64 for step in range(10**6))
            wait_for(lambda: game.send(TOUCH, next(levels)) or app.status()["game"]["ports"] == [19001])
            touch(app, game, 1.0)
            with face_tracker():
                assert len({row["source"] for row in app.send("list_parameters") if not row["stale"]}) == 1


@in_namespace
def test_another_machines_game_is_ignored_until_it_is_allowed(home):
    with other_host() as there, there(lambda: VRChat({TOUCH: 0.0}, host=OTHER_HOST)) as headset:
        there(headset.use_mdns, OTHER_HOST, OTHER_HOST)
        with discovering(home) as app:
            headset.send_to(app.game.osc_port, THIS_HOST)
            wait_for(
                lambda: headset.send(TOUCH, 0.5) or app.status()["game"]["refused_address"] == OTHER_HOST
            )
            holds_for(lambda: vibration(app) is None and not headset.asked, 1.5)
            assert f"Messages from {OTHER_HOST} are refused" in app.cli("doctor").stdout
            headset.targets.clear()
            app.wait_status(lambda status: status["game"]["announced_address"] == OTHER_HOST)
            (offer,) = [check["fix"] for check in app.send("diagnose") if check["link"] == "game"]
            assert offer["command"]["address"] == OTHER_HOST
            assert OTHER_HOST in app.cli("game", "admit").stdout
            touch(app, headset, 0.25)
            app.wait_status(lambda status: status["game"]["url"] == headset.url)
            wait_for(lambda: ("OGB/Enabled", True) in headset.written(), "the switch")


@in_namespace
def test_without_mdns_the_fixed_port_is_still_left_alone_until_the_game_runs(home, tmp_path):
    write_settings(home, f"[vrchat]\ndata_folder = {json.dumps(str(tmp_path))}")
    with socket.socket(type=socket.SOCK_DGRAM) as selfish_responder:
        selfish_responder.bind(("", 5353))
        with discovering(home) as app, VRChat({TOUCH: 0.0}) as game:
            app.wait_status(lambda status: status["game"]["discovery"] == "failed")
            holds_for(lambda: app.status()["game"]["ports"] == [19001], 0.6)
            (tmp_path / "output_log_1.txt").write_text(f"of type OSCQuery on {game.http_port}\n")
            game.send_to(9001)
            touch(app, game, 0.5)


@in_namespace
def test_with_discovery_off_the_fixed_port_is_used_and_nothing_is_announced(home):
    write_settings(home, "[vrchat]\ndiscovery = false")
    with VRChat({TOUCH: 0.0}) as game:
        game.use_mdns(THIS_HOST)
        with discovering(home) as app:
            game.send_to(9001)
            touch(app, game, 0.5)
            ours = listening(app, "--udp")
            assert "127.0.0.1:9001" in ours and not any(address.endswith(":5353") for address in ours)
            assert not game.programs and not game.asked


@in_namespace
def test_a_second_client_is_noticed_in_silence_and_does_not_inherit_the_first_ones_place(home):
    with VRChat({TOUCH: 0.0}) as game, VRChat({TOUCH: 0.0}) as other, discovering(home) as app:
        game.use_mdns(THIS_HOST)
        app.wait_status(lambda status: status["game"]["url"] == game.url)
        other.use_mdns(THIS_HOST)
        app.wait_status(lambda status: status["game"]["other_client"])
        game.crash()
        holds_for(lambda: app.status()["game"]["url"] != other.url, 2)
        app.send("use_other_client")
        app.wait_status(lambda status: status["game"]["url"] == other.url)
        touch(app, other, 0.5)
