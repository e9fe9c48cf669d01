"""The running program beside a game that answers OSCQuery, with no mDNS."""

import json
import socket

import pytest

from tests.rigs.app import App, datagram, sensa
from tests.rigs.buttplug_faulty import FaultyButtplug, record
from tests.rigs.vrchat import VRChat, write_avatar_file
from tests.rigs.vrchat_app import TOUCH, attached, holds_for, touch, vibration, wait_vibration, write_settings
from tests.rigs.waiting import wait_for

pytestmark = pytest.mark.portable

SWITCHES = [("OGB/Enabled", True), ("OGB_ENABLED", True)]
PAT_PROFILE = """
avatars = ["avtr_pats"]
[signals.pat]
kind = "parameter"
path = "HeadPat"
[[mappings]]
signal = "pat"
channel = "vibrate"
"""


def sources(app):
    return {row["source"] for row in app.send("list_parameters") if not row["stale"]}


def test_a_still_contact_lasts_a_crash_ends_it_and_a_restart_revives_nothing(home):
    with VRChat({TOUCH: 0.0}) as game, attached(home, game) as app:
        wait_for(lambda: game.written()[:2] == SWITCHES, "the switches, before any datagram")
        touch(app, game, 0.5)
        holds_for(lambda: vibration(app) == 0.5, 2.6)
        assert len(sources(app)) == 1
        game.crash()
        status = wait_vibration(app, None)
        assert not status["stopped"]
        app.wait_status(lambda status: status["state"] == "waiting" and status["game"]["running"] is False)
        with VRChat({"OGB/Touch/Other/Others": 0.0}, http_port=game.http_port) as restarted:
            wait_for(lambda: restarted.written()[:2] == SWITCHES, "the switches at the new port")
            restarted.send_to(app.game.osc_port)
            restarted.send("VelocityX", 0.5)
            wait_vibration(app, 0.0)
            app.wait_status(lambda status: status["game"]["avatar"]["parts"] == ["zone/Other"])


def test_answers_do_not_vouch_for_another_program(home):
    with VRChat({TOUCH: 0.0}) as game, attached(home, game) as app:
        app.game.send("OGB/Touch/Stranger/Others", 0.75)
        wait_vibration(app, 0.75)
        wait_vibration(app, 0.0)


def test_the_tree_gives_a_start_in_mid_game_even_when_it_is_cut_short(home):
    plug = "OGB/Plug/Main"
    values = {f"{plug}/LengthMult1": 0.01, f"{plug}/LengthMult2": 25.0, f"{plug}/DepthOthers": 0.0}
    values |= {f"{plug}/DepthOthers_PointSeparation": 0.0, TOUCH: 0.25, "表情/" + "笑" * 200: 0.0}
    game = VRChat(values)
    game.spell_in_tree = str
    with game, attached(home, game) as app:
        wait_vibration(app, 0.25)
        assert "/avatar/parameters/OGB" in game.asked
        # The separation that the tree lists as 0 would be full depth.
        game.send(f"{plug}/DepthOthers", 0.9)
        wait_for(lambda: any(row["value"] == pytest.approx(0.9) for row in app.send("list_parameters")))
        assert app.status()["signals"]["depth"] == 0
        game.send(f"{plug}/DepthOthers_PointSeparation", 0.125)
        app.wait_status(lambda status: status["signals"]["depth"] == pytest.approx(0.5))


def test_a_load_drops_what_came_before_it_and_a_tree_that_was_asked_for_earlier(home):
    with VRChat({TOUCH: 0.0}) as game, attached(home, game) as app:
        touch(app, game, 0.5)
        game.tree_gate.clear()
        asked = game.asked.count("/")
        wait_for(lambda: game.asked.count("/") > asked, "a request for the tree")
        switches = len(game.written())
        game.load("avtr_first", {TOUCH: 0.0}, sent_early={"Early": 1.0})
        wait_vibration(app, None)
        wait_for(lambda: game.written()[switches:][:2] == SWITCHES, "the switches")
        game.tree_gate.set()
        assert app.wait_status(lambda s: s["channels"]["vibrate"] is not None)["channels"]["vibrate"] == 0
        assert [row["value"] for row in app.send("list_parameters") if row["name"] == "Early"] == [1.0]


