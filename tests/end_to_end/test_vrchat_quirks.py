"""The running program beside what real clients are reported to do."""

import pytest

from tests.rigs.vrchat import VRChat, spelt
from tests.rigs.vrchat_app import TOUCH, attached, holds_for, touch, vibration, wait_vibration, write_settings
from tests.rigs.waiting import wait_for

pytestmark = pytest.mark.portable

PROFILE = """
[signals.pat]
kind = "parameter"
path = "なで"
[signals.tail]
kind = "parameter"
path = "VF12_Tail"
[[mappings]]
signal = "pat"
channel = "vibrate"
"""


def check(app, link):
    return wait_for(lambda: [each for each in app.send("diagnose") if each["link"] == link], link)[0]


def click(app, link):
    fields = dict(check(app, link)["fix"]["command"])
    app.send(fields.pop("command"), **fields)


def test_names_that_the_game_escapes_or_renumbers_and_a_menu_that_is_offered(home):
    write_settings(home, 'profile = "pats"\n[avatar_menu]\nstop = "停止"')
    (home / "profiles").mkdir()
    (home / "profiles" / "pats.toml").write_text(PROFILE, encoding="utf-8")
    values = {"なで": 0.0, "停止": False, "VF73_Tail": 0.0, "Sensa/Level": 0.0}
    with VRChat(values) as game, attached(home, game) as app:
        game.send("なで", 0.5)
        wait_vibration(app, 0.5)
        assert "なで" in [row["name"] for row in app.send("list_parameters")]
        problem = app.wait_status(lambda status: status["problems"])["summary"]
        assert "It has VF73_Tail" in problem and "VF*_Tail" in problem and "なで" not in problem
        click(app, "avatar menu")
        wait_for(lambda: ("Sensa/Level", 0.5) in game.written(), "the level")
        game.send("停止", True)
        app.wait_status(lambda status: status["stopped"])
        app.send("resume")
        wait_for(lambda: (spelt("停止"), False) in game.written(), "the toggle")


def test_a_second_client_drives_and_pauses_nothing_until_it_is_chosen(home):
    with VRChat({TOUCH: 0.0}) as game, VRChat({TOUCH: 0.0}) as other, attached(home, game) as app:
        game.send("VelocityX", 0.5)
        touch(app, game, 0.25)
        other.send_to(app.game.osc_port)
        other.set({"AFK": True, TOUCH: 1.0})
        assert "second VRChat client" in app.wait_status(lambda status: status["problems"])["summary"]
        holds_for(lambda: vibration(app) == 0.25, 0.5)
        other.send("AFK", False)
        click(app, "client")
        touch(app, other, 0.75)
        game.send(TOUCH, 1.0)
        holds_for(lambda: vibration(app) != 1.0, 0.5)
        assert app.cli("game", "switch").returncode == 0
        touch(app, game, 0.5)
        app.wait_status(lambda status: status["game"]["url"] == game.url)


def test_what_only_the_tree_tells_is_confirmed_or_expires_and_a_lost_afk_end_is_found(home):
    with VRChat({TOUCH: 0.0}) as game, attached(home, game) as app:
        game.load("avtr_first", {TOUCH: 0.5, "AFK": False})
        wait_vibration(app, 0.5)
        game.tree_gate.clear()
        wait_vibration(app, None)
        game.tree_gate.set()
        wait_vibration(app, 0.5)
        game.send("AFK", True)
        wait_vibration(app, None)
        assert "still paused" in app.cli("resume").stdout
        # So soon after a load, a false in the tree counts only once the tree has shown the true.
        app.wait_status(lambda status: not status["game"]["afk_in_doubt"])
        game.lose("AFK", False)
        wait_vibration(app, 0.5)
        game.lose(TOUCH, 0.0)
        wait_vibration(app, 0.0)


def test_a_game_that_exits_does_not_wait_for_a_long_timeout_and_a_cut_tree_is_named(home):
    write_settings(home, "source_timeout_s = 60")
    game = VRChat({TOUCH: 0.0, "笑" * 200: 0.0})
    game.spell_in_tree = str
    with game, attached(home, game) as app:
        assert "cut short" in check(app, "tree")["text"]
        touch(app, game, 0.5)
        game.crash()
        app.wait_status(lambda status: status["channels"]["vibrate"] is None, 20)
