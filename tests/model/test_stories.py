"""Orders of events that matter too much to be left to chance, in the model's own actions."""

import pytest

from tests.model.machine import Machine

LUSH = ("lush", "motor1")
STORIES = {
    "settings in two writes": [("save_in_two_writes", "settings", 0)],
    "profile in two writes": [("save_in_two_writes", "profile", 0)],
    "own default away": [("damage_file", "profile", "removed"), ("mend_files",)],
    "settings away": [("damage_file", "settings", "removed"), ("pair", "lush"), ("mend_files",)],
    "toy forgotten": [("forget", "lush"), ("twins_reconnect", ("twin1", "twin2"))],
    "server disabled": [("jog", LUSH), ("enable", "server", False)],
    "twins swapped": [("twins_reconnect", ("twin2", "twin1"))],
    "display name": [("toy_gains_a_display_name", "twin1")],
    "rename fails half way": [
        ("switch_profile", "aimed"),
        ("damage_file", "profile", "cut in a line"),
        ("rename", "edge"),
        ("mend_files",),
        ("restart", False),
    ],
    "import each motor": [("import_and_use", "each motor")],
    "import one motor": [("import_and_use", "one motor")],
    "jog through sleep": [("jog", LUSH), ("sleep",)],
    "stop while not running": [("restart", True), ("touch", True), ("resume",)],
    "parts outlast a rename and a cut file": [
        ("choose_part", "edge", "*/Back"),
        ("rename", "edge"),
        ("switch_profile", "aimed"),
        ("save_in_two_writes", "settings", 0),
    ],
    "fixes in turn": [("enable", "server", False), ("stop",), *[("take_the_offered_fix", "lush")] * 2],
    "remote": [("stop_and_resume_on_the_remote", False), ("stop_and_resume_on_the_remote", True)],
    "late resume": [("resume_overtaken_by_a_stop",), ("resume",)],
}


@pytest.mark.parametrize("story", STORIES)
def test_story(story):
    machine = Machine()
    try:
        machine.wire_is_within_the_wishes()
        for action, *arguments in STORIES[story]:
            getattr(machine, action)(*arguments)
            machine.wire_is_within_the_wishes()
    finally:
        machine.teardown()
