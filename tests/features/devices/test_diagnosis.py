"""Each reason why a touch moves nothing, and its fix, in the running program."""

import msgspec
import pytest

from sensa_tray.config.library import BUILT_IN
from sensa_tray.config.profile import load_profile
from sensa_tray.control.snapshot import Snapshot
from sensa_tray.errors import SensaError
from sensa_tray.features.devices import api as c
from sensa_tray.features.devices.diagnosis import Diagnosis
from sensa_tray.features.vrchat.api import AvatarStatus, GameStatus
from sensa_tray.messages import code_of
from tests.features.devices.test_commands import Program
from tests.rigs.app import App
from tests.rigs.buttplug_faulty import FaultyButtplug, record
from tests.rigs.tcode_firmware import TcpFirmware
from tests.rigs.vrchat import VRChat
from tests.rigs.vrchat_app import attached
from tests.rigs.waiting import wait_for

HEAD, BACK = "VFH/Zone/Touch/Head/Others", "VFH/Zone/Touch/Back/Others"
AIMED = (
    'format = 1\n[signals.c]\nkind = "ogb"\n[[mappings]]\nsignal = "c"\nchannel = "vibrate"\ndevice = "{}"\n'
)


def device(app, name):
    return next(each for each in app.status()["devices"] if each["name"] == name)


def mend(app, name, words, *, is_problem=True):
    """Wait for that reason, and click its fix."""
    found = wait_for(
        lambda: (o := device(app, name)["obstacle"]) and words in o["text"] and o, lambda: device(app, name)
    )
    if is_problem:
        status = app.wait_status(lambda status: status["state"] == "problem")
        assert found["fix"] in [check["fix"] for check in status["checks"] if check["state"] == "broken"]
    fields = dict(found["fix"]["command"])
    app.send(fields.pop("command"), **fields)


def test_each_fix_that_is_offered_sets_the_device_going(home):
    (home / "profiles").mkdir(parents=True)
    (home / "profiles" / "shared.toml").write_text(AIMED.format("Theirs"))
    (home / "profiles" / "other.toml").write_text(AIMED.format("Other"))
    with FaultyButtplug(record(0, "Machine", ("Oscillate",))) as server, App(home) as app, app.game.alive():

        def runs():
            app.game.send(HEAD, 0.5)
            return server.level() == 0.5 and device(app, "Machine")["would_move"]

        app.send("pair_device", spec=f"{server.spec.removeprefix('buttplug:')}#Machine")
        app.game.send(HEAD, 0.5)
        mend(app, "Machine", "None of its motors")
        wait_for(runs)
        wait_for(lambda: device(app, "Machine")["reaction_count"])
        assert app.send("list_avatar_parts") == [
            {"path": "zone/Head", "has_depth": False, "own": 0, "others": 0.5}
        ]
        assert "Machine: A touch would move it now." in app.cli("doctor").stdout
        assert app.send("list_unmatched", profile="shared") == ["Theirs"]
        for command, fields, words, is_problem in [
            ("assign_feature", {"name": "Machine", "feature": "thrust", "channel": "thrust"}, "thrust", True),
            ("use_profile", {"name": "shared"}, "aims at Theirs", True),
            ("configure_device", {"name": "Machine", "enabled": False}, "disabled", True),
            ("release_devices", {}, "released", True),
            ("stop", {}, "stopped", False),
            ("pause", {}, "aused", False),
        ]:
            app.send(command, **fields)
            wait_for(lambda: server.level() == 0 or not server.has_client)
            mend(app, "Machine", words, is_problem=is_problem)
            wait_for(runs, words)
        app.send("pair_device", spec="virtual", name="Other")
        app.send("use_profile", name="other")
        mend(app, "Machine", "only at other devices")
        wait_for(runs)


def test_a_device_that_was_never_there_is_missed_once_only_its_part_is_touched(home):
    with FaultyButtplug(record(0, "Here")) as server, App(home) as app, app.game.alive():
        for name, part in ("Here", "zone/Head"), ("Away", "zone/Back"):
            app.send("pair_device", spec=f"{server.spec}#{name}")
            app.send("set_reactions", name=name, reacts_to={"parts": [part]})
        app.game.send(HEAD, 0.5)
        wait_for(lambda: server.level() == 0.5 and device(app, "Away")["problem"])
        assert app.status()["state"] == "running"
        app.game.set({HEAD: 0.0, BACK: 0.5})
        assert app.wait_status(lambda status: status["state"] == "problem")["summary"].startswith("Away")


