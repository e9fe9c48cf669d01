import logging

import pytest

from sensa_tray.cli.console import echo
from sensa_tray.plain_text import LogFormatter

pytestmark = pytest.mark.portable

MARKS = ["\n", "\r", "\x1b[2J", "\x85", "\x9b", "\u2028", "\u202e", "\u2066", "\0", "\udc80"]


@pytest.mark.parametrize("mark", MARKS, ids=ascii)
def test_a_name_stays_on_its_line_in_the_terminal(capsys, mark):
    echo(f"Avatar: 狐{mark}Problems:", "Next")
    first, second, _ = capsys.readouterr().out.split("\n")
    assert (first.isprintable(), first[:9], second) == (True, "Avatar: 狐", "Next")


@pytest.mark.parametrize("mark", MARKS, ids=ascii)
def test_a_name_forges_no_log_record(mark):
    name = f"toy{mark}ERROR"
    record = logging.LogRecord("x", logging.INFO, "", 0, "%s", (name,), (OSError, OSError(name), None))
    first, *rest = LogFormatter().format(record).split("\n")
    assert first.isprintable() and first.endswith("ERROR")
    assert rest and all(line.isprintable() and line.startswith(" ") for line in rest)
