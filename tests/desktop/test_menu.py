import threading
from unittest.mock import Mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensa_tray.config.library import BUILT_IN
from sensa_tray.control import commands
from sensa_tray.control.checks import Check, Fix, Stage
from sensa_tray.control.settings import ConfirmSettings, RestoreSettings, SettingsEdit
from sensa_tray.desktop.actions import Actions
from sensa_tray.desktop.icons import icon
from sensa_tray.desktop.menu import build_view
from sensa_tray.desktop.menu_parts import DesktopState
from sensa_tray.errors import SensaError
from sensa_tray.features.devices import api as devices
from sensa_tray.features.devices.api import DeviceStatus, FeelStatus, FoundDevice, PairingStatus
from sensa_tray.features.profiles.api import group_of
from sensa_tray.features.remote.api import RemoteStatus, RevokeRemote
from sensa_tray.features.steamvr.api import SteamVrStatus
from sensa_tray.features.tiles.api import TilesStatus
from sensa_tray.messages import say
from tests.rigs.assessing import assessed
from tests.rigs.fake_controller import FakeController
from tests.rigs.waiting import wait_for

pytestmark = pytest.mark.portable


class Menu:
    def __init__(self, language="en", extra_checks=(), **fields):
        self.controller, self.failures = FakeController(**fields), []
        assessed(self.controller.current)
        self.controller.current.checks[:0] = extra_checks
        self.tasks = Mock()
        actions = Actions(self.controller, lambda: None, self.failures.append)
        self.view = build_view(
            self.controller.current, DesktopState("Pause", "off", language), actions, self.tasks
        )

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
        tiles=TilesStatus(none_registered=active),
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
    assert " ".join(line.label for line in menu.view.menu[0].children).startswith(problem.strip())


def test_a_fix_is_a_click_that_answers_only_the_stop_that_was_seen():
    def broken(fix):
        return Menu(extra_checks=[Check(Stage.RUN, "other", "broken", "Wrong.", fix=fix)])

    menu = broken(Fix.sending("Go on", commands.Resume()))
    menu.controller.now_s = 12.0
    assert menu.click("Waiting/→ Go on") == commands.Resume(seen=12.0)
    other = broken(Fix("Look", view="devices"))
    other["Waiting/→ Look"].action()
    wait_for(lambda: other.tasks.open_workbench.called)
    other.tasks.open_workbench.assert_called_with("devices")
    assert menu["Waiting/→"].key != other["Waiting/→"].key


def test_pause_and_intensity_are_clicks_and_a_reduced_intensity_is_in_the_first_line():
    assert Menu().click("Pause") == commands.PauseOutput()
    assert Menu().click("Intensity/50%") == commands.SetMasterIntensity(50)
    assert Menu(hearing=True, devices=[toy()]).view.menu[0].label == "Running: Standard"
    for intensity, shown in ((0.5, 50), (0.61, 60), (0.999, 95), (0.001, 5)):
        menu = Menu(hearing=True, devices=[toy()], intensity=intensity)
        assert menu.view.menu[0].label == f"Running: Standard (intensity {shown}%)"
        assert [item.label for item in menu["Intensity"].children if item.checked] == [f"{shown}%"]


def test_a_stroker_has_presets_and_each_device_its_feels():
    stroker = toy("stroker", preset="custom", stroke_feel=FeelStatus(fits=["direct", "follow"]))
    menu = Menu(devices=[stroker, toy(feel=FeelStatus(name="wave", fits=["direct", "wave"]))])
    chosen = menu.click("Devices/stroker/Range and speed: Custom/Normal")
    assert chosen == devices.LimitDevice("stroker", preset="normal")
    chosen = menu.click("Devices/stroker/Stroke feel: Direct/Follow")
    assert chosen == devices.SetFeel("stroker", "follow", kind="position")
    assert menu.click("Devices/toy/Feel: Wave/Direct") == devices.SetFeel("toy", "direct", kind="level")
    assert not [item for item in menu["Devices/toy"].children if item.label.startswith("Range")]