@pytest.mark.portable
@pytest.mark.parametrize(
    ("profile", "kind", "chosen", "game", "reason"),
    [
        ("default", "level", {"parts": ["zone/Head"]}, {}, None),
        ("default", "level", {"parts": ["socket/Mouth"]}, {}, "part_missing"),
        ("default", "level", {"parts": ["socket/Mouth"]}, {"avatar": AvatarStatus()}, None),
        ("default", "position", {"parts": ["zone/Head"]}, {}, "needs_depth"),
        ("default", "position", {"parts": ["plug/*"]}, {}, None),
        ("default", "level", {"parts": []}, {}, "nothing_chosen"),
        ("self-only", "level", {"parts": ["*"], "own": False}, {}, "other_party"),
        ("vibrate-only", "position", {"parts": ["*"]}, {}, "channel_unused"),
        ("default", "level", {"parts": ["*"]}, {"traffic": "none"}, "game_silent"),
    ],
)
def test_the_avatar_and_the_chosen_parts_must_fit(profile, kind, chosen, game, reason):
    avatar = AvatarStatus(listed=True, parts=("plug/P", "zone/Head"))
    game = GameStatus(**{"url": "here", "traffic": "heard", "avatar": avatar, **game})
    with Program("virtual") as program:
        for feature in program.wait("virtual").features:
            if feature.kind != kind:
                program.send(c.AssignFeature("virtual", feature.name, "none"))
        program.send(c.SetReactions("virtual", "", c.Reactions(**chosen)))
        status, loaded = program.devices()["virtual"], load_profile(BUILT_IN / f"{profile}.toml")
        Diagnosis(program.service._roster).fill_in([status], loaded, Snapshot(version="", hearing=True), game)
    assert (status.obstacle and code_of(status.obstacle.text)) == (reason and f"devices.why.{reason}")
    assert status.would_move is (reason is None)
    if kind == "position":
        assert "60% of the whole travel, and to 33%" in status.shortened.text
        assert msgspec.convert(status.shortened.fix.command, c.LimitDevice).preset == "normal"


@pytest.mark.parametrize(("profile", "count"), [("movement", 1), ("hands", 1), ("default", 0)])
def test_a_feel_is_offered_where_slow_strokes_would_cut_out(profile, count):
    def offered():
        core, loaded = Snapshot(version="", hearing=True), load_profile(BUILT_IN / f"{profile}.toml")
        checks = Diagnosis(program.service._roster).fill_in(
            [program.wait("virtual")], loaded, core, GameStatus()
        )
        return [check.fix for check in checks if "cuts out" in check.text]

    with Program("virtual") as program:
        fixes = offered()
        assert len(fixes) == count
        for fix in fixes:
            program.send(msgspec.convert(fix.command, c.SetFeel))
        assert not offered()


@pytest.mark.portable
def test_a_toy_that_is_not_paired_buzzes_once_and_never_through_a_stop():
    with FaultyButtplug(record(0, "Hush"), record(1, "Lush")) as server, Program() as program:
        program.send(c.IdentifyDevice(f"{server.spec}#Lush"))
        assert (max(server.levels(1)), server.level(1), any(server.levels(0))) == (0.25, 0, False)
        assert not program.devices()
        written = server.levels(1).count(0.25)
        program.latch.set("a test")
        with pytest.raises(SensaError, match="Output is stopped"):
            program.send(c.IdentifyDevice(f"{server.spec}#Lush"))
        assert server.levels(1).count(0.25) == written


def test_a_game_that_only_answers_is_not_running_and_a_missing_part_is_a_problem(home):
    with VRChat({HEAD: 0.0}) as game, attached(home, game) as app:
        app.wait_connected()
        assert "sent no message" in device(app, "virtual")["obstacle"]["text"]
        assert app.status()["state"] != "running"
        wait_for(lambda: game.send(HEAD, 0.5) or device(app, "virtual")["would_move"], app.status)
        app.send("set_reactions", name="virtual", reacts_to={"parts": ["socket/Mouth"]})
        app.wait_status(lambda status: any("lacks what it reacts to" in text for text in status["problems"]))


@pytest.mark.portable
def test_a_board_is_named_after_its_model_unless_the_user_named_it():
    with TcpFirmware() as board, Program() as program:
        name = program.send(c.PairDevice(board.spec.removeprefix("tcode:"))).name
        assert program.send(c.NameAfterModel(name)) == "TCode"
        program.send(c.ConnectDevice(name))
        assert program.send(c.NameAfterModel(name)) == "OSR2"
        program.send(c.RenameDevice("OSR2", "Mine"))
        assert program.send(c.NameAfterModel("Mine")) == "Mine"
