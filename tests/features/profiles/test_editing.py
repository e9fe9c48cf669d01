"""The workbench's commands for profiles and parameters, against the running program."""

import base64
import itertools
import time

import pytest

from sensa_tray.config.library import BUILT_IN
from sensa_tray.errors import SensaError
from sensa_tray.runtime.page_sessions import MAX_SESSIONS, SESSION_TIMEOUT_S, PageSessions
from tests.rigs import trackers
from tests.rigs.app import App
from tests.rigs.tcode_firmware import TcpFirmware
from tests.rigs.waiting import wait_for

PATS = (
    '# Mine.\n[signals.pat]\nkind = "parameter"\npath = "Pat"\n\n'
    '[[mappings]]\nsignal = "pat"\nchannel = "vibrate"\n'
)


@pytest.fixture(scope="module")
def board():
    with TcpFirmware() as running:
        yield running


@pytest.fixture(scope="module")
def app(tmp_path_factory, board):
    with App(tmp_path_factory.mktemp("home"), "--device", board.spec) as running, running.game.alive():
        running.wait_connected()
        yield running


@pytest.fixture
def file(app):
    """The profile in use."""
    path = app.home / "profiles" / "pats.toml"
    path.parent.mkdir(exist_ok=True)
    path.write_text(PATS)
    app.send("use_profile", name="pats")
    yield path
    app.game.send("Pat", 0.0)


def draft_with(app, **keys):
    draft = app.send("open_profile", name="pats")["draft"]
    draft["mappings"][0]["values"] |= keys
    return draft


def previewed(app, draft, condition, send=lambda: None):
    def look():
        app.send("preview_draft", session="test", draft=draft)
        send()
        preview = app.send("read_preview", session="test")
        return preview and condition(preview["channels"])

    wait_for(look, "the preview")


def test_a_draft_follows_the_live_input_and_drives_nothing_until_it_is_saved(app, board, file):
    app.game.send("Pat", 0.5)
    wait_for(lambda: board.level("V0") == 5000)
    since_s, draft = time.perf_counter(), draft_with(app, channel="suck", output=[0, 0.5])
    previewed(app, draft, lambda channels: channels == {"suck": 0.25})
    app.game.send("Pat", 1.0)
    previewed(app, draft, lambda channels: channels == {"suck": 0.5})
    wait_for(lambda: board.level("V0") == 9999)
    assert ({command.axis for command in board.motion(since_s)}, file.read_text()) == ({"V0"}, PATS)

    app.send("save_profile", name="pats", base=PATS, edit=draft)
    wait_for(lambda: (board.level("V0"), board.level("A1")) == (0, 5000))
    assert file.read_text().startswith("# Mine.")
    assert file.with_name("pats.toml.bak").read_text() == PATS


def test_a_tracker_is_previewed_while_stopped_and_that_activates_nothing(app, board, file):
    draft, counts = draft_with(app, channel="stroke"), itertools.count()
    draft["signals"][0]["values"] = {"kind": "track", "path": trackers.TIP, "metric": "z"}
    app.send("stop")
    previewed(
        app,
        draft,
        lambda channels: channels["stroke"] == pytest.approx(0.2, abs=0.01),
        lambda: app.game.set(trackers.anchors(0.2, next(counts))),
    )
    status = app.status()
    assert (status["stopped"], status["spatial_active"], board.sent_to("L0")) == (True, False, [])
    app.send("resume")


@pytest.mark.parametrize("command", ["preview_draft", "save_profile"])
@pytest.mark.parametrize(
    ("keys", "words"),
    [({"input": [1, 1]}, "must differ"), ({"gate": "pta"}, '"pat"'), ({"curve": [[0, 0]]}, "at least 2")],
)
def test_a_faulty_draft_is_refused(app, file, command, keys, words):
    draft = draft_with(app, **keys)
    fields = {"session": "test", "draft": draft}
    with pytest.raises(SensaError, match=words):
        app.send(command, **({"name": "pats", "base": PATS, "edit": draft} if "save" in command else fields))
    assert file.read_text() == PATS


@pytest.mark.parametrize("theirs", [PATS + "# A note.\n", None])
def test_a_file_changed_or_removed_elsewhere_is_not_overwritten(app, file, theirs):
    draft = draft_with(app, attack_ms=9)
    file.write_text(theirs) if theirs else file.unlink()
    with pytest.raises(SensaError, match="changed elsewhere"):
        app.send("save_profile", name="pats", base=PATS, edit=draft)
    assert (file.read_text() if file.exists() else None) == theirs