def test_stopping_pausing_and_the_menu_from_inside_the_game(home):
    menu = "\n".join(
        f'{key} = "Sensa/{key}"' for key in ("resume", "intensity", "profile", "stopped", "level")
    )
    gesture = 'stop_gesture = "rock"\nstop_gesture_s = 0.25'
    write_settings(home, f'[avatar_menu]\n{menu}\nprofiles = ["gentle"]\n[vrchat]\n{gesture}')
    with VRChat({TOUCH: 0.0}) as game, attached(home, game) as app:
        touch(app, game, 0.5)
        wait_for(lambda: ("Sensa/level", 0.5) in game.written(), "the level")
        game.send("Sensa/level", 0.5)
        game.send("AFK", True)
        assert wait_vibration(app, None)["paused"] == ["you are AFK"]
        assert "Sensa/level" not in [row["name"] for row in app.send("list_parameters")]
        game.send("AFK", False)
        wait_vibration(app, 0.5)

        for muted in (True, False) * 3:
            game.send("MuteSelf", muted)
        assert "muting" in app.wait_status(lambda status: status["stopped"])["stop_reason"]
        wait_for(lambda: any(name == "Sensa/stopped" and value is True for name, value in game.written()))
        app.send("resume")
        game.set({"GestureLeft": 5, "GestureRight": 5})
        assert "gesture" in app.wait_status(lambda status: status["stopped"])["stop_reason"]
        app.send("resume")

        written = len(game.written())
        game.send("Sensa/Stop", True)
        app.wait_status(lambda status: status["stopped"])
        game.load("avtr_first", {TOUCH: 0.0}, sent_early={"Sensa/Stop": False, "Sensa/resume": True})
        game.send("Sensa/intensity", 0.0)
        wait_for(lambda: ("Sensa/intensity", 1.0) in game.written()[written:], "the slider to be put back")
        assert (app.status()["stopped"], app.status()["intensity"]) == (True, 1)

        written = len(game.written())
        game.set({"Sensa/intensity": 0.5, "Sensa/profile": 1, "Sensa/resume": False})
        game.send("Sensa/resume", True)
        status = app.wait_status(lambda status: not status["stopped"])
        assert (status["intensity"], status["profile"]) == (0.5, "gentle")
        wait_for(lambda: ("Sensa/Stop", False) in game.written()[written:], "the toggle to be put back")
        game.send("Sensa/Stop", True)
        app.wait_status(lambda status: status["stopped"])


def test_the_menu_activates_and_its_toggle_follows_and_writes_have_the_avatars_types(home):
    write_settings(
        home, '[avatar_menu]\nstop = "Halt"\nactivate = "Arm"\nbattery = "Charge"\nstopped = "Off"'
    )
    values = {TOUCH: 0.0, "Arm": False, "Charge": 0, "Off": 0.0}
    with (
        FaultyButtplug(record(0, "Toy", battery=True)) as server,
        VRChat(values) as game,
        attached(home, game, "--device", server.spec) as app,
    ):

        def wait_written(name, value):
            since = len(game.written())
            return lambda: wait_for(lambda: repr((name, value)) in map(repr, game.written()[since:]), name)

        charge, toggle = wait_written("Charge", 85), wait_written("Arm", False)
        touch(app, game, 0.5)
        toggle()
        game.send("Arm", True)
        app.wait_status(lambda status: status["spatial_active"])
        toggle = wait_written("Arm", True)
        game.load("avtr_first", values, sent_early={"Arm": False})
        toggle()
        assert app.status()["spatial_active"]
        charge()
        toggle, stopped = wait_written("Arm", False), wait_written("Off", 1.0)
        game.send("Halt", True)
        toggle()
        stopped()


def test_a_port_given_by_hand_outranks_the_one_that_the_game_reports(home):
    with VRChat({TOUCH: 0.0, "AFK": True}) as game, App(home, "--vrchat", game.url) as app:
        wait_for(lambda: app.game.written()[:2] == SWITCHES, "the switches")
        assert not game.written()
        app.wait_status(lambda status: status["paused"] == ["you are AFK"])


def test_a_world_load_can_pause_until_resumed_with_udp_alone(home):
    write_settings(home, "[vrchat]\npause_after_world_load = true")
    with App(home) as app:
        app.send("resume")
        with app.game.alive():
            wait_for(
                lambda: ("Sensa/Stop", False) in app.game.written(), "the toggle, once the game is known"
            )
            app.game.send("/avatar/change", "avtr_first")
            app.game.send(TOUCH, 0.5)
            status = app.wait_status(lambda status: status["signals"]["contact"] == 0.5)
            assert status["paused"] and status["channels"]["vibrate"] is None
            app.send("resume")
            wait_vibration(app, 0.5)


