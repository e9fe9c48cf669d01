"""Tiles drawn in a window on a real X screen, and the motion read off a serial port."""

import contextlib
import json
import socket
import subprocess
import time

import psutil
import pytest
from pythonosc.osc_bundle import OscBundle

from sensa_tray.inputs.tiles.packet import FIELDS
from sensa_tray.simulation.tiles import TileWindow
from tests.rigs import needs
from tests.rigs.app import SENSA, App, environment, sensa
from tests.rigs.desktop import Desktop
from tests.rigs.tcode_firmware import PtyFirmware
from tests.rigs.waiting import wait_for

SPATIAL = ("--profile", "shader", "--activate")


@pytest.fixture
def desktop(tmp_path):
    with Desktop(tmp_path / "desktop") as desktop:
        yield desktop


@pytest.fixture
def display(desktop):
    return {"DISPLAY": desktop.env["DISPLAY"]}


@pytest.fixture
def open_window(home, display):
    try:
        import tkinter  # noqa: F401
    except ImportError:
        needs.missing("this Python has no Tk")
    with contextlib.ExitStack() as stack:
        yield lambda *producers: stack.enter_context(
            contextlib.closing(TileWindow(producers, 196, environment(home, display)))
        )


def wait_tile(app, state, **fields):
    def matches(status):
        tile = status["tiles"]["tiles"][0]
        return tile["state"] == state and all(tile[key] == value for key, value in fields.items())

    return app.wait_status(matches, 60)


def wait_strokes(board):
    since_s = time.perf_counter()

    def span():
        values = [command.value for command in board.sent_to("L0", since_s)]
        return values and max(values) - min(values)

    wait_for(lambda: (span() or 0) > 1000, "strokes on the wire", 60)


def wait_still(app, board):
    app.wait_status(lambda status: status["channels"]["stroke"] is None)
    wait_for(lambda: not board.sent_to("L0", time.perf_counter() - 0.4), "the strokes to end")


def frame_heard(app):
    return next(p["value"] for p in app.send("list_parameters") if p["name"] == "Sensa/Shader/42/Frame")


def test_motion_through_a_freeze_a_cover_the_wrap_and_a_moved_window(home, display, open_window):
    window = open_window(42)
    with PtyFirmware() as board, App(home, *SPATIAL, "--device", board.spec, env=display) as app:
        assert "Sensa/Shader/42 at (80, 80), 196x196" in app.cli("shader", "find").stdout
        wait_strokes(board)
        wait_for(lambda: "being read" in app.cli("shader", "list").stdout, "the list", 60)

        window.change(frozen=True)
        with app.game.alive():
            wait_tile(app, "frozen")
            app.wait_status(lambda status: any("tile 42 is frozen" in text for text in status["problems"]))
        wait_still(app, board)
        window.change(frozen=False, frame=30000)
        wait_strokes(board)

        window.change(cover=(9, 9, 16, 16))
        wait_tile(app, "live", repaired=1.0)
        wait_strokes(board)
        window.change(cover=(0, 0, 33, 28))
        wait_tile(app, "unreadable")
        wait_still(app, board)

        window.change(cover=None, frame=60000)
        wait_for(lambda: frame_heard(app) >= 60000, "the new clock")
        window.change(frame=65500)
        wait_for(lambda: frame_heard(app) < 30000, "the wrap")
        wait_strokes(board)

        window.change(place=(700, 400))
        wait_tile(app, "live", region=[700, 400, 196, 196])
        wait_strokes(board)
        saved = home / "tiles" / "42.json"
        wait_for(lambda: json.loads(saved.read_text())["region"] == [700, 400, 196, 196], "the saved place")

        assert app.cli("shader", "forget", 42).returncode == 0
        wait_still(app, board)
        assert not saved.exists()


def test_nothing_is_captured_or_imported_until_a_profile_uses_a_tile(home, display, open_window):
    open_window(7, 8)
    found = json.loads(sensa(home, "shader", "find", "--json", env=display).stdout)
    assert [tile["producer"] for tile in found["tiles"]] == [7, 8]
    (home / "profiles").mkdir()
    (home / "profiles" / "one.toml").write_text(
        'format = 1\n[signals.a]\nkind = "track"\npath = "Sensa/Shader/8"\nmetric = "z"\n'
        '[signals.b]\nkind = "track"\npath = "Sensa/Shader/9"\nmetric = "z"\n'
    )

    def states(status):
        return [tile["state"] for tile in status["tiles"]["tiles"]]

    with App(home, env=display) as app:
        assert states(app.status()) == ["unused", "unused"]
        libraries = " ".join(each.path for each in psutil.Process(app.process.pid).memory_maps())
        assert not [name for name in ("numpy", "zxing", "libxcb") if name in libraries]
        app.send("use_profile", name="one")
        status = app.wait_status(
            lambda status: states(status) == ["unused", "live"] and status["signals"]["a"]
        )
        assert any("tile 9 is not registered" in text for text in status["problems"])
        app.send("use_profile", name="default")
        app.wait_status(lambda status: states(status) == ["unused", "unused"])