def test_saving_a_built_in_makes_a_file_that_hides_it_until_deleted(app, file):
    original = (BUILT_IN / "gentle.toml").read_text()
    app.send("save_profile", name="gentle", base=original, edit=PATS)
    assert (BUILT_IN / "gentle.toml").read_text() == original
    assert app.send("open_profile", name="gentle")["text"] == PATS
    app.send("delete_profile", name="gentle")
    assert app.send("open_profile", name="gentle")["text"] == original
    for name, words in (("gentle", "Make a copy"), ("pats", "in use")):
        with pytest.raises(SensaError, match=words):
            app.send("delete_profile", name=name)


def test_the_profile_in_use_stays_in_use_under_its_new_name(app, file):
    app.send("rename_profile", name="pats", new_name="Strokes")
    status = app.status()
    assert (status["profile"], status["settings"]["profile"], file.exists()) == ("Strokes", "Strokes", False)


@pytest.mark.parametrize("name", ["../settings", "a\\b", "", "NUL", "DEFAULT", "x" * 300])
def test_a_name_never_reaches_another_file(app, file, name):
    before = sorted(app.home.rglob("*.toml"))
    for command, fields in {
        "open_profile": {"name": name},
        "create_profile": {"name": name},
        "rename_profile": {"name": "pats", "new_name": name},
        "save_profile": {"name": name, "base": PATS, "edit": PATS, "as_new": True},
    }.items():
        with pytest.raises(SensaError, match="profile"):
            app.send(command, **fields)
    assert sorted(app.home.rglob("*.toml")) == before


def test_an_upload_is_read_as_notepad_saves_it_and_a_bad_one_is_named(app, file):
    def upload(name, content):
        return app.send("upload_profile", file_name=name, content=base64.b64encode(content).decode())

    assert upload("C:\\x\\pats.TOML", PATS.replace("\n", "\r\n").encode("utf-16"))["profile"] == "pats 2"
    assert app.send("open_profile", name="pats 2")["text"] == PATS
    for name, words in (
        ("bad.toml", r"^bad\.toml"),
        ("bad.json", r"bad\.json"),
        ("a.png", "Choose a profile"),
    ):
        with pytest.raises(SensaError, match=words):
            upload(name, b"{nonsense")


def test_touch_it_now_wakes_the_contacts_and_puts_what_is_newly_touched_first(app, file):
    def found():
        return [each["part"] or each["parameter"] for each in app.send("find_movement", session="test")]

    def touch():
        app.game.set({"VelocityY": 3.0, "Ear": next(levels), "VFH/Zone/Touch/Head/Others": 0.5})
        app.game.send("OGB/Orf/Near/TouchOthersClose", False)
        app.game.send("OGB/Orf/Near/TouchOthers", 0.9)
        return found() == ["zone/Head", "Ear", "zone/Held"]

    levels = itertools.cycle((0.2, 0.9))
    app.game.send("VFH/Zone/Touch/Held/Others", 1.0)
    wait_for(lambda: app.send("query_parameters", search="held")["matching"])
    asked = app.game.written().count(("OGB/Enabled", True))
    assert found() == ["zone/Held"]
    wait_for(lambda: app.game.written().count(("OGB/Enabled", True)) > asked, "the switch")
    wait_for(touch, found)


def test_a_preview_that_nobody_reads_ends(app, file):
    app.send("preview_draft", session="left", draft=draft_with(app))
    wait_for(
        lambda: time.sleep(SESSION_TIMEOUT_S + 0.5) or app.send("read_preview", session="left") is None,
        "it",
        60,
    )


def test_work_for_a_page_lasts_while_it_asks_and_only_a_few_pages_are_served():
    class Work:
        closed = False

        def close(self):
            self.closed = True

    now_s = 0.0
    sessions = PageSessions(lambda: now_s)
    works = [sessions.put(str(number), Work()) for number in range(MAX_SESSIONS + 1)]
    assert [work for work in works if work.closed] == works[:1]
    now_s = SESSION_TIMEOUT_S - 0.1
    assert sessions.get("1") is works[1]
    now_s = SESSION_TIMEOUT_S + 0.1
    sessions.expire()
    assert [work for work in works if not work.closed] == [works[1]]