def test_a_device_says_why_it_would_not_move_and_offers_the_fix():
    obstacle = devices.Finding("It is off.", Fix.sending("Connect", devices.ConnectDevices()))
    menu = Menu(devices=[toy(obstacle=obstacle)])
    assert menu["Devices/toy/It is off."] and menu.click("Devices/toy/→ Connect") == devices.ConnectDevices()


def test_everyday_profiles_come_first_and_special_ones_are_a_step_further_in():
    assert [path.stem for path in BUILT_IN.glob("*.toml") if group_of(path.stem) == "own"] == []
    menu = Menu(profiles=["a mine", "gentle", "shader", "default"], profile="shader")
    assert [item.label for item in menu["Profiles"].children if item.label] == [
        "Standard", "Gentle", "a mine", "For special avatars (Screen tile)", "Open profiles folder",
    ]  # fmt: skip
    assert menu.click("Profiles/For special/Screen tile") == commands.UseProfile("shader")


def test_a_machine_that_is_left_to_intiface_is_named_and_not_offered():
    found = FoundDevice(spec="ble:x", name="OSSM", warning="Use Intiface.", can_pair=False)
    item = Menu(pairing=PairingStatus(found=[found]))["Devices/OSSM"]
    assert item.action is None and [line.label for line in item.children] == ["Use Intiface."]


def test_a_warning_is_read_before_pairing():
    found = FoundDevice(spec="tcode:COM7", name="Board", warning="It moves.")
    item = Menu(pairing=PairingStatus(found=[found]))["Devices/Pair Board"]
    assert item.action is None and [line.label for line in item.children] == ["It moves.", "", "Pair it"]


@pytest.mark.parametrize(("language", "stop"), [("zh", "紧急停止"), ("ja", "緊急停止")])
def test_every_line_is_in_the_chosen_language(language, stop):
    device = toy("机", battery=50, preset="full", feel=FeelStatus(fits=["direct"]))
    menu = Menu(language, devices=[device], profiles=["default", "shader"], spatial_used=True, intensity=0.5)
    assert menu.view.menu[2].label.startswith(stop) and not menu.view.tooltip.isascii()
    labels = {item.label for items in every_level(menu.view.menu) for item in items}
    untranslated = {label for label in labels if label.isascii() and label[:1].isalpha()}
    assert untranslated == {"English", "Ctrl+Shift+F9", "Ctrl+Shift+F10", "Pause", "ScrollLock"}


def test_a_scan_shows_its_progress_and_what_is_not_yet_paired():
    found = [FoundDevice(spec="a", name="New", detail="COM3"), FoundDevice(spec="b", name="Old", paired=True)]
    menu = Menu(pairing=PairingStatus(scanning=True, progress=0.6, found=found))
    assert [item.label for item in menu["Devices"].children[-2:]] == [
        "Stop searching (50% done)",
        "Pair New (COM3)",
    ]
    assert menu.click("Devices/Stop searching") == devices.StopScan()


def test_activation_and_tiles_are_offered_only_where_they_can_work():
    assert [item.key for item in Menu(profiles=["default"])["Profiles"].children if item.label] == [
        "profile default",
        "folder",
    ]
    assert Menu(tiles=TilesStatus(none_registered=True))["Profiles/Find screen tiles"].enabled
    assert not Menu(spatial_used=True, stopped=True)["Profiles/Activate"].enabled
    assert Menu(spatial_used=True).click("Profiles/Activate") == commands.Activate()
    assert Menu(spatial_active=True).click("Profiles/Activate") == commands.Deactivate()


def test_centring_is_offered_while_the_profile_follows_a_partner():
    menu = Menu(follows_partner=True)
    menu["Profiles/Centre here"].action()
    wait_for(lambda: menu.tasks.centre_partner.called)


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


def test_the_remote_can_be_revoked_and_steamvr_can_start_us():
    assert not Menu()["Headset/Revoke"].enabled and not Menu()["Headset/Start with"].enabled
    menu = Menu(remote=RemoteStatus(on=True), steamvr=SteamVrStatus(installed=True))
    assert menu.click("Headset/Revoke") == RevokeRemote()
    assert menu.click("Headset/Start with").changes == [(["steamvr", "start_with_steamvr"], True)]
