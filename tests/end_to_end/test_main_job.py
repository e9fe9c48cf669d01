"""The installed command, real UDP in, and TCode out."""

import json
import socket
import sys
import time

import pytest

from tests.rigs.app import App, datagram, sensa
from tests.rigs.tcode_firmware import PtyFirmware, TcpFirmware
from tests.rigs.waiting import wait_for

pytestmark = pytest.mark.portable

TOUCH = "OGB/Touch/Head/Others"
DEPTH = "OGB/Socket/A/DepthOthers"
PAT = '[signals.pat]\nkind = "parameter"\npath = "Pat"\n[[mappings]]\nsignal = "pat"\nchannel = "vibrate"\n'


@pytest.fixture
def board():
    with TcpFirmware() if sys.platform == "win32" else PtyFirmware() as firmware:
        yield firmware


@pytest.fixture
def app(home, board):
    with App(home, "--device", board.spec) as running, running.game.alive():
        running.wait_connected()
        yield running


def wait_level(board, level):
    wait_for(lambda: abs((board.level() or 0) - level * 9999) <= 2, lambda: f"{level}, not {board.level()}")


def test_touch_vibrates_and_depth_strokes(app, board):
    app.game.set({DEPTH: 0.0, TOUCH: 0.5})
    wait_level(board, 0.5)
    assert board.sent_to("L0") == []
    assert "at rest" in app.cli("status").stdout

    tag = f"{DEPTH}_CollisionTag_SPS/Plug/_public"
    app.game.set({f"{DEPTH}_PointSeparation": 0.05, f"{DEPTH}_SenderLossyScaleZ": 0.2, tag: True, DEPTH: 1.0})
    first = wait_for(lambda: board.sent_to("L0"))[0]
    # A depth of 0.75 is a quarter of the way up the starting range, 0.2 to 0.8.
    assert first.value == pytest.approx(3500, abs=2)
    assert first.duration_ms >= 1000
    wait_level(board, 0.75)

    status = json.loads(app.cli("status", "--json").stdout)
    assert status["channels"] == pytest.approx({"vibrate": 0.75, "stroke": 0.25})
    assert (status["stopped"], status["spatial_active"], status["profile"]) == (False, False, "default")
    assert [(device["spec"], device["connected"]) for device in status["devices"]] == [(board.spec, True)]

    app.game.send("/avatar/change", "avtr_next")
    wait_level(board, 0)
    assert app.status()["channels"] == {"vibrate": None, "stroke": None}


def test_a_tap_whose_two_datagrams_arrive_together_is_felt(app, board):
    rise, fall = datagram(TOUCH, 0.8), datagram(TOUCH, 0.0)
    app.game.send_raw(b"#bundle\0" + bytes(8) + b"".join(len(d).to_bytes(4) + d for d in (rise, fall)))
    wait_for(lambda: board.motion() and board.level() == 0)
    assert [command.value for command in board.motion()] == [pytest.approx(8000, abs=2)]


def test_silence_stops_output_and_other_traffic_does_not_restart_it(home, board):
    with App(home, "--device", board.spec) as app:
        app.wait_connected()
        app.game.send(TOUCH, 0.5)
        wait_for(lambda: board.motion() and board.level() == 0)
        app.game.send("VelocityX", 0.1)
        status = app.wait_status(lambda status: status["hearing"])
        assert status["channels"]["vibrate"] is None
        assert "went silent" in status["reasons"]["vibrate"]


def test_the_contacts_are_switched_on_when_first_heard_and_after_each_load(home):
    both = [("OGB/Enabled", True), ("OGB_ENABLED", True)]
    with App(home) as app:
        assert app.game.written() == []
        app.game.send("VelocityX", 0.1)
        assert wait_for(lambda: len(app.game.written()) >= 2 and app.game.written())[:2] == both
        before = len(app.game.written())
        app.game.send("/avatar/change", "avtr_a")
        wait_for(lambda: app.game.written()[before : before + 2] == both)


def test_rubbish_and_a_flood_of_names_are_harmless(app, board):
    app.game.send(TOUCH, 0.5)
    wait_level(board, 0.5)
    for data in (
        b"",
        b"\xff" * 9,
        b"#bundle\0",
        b"/avatar/parameters/\xe5,\x9e\0\0,f\0\0",
        datagram(TOUCH, float("nan")),
    ):
        app.game.send_raw(data)
    for number in range(10_000):
        app.game.send(f"Noise{number}", 0.5)
        if number % 200 == 0:
            app.status()
    wait_for(
        lambda: app.game.send("Last", 1) or any(p["name"] == "Last" for p in app.send("list_parameters"))
    )
    assert app.status()["channels"]["vibrate"] == 0.5