def test_profiles_follow_the_avatar_and_the_doctor_names_what_is_wrong(home, tmp_path):
    write_settings(home, f"[vrchat]\ndata_folder = {json.dumps(str(tmp_path))}")
    (home / "profiles").mkdir()
    (home / "profiles" / "pats.toml").write_text(PAT_PROFILE)
    write_avatar_file(tmp_path, "avtr_pats", "Pät \x1b[2J", ["VelocityX"])
    with VRChat({TOUCH: 0.0}) as game, attached(home, game) as app:
        touch(app, game, 0.5)
        app.wait_connected()
        result = app.cli("doctor")
        assert result.returncode == 0 and "zone/Hip" in result.stdout, result.stdout

        game.load("avtr_pats", {"Headpat": 0.0})
        status = app.wait_status(lambda status: status["problems"])
        assert (status["profile"], status["game"]["avatar"]["name"]) == ("pats", "Pät [2J")
        result = app.cli("doctor", "--json")
        first = json.loads(result.stdout)["first_broken"]
        assert (result.returncode, first["link"], first["text"]) == (1, "parameters", status["problems"][0])
        assert "HeadPat" in first["text"]
        table = app.cli("params", "head").stdout.splitlines()
        assert [line.split()[:2] for line in table] == [["Name", "Value"], ["Headpat", "-"]]

        game.load("avtr_pats", {"HeadPat": 0.0})
        app.wait_status(lambda status: "config for this avatar leaves out HeadPat" in status["summary"])

        game.load("avtr_plain", {"OGB/HapticsDisabled": True})
        app.wait_status(lambda s: s["profile"] == "default" and "haptics disabled" in s["summary"])
        assert "profile =" not in (home / "settings.toml").read_text()


def test_forwarding_passes_datagrams_on_and_refuses_a_loop(home):
    with socket.socket(type=socket.SOCK_DGRAM) as older_tool, App(home) as app:
        older_tool.bind(("127.0.0.1", 0))
        older_tool.settimeout(20)
        targets = [older_tool.getsockname()[1], f"localhost:{app.game.osc_port}", app.game.port]
        app.send("change_settings", changes=[[["vrchat", "forward"], targets]])
        app.wait_status(lambda status: "would come back" in status["faults"].get("forwarding", ""))
        app.game.send("FT/Jaw", 0.5)
        data, forwarder = older_tool.recvfrom(999)
        assert data == datagram("FT/Jaw", 0.5)
        # A router that sends it back.
        older_tool.sendto(data, ("127.0.0.1", app.game.osc_port))
        app.game.send("FT/Jaw", 0.25)
        assert older_tool.recvfrom(999) == (datagram("FT/Jaw", 0.25), forwarder)
        assert not [name for name, _ in app.game.written() if name == "FT/Jaw"]

        app.send("write_parameter", name="Sensa/Select/Hands", value=2)
        wait_for(
            lambda: any(
                each == ("Sensa/Select/Hands", 2) and type(each[1]) is int for each in app.game.written()
            )
        )


def test_a_wrong_address_is_named(home):
    result = sensa(home, "run", "--headless", "--no-discovery", "--osc-port", 0, "--vrchat", "ftp://x")
    assert result.returncode == 2 and "http://127.0.0.1:" in result.stderr
    with VRChat() as other:
        other.name = "FaceTracker"
        with App(home, "--vrchat", other.url) as app:
            assert "is not VRChat" in app.wait_status(lambda status: status["problems"])["summary"]


def test_the_doctor_works_without_the_program(home):
    with socket.socket(type=socket.SOCK_DGRAM) as taken:
        taken.bind(("127.0.0.1", 0))
        write_settings(
            home, f'profile = "gone"\n[vrchat]\ndiscovery = false\nosc_port = {taken.getsockname()[1]}'
        )
        result = sensa(home, "doctor", "--json")
    report = json.loads(result.stdout)
    broken = {check["link"]: check["text"] for check in report["checks"] if check["state"] == "broken"}
    assert result.returncode == 1 and report["first_broken"]["link"] == "program"
    assert broken.keys() >= {"program", "profile", "port"}
    assert "add --osc=9000:127.0.0.1:19001" in broken["port"] and "--osc-port 19001" in broken["port"]
