"""The installed command, set up to meet the stand-in for VRChat."""

import contextlib
import sys
import time

from tests.rigs import namespace
from tests.rigs.app import SENSA, App
from tests.rigs.waiting import wait_for

TOUCH = "OGB/Touch/Hip/Others"


def write_settings(home, text):
    home.mkdir(parents=True, exist_ok=True)
    (home / "settings.toml").write_text(text, encoding="utf-8")


def without(*flags):
    """The command, less some of the flags that `App` always gives, and their values."""
    script = (
        "import sys; from sensa_tray.cli import main\n"
        f"for flag in {flags!r}:\n"
        "    at = sys.argv.index(flag); del sys.argv[at : at + (1 if flag == '--no-discovery' else 2)]\n"
        "sys.exit(main())"
    )
    return [sys.executable, "-c", script] if flags else SENSA


@contextlib.contextmanager
def attached(home, game, *words):
    """It is told the game's address, and writes to the port that the game reports."""
    with App(
        home, "--vrchat", game.url, "--device", "virtual", *words, command=without("--game-port")
    ) as app:
        game.send_to(app.game.osc_port)
        app.wait_status(lambda status: status["game"]["url"] and status["game"]["avatar"]["id"])
        yield app


def discovering(home, *words):
    """With no flag about the network, as a user starts it."""
    assert namespace.is_inside()
    command = without("--no-discovery", "--osc-port", "--game-port")
    return App(home, "--device", "virtual", *words, command=command)


def vibration(app):
    return app.status()["channels"]["vibrate"]


def wait_vibration(app, level):
    return app.wait_status(lambda status: status["channels"]["vibrate"] == level)


def touch(app, game, level):
    """Repeated, in case the game has not found us yet."""
    wait_for(lambda: game.send(TOUCH, level) or vibration(app) == level, app.status, 60)


def holds_for(condition, seconds):
    """For what must stay so: a slow machine makes this check less often, and never fail."""
    end_s = time.monotonic() + seconds
    while time.monotonic() < end_s:
        assert condition()
        time.sleep(0.05)
