"""Trackers through the installed command: real UDP in, TCode out."""

import contextlib
import itertools
import json
import math
import sys
import threading
import time
import tomllib

import pytest

from tests.rigs.app import App, sensa
from tests.rigs.tcode_firmware import PtyFirmware, TcpFirmware
from tests.rigs.trackers import anchors, computed, profile, table, track
from tests.rigs.waiting import wait_for

pytestmark = pytest.mark.portable

SELECT = "Sensa/Select/Body"
STROKE = "# Mine.\n" + profile(table(signal="z", channel="stroke", input=[1, 0]), z=track("Sensa/SPS/*"))


@contextlib.contextmanager
def tracking(game, place):
    """Sends a sample every 50 ms. `place` gives z, and the context a way to replace it."""
    done, places = threading.Event(), [place]

    def send():
        for count in itertools.count():
            game.set(anchors(places[-1](), count))
            if done.wait(0.05):
                return

    thread = threading.Thread(target=send, daemon=True)
    thread.start()
    try:
        yield places.append
    finally:
        done.set()
        thread.join()


@pytest.fixture
def mine(home):
    path = home / "profiles" / "mine.toml"
    path.parent.mkdir(parents=True)
    path.write_text(STROKE)
    return path


def saved_input(path):
    return tomllib.loads(path.read_text())["mappings"][0]["input"]


def test_a_device_moves_only_while_activated(home, mine):
    board = TcpFirmware() if sys.platform == "win32" else PtyFirmware()
    with (
        board,
        App(home, "--profile", "mine", "--device", board.spec) as app,
        tracking(app.game, lambda: 0.25),
    ):
        app.wait_connected()
        status = app.wait_status(lambda status: status["signals"]["z"])
        assert "not activated" in status["reasons"]["stroke"]
        assert board.sent_to("L0") == []
        app.cli("activate")
        wait_for(lambda: board.sent_to("L0"), "a move")
        assert board.level("L0") == pytest.approx(9999 * (0.2 + 0.6 * 0.75), abs=2)

        for revoke in (
            lambda: (app.send("stop"), app.send("resume")),
            lambda: (app.send("suspend"), app.send("wake")),
            lambda: app.send("use_profile", name="mine"),
            lambda: mine.write_text(STROKE + "# Edited.\n"),
            lambda: app.game.send("/avatar/change", "avtr_another"),
        ):
            app.send("activate")
            app.wait_status(lambda status: status["channels"]["stroke"])
            revoke()
            status = app.wait_status(lambda status: status["signals"]["z"] and not status["spatial_active"])
            assert status["channels"]["stroke"] is None


def test_calibrating_by_movement_and_by_ends(home, mine):
    with App(home, "--profile", "mine", "--activate") as app:
        result = app.cli("calibrate", "stroke", "--countdown", 0, "--seconds", 0.1)
        assert (result.returncode, "had no value" in result.stderr) == (1, True)
        assert app.cli("calibrate", "strok").returncode == 2
        assert "--seconds" in app.cli("calibrate", "stroke", "--seconds", "nan").stderr

        swing = itertools.cycle((0.1, 0.2, 0.3, 0.2))
        with tracking(app.game, lambda: next(swing)) as move_to:
            result = app.cli("calibrate", "stroke", "--countdown", 1, "--seconds", 2)
            assert result.returncode == 0, result.stderr
            assert result.stdout.count("\a") >= 2
            assert saved_input(mine) == pytest.approx([0.3, 0.1])
            assert mine.read_text().startswith("# Mine.")
            status = app.status()
            assert status["spatial_active"]
            assert [notice["kind"] for notice in status["notices"]].count("countdown") == 3

            move_to(lambda: 0.15)
            app.wait_status(lambda status: math.isclose(status["signals"]["z"] or 0, 0.15, abs_tol=1e-4))
            result = app.cli("calibrate", "1", "--countdown", 0, "--seconds", 0.2)
            assert (result.returncode, "hardly moved" in result.stderr) == (1, True)

            def between_the_ends():
                seen = len(status["notices"])
                app.wait_status(lambda now: len(now["notices"]) >= seen + 4, 60)
                move_to(lambda: 0.4)

            mover = threading.Thread(target=between_the_ends)
            mover.start()
            result = app.cli("calibrate", "z", "--ends", "--countdown", 2)
            mover.join()
            assert saved_input(mine) == pytest.approx([0.15, 0.4]), result.stderr


def test_the_selector_options_are_off_until_chosen(home, mine):
    def choose(value):
        app.game.send(SELECT, value)
        wait_for(
            lambda: any(p["name"] == SELECT and p["value"] == value for p in app.send("list_parameters")),
            "it",
        )

    with App(home, "--profile", "mine") as app, app.game.alive():
        app.game.send("/avatar/change", "avtr_mine")
        choose(0)
        choose(1)
        # Long enough for the housekeeping that would have activated it.
        time.sleep(0.6)
        assert not app.status()["spatial_active"]

        changes = [[["spatial", key], True] for key in ("restore_selection", "activate_on_selection")]
        app.send("change_settings", changes=changes)
        choose(2)
        app.wait_status(lambda status: status["spatial_active"])

        app.send("deactivate")
        app.game.send("/avatar/change", "avtr_mine")
        choose(0)
        wait_for(lambda: (SELECT, 2) in app.game.written(), "the selection to be restored")
        choose(2)
        time.sleep(0.6)
        assert not app.status()["spatial_active"]


def test_a_replay_reads_each_whole_sample_in_its_step(home, tmp_path):
    rules, recording = tmp_path / "rules.toml", tmp_path / "steps.jsonl"
    rules.write_text(
        profile(table(signal="twice", channel="stroke"), z=track(), twice=computed("sum", "z", "z"))
    )
    lines = [{"t": n / 20, "set": anchors(n / 10, n)} for n in range(4)] + [{"t": 1.2}]
    recording.write_text("\n".join(map(json.dumps, lines)))
    result = sensa(home, "replay", recording, "--profile", rules, "--activate", "--json")
    strokes = [json.loads(line)["channels"]["stroke"] for line in result.stdout.splitlines()]
    assert strokes == pytest.approx([0, 0.2, 0.4, 0.6, None])


def test_a_replay_of_single_datagrams_shows_no_torn_sample(home, mine, tmp_path):
    recording, places = tmp_path / "steps.jsonl", (0.1, 0.11, 0.5, 0.2)
    lines = []
    for n, z in enumerate(places):
        pairs = list(anchors(z, n).items())
        # Each in another order, and with one datagram twice.
        for place, pair in enumerate([*pairs[n:], *pairs[:n], pairs[0]]):
            lines.append({"t": n / 20 + place / 1000, "set": dict([pair])})
    recording.write_text("\n".join(map(json.dumps, lines)))
    result = sensa(home, "replay", recording, "--profile", mine, "--activate", "--json")
    strokes = [json.loads(line)["channels"]["stroke"] for line in result.stdout.splitlines()]
    expected = [None] * 4 + [1 - z for z in places for _ in range(6)]
    assert strokes == pytest.approx(expected[: len(lines)])


def test_the_six_axis_demo(home):
    result = sensa(home, "demo", "--scene", "six-axis", "--headless", "--seconds", 2)
    assert result.returncode == 0, result.stderr
    rows = [line.split() for line in result.stdout.splitlines() if line.startswith("channel")]
    assert {row[1] for row in rows if row[2] != "-"} == {"stroke", "surge", "sway", "twist", "roll", "pitch"}
