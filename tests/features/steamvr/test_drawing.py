from functools import partial

import pytest

from sensa_tray.control.panel import Press
from sensa_tray.features.devices.api import DeviceStatus, FeelStatus
from sensa_tray.features.registry import Snapshot
from sensa_tray.features.steamvr import drawing, lettering
from sensa_tray.features.steamvr.notices import Notices
from sensa_tray.features.steamvr.scenes import scene_of
from sensa_tray.features.steamvr.wire import Beat
from sensa_tray.messages import LANGUAGES, catalogue, say
from tests.rigs import needs

pytestmark = pytest.mark.portable


def scene(language, drawable=LANGUAGES):
    level = FeelStatus(name="natural", fits=["direct", "natural", "motion", "pulse", "wave"])
    stroke = FeelStatus(name="follow", fits=["direct", "follow", "auto", "lively"])
    device = partial(DeviceStatus, spec="", connected=True, feel=level)
    devices = [
        device(name="Stroker", preset="normal", stroke_feel=stroke),
        device(name="Café 玩具 おもちゃ", battery=12, battery_low=True, strength=75),
        device(name="x\n" * 5000, connected=False),
    ]
    profiles = [f"profile-{number}" for number in range(40)]
    snapshot = Snapshot(version="0", devices=devices, profiles=profiles, profile="default", intensity=0.8)
    snapshot.language = language
    snapshot.paused = [say("vrchat.pause.afk")]
    beat = Beat(
        controller_stop="untested", worn=True, feeling_since=None, start_refused=False, languages=drawable
    )
    return scene_of(snapshot, beat, Notices(), "", 0)


def test_every_choice_can_be_reached_and_stop_fills_its_column_on_every_page():
    shown, waiting, visited, presses = scene("en"), [drawing.Place()], set(), set()
    while waiting:
        visited.add(place := waiting.pop())
        picture = drawing.panel(shown, place)
        assert {picture.target_at(x, y) for x in (0, 180) for y in range(0, 601, 20)} == {Press("stop")}
        for (x0, y0, x1, y1), target in picture.targets:
            assert (
                picture.target_at(x0, y0) == picture.target_at(x1, y1) == target and y1 <= drawing.SIZE_PX[1]
            )
            if isinstance(target, Press):
                presses.add(target)
            elif target.feeling_since is None and target.page < 2 and target.choice_page < 3:
                waiting += {target} - visited - set(waiting)
    owners = [shown.panel, *shown.panel.devices]
    settings = [setting for owner in owners for setting in owner.settings]
    offered = {p for each in settings for p in (each.less, each.more, *(c.press for c in each.choices)) if p}
    assert len(offered) > 50 and offered <= presses


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_fonts_have_every_character_of_the_panel(language):
    if language not in lettering.languages():
        needs.missing("no font for Chinese and Japanese is installed")
    column = LANGUAGES.index(language)
    texts = [each[column] for code, each in catalogue().items() if code.startswith(("steamvr.", "remote."))]
    assert [c for c in set("".join(texts)) - {"\n"} if not lettering._face_for(c, language)] == []
    assert lettering._face_for("\U0010fff0", language) is None


def test_a_language_with_no_font_is_shown_in_english():
    assert scene("ja").panel.resume.label == "再開"
    assert scene("ja", drawable=("en",)).panel.resume.label == "Resume"