def test_a_busy_port_is_named_and_taken_when_it_is_free(home):
    with socket.socket(type=socket.SOCK_DGRAM) as other:
        other.bind(("127.0.0.1", 0))
        port = other.getsockname()[1]
        with App(home, osc_port=port) as app:
            assert any(str(port) in problem for problem in app.status()["problems"])
            other.close()
            status = app.wait_status(lambda status: status["osc_port"] == port)
            assert not any(str(port) in problem for problem in status["problems"])


def test_edits_apply_live_and_a_bad_one_leaves_the_profile_running(home, app, board):
    path = home / "profiles" / "mine.toml"
    path.write_text(PAT)
    assert app.cli("profile", "use", "mine").returncode == 0
    app.game.send("Pat", 0.8)
    wait_level(board, 0.8)

    edited_s = time.perf_counter()
    path.write_text(PAT + "output = [0, 0.5]\n")
    wait_level(board, 0.4)
    assert board.stops(edited_s)

    path.write_text(PAT + "outptu = [0, 1]\n")
    status = app.wait_status(lambda status: any('"output"' in problem for problem in status["problems"]))
    assert status["channels"]["vibrate"] == pytest.approx(0.4)
    assert "* mine" in app.cli("profile", "list").stdout


def test_a_users_file_hides_the_built_in_profile_in_use(home, app):
    (home / "profiles" / "default.toml").write_text(PAT)
    assert list(app.wait_status(lambda status: "pat" in status["signals"])["signals"]) == ["pat"]


def test_a_saved_choice_that_is_broken_drives_nothing_rather_than_the_default(home):
    assert sensa(home, "profile", "use", "gentle").returncode == 0
    (home / "profiles").mkdir()
    (home / "profiles" / "gentle.toml").write_text("nonsense")
    with App(home) as app:
        status = app.status()
        assert status["channels"] == {}
        assert "gentle.toml" in status["problems"][0]
        (home / "profiles" / "gentle.toml").unlink()
        assert app.wait_status(lambda status: status["channels"])["profile"] == "gentle"


def test_unreadable_settings_hold_output_until_they_are_mended(home, board):
    home.mkdir()
    (home / "settings.toml").write_text("[devices\n")
    with App(home, "--device", board.spec) as app, app.game.alive():
        app.game.send(TOUCH, 0.5)
        app.wait_status(lambda status: status["signals"]["contact"] == 0.5)
        assert board.motion() == []
        (home / "settings.toml").write_text("format = 1\n")
        wait_level(board, 0.5)


def test_a_recording_replays_to_the_same_values(home, tmp_path):
    take = tmp_path / "take.jsonl"
    with App(home, "--record", take) as app, app.game.alive():
        for level in (0.25, 0.5):
            app.game.send(TOUCH, level)
            app.wait_status(lambda status, level=level: status["channels"]["vibrate"] == level)
        app.cli("stop")
        app.cli("resume")
        app.game.send(TOUCH, 0.75)
        app.wait_status(lambda status: status["channels"]["vibrate"] == 0.75)
        assert app.cli("quit").returncode == 0
        assert app.process.wait(20) == 0
    assert json.loads(take.read_text().splitlines()[0])["format"] == 1
    frames = [json.loads(line) for line in sensa(home, "replay", take, "--json").stdout.splitlines()]
    levels = [frame["channels"]["vibrate"] for frame in frames]
    assert [b for a, b in zip([0, *levels], levels, strict=False) if a != b] == [None, 0.25, 0.5, None, 0.75]


@pytest.mark.parametrize(
    ("words", "exit_status", "said"),
    [
        (["status"], 1, "not running"),
        (["stop"], 1, "not running"),
        (["resume"], 1, "not running"),
        (["profile", "use", "gentel"], 2, 'Did you mean "gentle"'),
        (["profile", "check", "absent.toml"], 2, "cannot be read"),
        (["replay", "absent.jsonl"], 2, "cannot be read"),
        (["run", "--no-discovery", "--osc-port", "0", "--profile", "absent"], 2, "no profile"),
        (["run", "--no-discovery", "--osc-port", "0", "--device", "toaster:1"], 2, "toaster"),
        (["explode"], 2, "No such command"),
    ],
    ids=lambda value: " ".join(value[:2]) if isinstance(value, list) else "",
)
def test_failures_say_why(home, words, exit_status, said):
    result = sensa(home, *words)
    assert (result.returncode, result.stdout) == (exit_status, "")
    assert said in result.stderr


def test_a_second_start_leaves_the_first_running(home):
    with App(home) as app:
        second = sensa(home, "--headless", "--no-discovery", "--osc-port", "0")
        assert (second.returncode, "already running" in second.stderr) == (1, True)
        assert app.status()["notices"][-1]["kind"] == "show"


def test_the_demo_needs_nothing_and_shows_bars(home):
    result = sensa(home, "demo", "--headless", "--seconds", "1.6")
    assert result.returncode == 0
    levels = [
        float(line.split()[2]) for line in result.stdout.splitlines() if "vibrate" in line and "." in line
    ]
    assert max(levels) > 0
    assert "virtual" in result.stdout