def test_a_screen_that_shrinks_stops_the_tile_and_nothing_else(home, tmp_path, desktop, display, open_window):
    window, root = open_window(42), desktop.x.screen().root
    window.change(place=(700, 400))
    (file,) = window.save_registrations(tmp_path)
    with App(home, *SPATIAL, "--registration", file, env=display) as app:
        wait_tile(app, "live", saved=False)
        outputs = root.xrandr_get_screen_resources()
        desktop.x.xrandr_set_crtc_config(outputs.crtcs[0], outputs.config_timestamp, 0, 0, 0, 1, [])
        root.xrandr_set_screen_size(640, 480, 170, 127)
        desktop.x.sync()
        wait_tile(app, "unreadable")
        assert not app.wait_status(lambda status: status["channels"]["stroke"] is None)["stopped"]
        window.change(place=(80, 80))
        wait_tile(app, "live", region=[80, 80, 196, 196])


def test_a_profile_for_any_tile_misses_one_only_while_none_is_in_view(home, display, open_window):
    def complaints():
        return [text.partition(".")[0] for text in app.status()["problems"] if "tile" in text]

    with App(home, *SPATIAL, env=display) as app, app.game.alive():
        wait_for(lambda: complaints() == ["No screen tile is registered"], complaints)
        app.send("register_tile", producer=7, region=[600, 80, 196, 196])
        wait_for(lambda: complaints() == ["Screen tile 7 is not visible"], complaints)
        open_window(42)
        app.send("find_tiles")
        wait_for(lambda: complaints() == [], complaints, 60)
        wait_tile(app, "unreadable", producer=7)


def test_the_tray_item_registers_a_tile(home, desktop, open_window):
    desktop.start_window_manager()
    desktop.start_panel()
    open_window(42)
    with App(home, *SPATIAL, env=desktop.env, headless=False) as app:
        desktop.click("Profiles", "Find screen tiles")
        status = app.wait_status(lambda status: status["tiles"]["last_search"], 60)
        assert status["tiles"]["last_search"] == "Registered tile 42."


def test_wayland_is_explained(home, display):
    with App(home, *SPATIAL, env=display | {"WAYLAND_DISPLAY": "wayland-0"}) as app:
        result = app.cli("shader", "find")
        assert result.returncode == 1
        assert "Log in to an X11 session" in result.stderr
        app.send("register_tile", producer=42, region=[0, 0, 196, 196])
        assert not wait_tile(app, "no_screen")["stopped"]
        app.wait_status(lambda status: "under Wayland" in status["tiles"]["capture_error"])


def test_an_empty_screen_registers_nothing(home, display):
    result = sensa(home, "shader", "find", env=display)
    assert result.returncode == 1
    assert "No tile was found" in result.stderr


def test_the_bridge_sends_every_producer_and_invalidates_them_at_its_end(
    home, tmp_path, display, open_window
):
    files = open_window(42, 7).save_registrations(tmp_path)
    with socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.1", 0))
        words = ["--registration", files[0], "--registration", files[1], "--port", udp.getsockname()[1]]
        command = [*SENSA, "shader", "bridge", *map(str, words), "--watch", "--duration", "120"]
        udp.settimeout(60)
        with subprocess.Popen(command, env=environment(home, display), stdout=subprocess.PIPE) as process:
            try:
                while len(messages := list(OscBundle(udp.recv(65535)))) < 24:
                    pass
            finally:
                process.terminate()
            lines = process.communicate()[0].splitlines()
        udp.setblocking(False)
        with contextlib.suppress(BlockingIOError):
            while True:
                last = OscBundle(udp.recv(65535))
    prefixes = [f"/avatar/parameters/Sensa/Shader/{producer}/" for producer in (42, 7)]
    assert [each.address for each in messages] == [prefix + field for prefix in prefixes for field in FIELDS]
    assert [(each.address, each.params) for each in last] == [
        (prefix + "Valid", [0.0]) for prefix in prefixes
    ]
    assert process.returncode == 0
    assert [source["valid"] for source in json.loads(lines[0])["sources"]] == [False, False]


def test_the_bridge_saves_a_registration(home, tmp_path, display, open_window):
    open_window(42)
    saved, region = tmp_path / "saved.json", ("--region", 60, 60, 300, 240)
    sensa(home, "shader", "bridge", *region, "--producer-id", 41, "--save-registration", saved, env=display)
    assert not saved.exists()
    sensa(home, "shader", "bridge", *region, "--producer-id", 42, "--save-registration", saved, env=display)
    assert json.loads(saved.read_text())["region"] == [60, 60, 300, 240]


def test_the_demo_strokes_from_its_own_window(home, display, open_window):
    with PtyFirmware() as board:
        words = ["demo", "--scene", "shader", "--headless", "--activate", "--device", board.spec]
        with subprocess.Popen(
            [*SENSA, *words], env=environment(home, display), stdout=subprocess.DEVNULL
        ) as demo:
            try:
                wait_strokes(board)
            finally:
                demo.terminate()
    assert demo.returncode == 0


def test_the_demo_without_a_display_says_so(home):
    result = sensa(home, "demo", "--scene", "shader", "--headless", "--seconds", 1)
    assert result.returncode == 1
    assert "DISPLAY is not set" in result.stderr
