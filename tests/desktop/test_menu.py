import threading
from unittest.mock import Mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensa_tray.control import commands
from sensa_tray.control.settings import ConfirmSettings, RestoreSettings, SettingsEdit
from sensa_tray.desktop.actions import Actions
from sensa_tray.desktop.icons import icon
from sensa_tray.desktop.menu import DesktopState, build_view
from sensa_tray.errors import SensaError
from sensa_tray.features.devices import api as devices
from sensa_tray.features.devices.api import DeviceStatus, FoundDevice, PairingStatus
from sensa_tray.messages import say
from tests.rigs.assessing import assessed
from tests.rigs.fake_controller import FakeController
from tests.rigs.waiting import wait_for

pytestmark = pytest.mark.portable


class Menu:
    def __init__(self, **fields):
        self.controller, self.failures = FakeController(**fields), []
        assessed(self.controller.current)
        actions = Actions(self.controller, lambda: None, self.failures.append)
        self.view = build_view(self.controller.current, DesktopState("Pause", "off"), actions, Mock())

    def __getitem__(self, path):
        items = self.view.menu
        for start in path.split("/"):
            item = next(item for item in items if item.label.startswith(start))
            items = item.children
        return item

    def click(self, path):
        before = len(self.controller.sent)
        self[path].action()
        return wait_for(lambda: self.controller.sent[before:])[0]


def toy(name="toy", **fields):
    return DeviceStatus(name=name, spec="virtual", connected=True, state="connected", **fields)


def every_level(items):
    yield items
    for item in items:
        yield from every_level(item.children)


@given(st.lists(st.text(min_size=1), unique=True, max_size=3), st.booleans(), st.booleans())
def test_no_name_or_state_moves_the_stop_or_breaks_a_line(names, stopped, active):
    menu = Menu(
        stopped=stopped,
        spatial_active=active,
        profiles=names,
        devices=[toy(name, problem=name * 50) for name in names],
        pairing=PairingStatus(found=[FoundDevice(spec=name, name=name, detail=name) for name in names]),
    )
    assert [item.label for item in menu.view.menu[1:]] == [item.label for item in Menu().view.menu[1:]]
    for items in every_level(menu.view.menu):
        assert len({item.key for item in items}) == len(items)
        assert all(len(item.label) <= 80 and not set(item.label) & set("\0\t\n\u202e") for item in items)


def test_live_numbers_do_not_change_the_menu():
    first = Menu(hearing=True, channels={"vibrate": 0.1}, devices=[toy(battery=81)])
    assert first.view == Menu(hearing=True, channels={"vibrate": 0.9}, devices=[toy(battery=79)]).view
    assert first["Devices/toy"].label == "toy: connected, battery 80%"
    assert Menu(devices=[toy(battery=9, battery_low=True)])["Devices/toy"].label.endswith("battery low")


def test_the_first_line_is_the_problem_and_unfolds_to_its_fix():
    problem = say("vrchat.port_busy", port=9001, flag="--osc=9000:127.0.0.1:9002")
    menu = Menu(faults={"port": problem})
    assert (menu.view.look, menu.view.menu[0].label) == (
        "problem",
        "UDP port 9001 is in use by another program",
    )
    assert " ".join(line.label for line in menu.view.menu[0].children) == problem.strip()
    assert Menu(stopped=True, stop_reason="the tray menu")["Stopped/Choose"].label.endswith("sensa resume")


def test_a_scan_shows_its_progress_and_what_is_not_yet_paired():
    found = [FoundDevice(spec="a", name="New", detail="COM3"), FoundDevice(spec="b", name="Old", paired=True)]
    menu = Menu(pairing=PairingStatus(scanning=True, progress=0.6, found=found))
    assert [item.label for item in menu["Devices"].children[-2:]] == [
        "Stop searching (50% done)",
        "Pair New (COM3)",
    ]
    assert menu.click("Devices/Stop searching") == devices.StopScan()


def test_activation_is_offered_only_where_it_can_work():
    assert not Menu()["Activate"].enabled
    assert not Menu(spatial_used=True, stopped=True)["Activate"].enabled
    assert Menu(spatial_used=True).click("Activate") == commands.Activate()
    assert Menu(spatial_active=True).click("Activate") == commands.Deactivate()


def test_a_stop_does_not_wait_behind_a_slow_choice():
    menu, release = Menu(profiles=["slow"]), threading.Event()
    menu.controller.answers[commands.UseProfile] = lambda _: release.wait()
    menu.click("Profiles/slow")
    assert menu.click("Emergency stop") == commands.Stop("the tray menu")
    release.set()


def test_a_refusal_is_shown_and_a_bug_stops_output():
    menu = Menu(devices=[toy()])
    menu.controller.answers[commands.Resume] = Mock(side_effect=SensaError("Not now."))
    menu.controller.answers[devices.ReleaseDevices] = Mock(side_effect=KeyError)
    menu.click("Resume")
    assert wait_for(lambda: menu.failures) == ["Not now."]
    menu.click("Devices/Release")
    wait_for(lambda: commands.Stop("an internal error") in menu.controller.sent, "the stop")


def test_at_16_px_the_icons_differ_without_colour_and_show_on_any_panel():
    greys = [
        icon(look, False, 16).convert("LA").tobytes() for look in ("waiting", "running", "stopped", "problem")
    ]
    for index, grey in enumerate(greys):
        solid = [light for light, alpha in zip(grey[::2], grey[1::2], strict=True) if alpha > 200]
        assert sum(light < 110 for light in solid) > 20 and sum(light > 150 for light in solid) > 20
        for other in greys[:index]:
            assert sum(abs(a - b) > 60 for a, b in zip(grey, other, strict=True)) > 40


def test_an_edit_that_waits_is_confirmed_as_it_was_seen_and_damage_is_undone():
    menu = Menu(settings_edit=SettingsEdit(cut_short=True, can_restore=True, revision="seen"))
    assert menu.click("Devices/Apply the edited settings/Apply") == ConfirmSettings("seen")
    assert menu.click("Devices/Restore the settings") == RestoreSettings()
