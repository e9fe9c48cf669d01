import contextlib
import json
import os
import subprocess
import sys

import pytest

from sensa_tray.cli.params import matching
from tests.rigs.app import SENSA, App, environment, sensa
from tests.rigs.waiting import wait_for

NAMES = ["HeadPat", "OGB/Socket/Left Hand/TouchSelf", "OGB/Enabled", "A[1]"]


@pytest.mark.portable
@pytest.mark.parametrize(
    ("search", "found"),
    [
        ("", [0, 1, 2, 3]),
        ("*", [0, 1, 2, 3]),
        ("pat", [0]),
        ("/avatar/parameters/Head", [0]),
        ("left_hand", [1]),
        ("OGB/**", [1, 2]),
        ("OGB/*", [1, 2]),
        ("ogb/*/*/touchself", [1]),
        ("*touch*", [1]),
        ("pat; enabled", [0, 2]),
        ("[1]", [3]),
        ("nothing", []),
    ],
)
def test_searching(search, found):
    assert [NAMES.index(row["name"]) for row in matching([{"name": n} for n in NAMES], search)] == found


def test_without_the_program_it_says_so(home):
    result = sensa(home, "params", "--json")
    assert (result.returncode, result.stdout) == (1, "") and "not running" in result.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a pty")
def test_the_table_is_live_follows_typing_shows_names_as_text_and_restores_the_terminal(home):
    import termios

    ours, theirs = os.openpty()
    os.set_blocking(ours, False)
    modes = termios.tcgetattr(theirs)

    def wait_shown(text):
        shown = bytearray()

        def is_shown():
            with contextlib.suppress(BlockingIOError):
                shown.extend(os.read(ours, 65536))
            assert b"\x1b]0;" not in shown
            return text.encode() in shown

        wait_for(is_shown, lambda: f"{text} in {shown[-2000:]}", 60)

    with App(home) as app, app.game.alive(), contextlib.ExitStack() as stack:
        stack.callback(os.close, ours)
        stack.callback(os.close, theirs)
        app.game.set({"HeadPat": 0.25, "[red]\x1b]0;x": True})
        env = environment(home, {"TERM": "xterm", "COLUMNS": "100", "LINES": "24"})
        table = stack.enter_context(
            subprocess.Popen([*SENSA, "params"], stdin=theirs, stdout=theirs, env=env)
        )
        stack.callback(table.kill)
        wait_shown(r"[red]\x1b]0;x")
        os.write(ours, b"headx\x7f")
        wait_shown("1 of 1 shown")
        app.game.send("HeadPat", 0.75)
        wait_shown("0.7500")
        os.write(ours, b"\x1b")
        wait_shown("\x1b[?1049l")
        assert (table.wait(60), termios.tcgetattr(theirs)) == (0, modes)
        (row,) = json.loads(app.cli("params", "head", "--json").stdout)
        assert (row["name"], row["value"], row["type"]) == ("HeadPat", 0.75, "float")
