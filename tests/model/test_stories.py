"""Orders of events that matter too much to be left to chance, in the model's own actions."""

import pytest

from tests.model.machine import Machine

LUSH = ("lush", "motor1")
FIX = ("take_the_offered_fix", "lush")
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
    "fixes in turn": [
        ("enable", "server", False),
        ("stop",),
        *[FIX] * 2,
        ("follow_nothing", LUSH),
        ("set_intensity", 0),
        *[FIX] * 2,
        ("release",),
        FIX,
        ("try_a_shared_profile", "edge"),
        ("choose_preset", "careful"),
        ("lengthen_the_stroke_as_offered",),
    ],
    "late resume": [
        ("halt_and_resume_on_the_panel", "stop", False),
        ("halt_and_resume_on_the_panel", "pause", True),
        ("resume_overtaken_by_a_stop",),
        ("resume",),
    ],
    "idle level": [
        ("set_idle", ("board", ""), 1.0),
        ("touch", False),
        ("step_intensity", "less"),
        ("pause",),
        ("resume",),
        ("centre_here",),
        ("touch", True),
        ("take_the_offered_fix", "board"),
        ("centre_here",),
    ],
    "feel while adjusting": [
        ("feel_while_adjusting",),
        ("pause",),
        ("feel_while_adjusting",),
        ("resume",),
        ("halt_and_resume_on_the_panel", "stop", False),
        ("come_back", False),
    ],
    "second client": [
        ("play_in_a_second_client", True),
        ("touch", False),
        ("switch_client",),
        ("come_back", True),
        ("switch_client",),
    ],
    "crash": [
        ("switch_profile", "full"),
        ("switch_profile_for_this_run", "default"),
        ("step_intensity", "less"),
        ("crash",),
        ("resume",),
        ("set_start_paused", True),
        ("restart", False),
        ("resume",),
    ],
}


@pytest.mark.parametrize("story", STORIES)
def test_story(story):
    machine = Machine(guardian=("crash",) in STORIES[story])
    try:
        machine.wire_is_within_the_wishes()
        for action, *arguments in STORIES[story]:
            getattr(machine, action)(*arguments)
            machine.wire_is_within_the_wishes()
    finally:
        machine.teardown()
