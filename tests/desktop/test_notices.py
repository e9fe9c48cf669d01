import array
import io
import wave

import pytest

from sensa_tray.config.desktop_settings import DesktopSettings
from sensa_tray.control.snapshot import Notice
from sensa_tray.desktop import sounds
from sensa_tray.desktop.notices import NoticePresenter
from sensa_tray.features.devices.api import DeviceStatus
from sensa_tray.features.registry import Settings, Snapshot
from sensa_tray.messages import say

pytestmark = pytest.mark.portable


LOST = say("devices.disconnected", name="Lush")


class Listener:
    def __init__(self, **settings):
        self.heard, self.seen = [], []
        self.snapshot = Snapshot(version="0", settings=Settings(desktop=DesktopSettings(**settings)))
        self.snapshot.devices = [DeviceStatus(name="Lush", spec="virtual", connected=True)]
        self._notices = NoticePresenter(
            lambda kinds, _: self.heard.extend(kinds), self.seen.append, lambda: None
        )

    def at(self, now_s, *kinds, text=LOST):
        for kind in kinds:
            self.snapshot.notices.append(Notice(len(self.snapshot.notices) + 1, kind, text))
        self._notices.update(self.snapshot, now_s)
        return self


def test_a_notice_is_announced_once_and_names_no_device():
    listener = Listener().at(0, "device_lost", "battery_low", "info").at(1000)
    assert listener.heard == ["device_lost", "battery_low"]
    assert len(listener.seen) == 3
    assert "Lush" not in "".join(listener.seen)


def test_news_of_an_avatar_or_a_profile_names_neither():
    listener = Listener()
    listener.at(0, "info", text=say("profiles.shortened", name="rough"))
    listener.at(1000, "info", text=say("vrchat.profile_for_avatar", avatar="Vixen", name="rough"))
    listener.at(2000, "info", text=say("runtime.resumed")).at(3000, "info", text="Vixen")
    about_a_profile = "There is news of a profile. See Profiles in the tray."
    assert listener.seen == [
        *[about_a_profile] * 2,
        "Output is resumed.",
        "There is news. See the tray's menu.",
    ]


def test_a_device_that_comes_and_goes_does_not_nag():
    listener = Listener()
    for now_s in range(0, 60, 2):
        listener.at(now_s, "device_lost")
    assert (len(listener.heard), len(listener.seen)) == (3, 1)


def test_a_stop_is_heard_alone_and_shows_nothing():
    listener = Listener()
    listener.snapshot.stopped = True
    listener.at(0, "resumed", "stopped").at(0.25, "deactivated")
    assert (listener.heard, listener.seen) == (["stopped"], [])


def test_a_revoked_activation_and_each_second_of_a_countdown_are_heard():
    listener = Listener().at(0, "deactivated").at(1, "countdown").at(2, "countdown")
    assert listener.heard == ["deactivated", "countdown", "countdown"]


def test_both_can_be_switched_off():
    listener = Listener(sounds=False, notifications=False).at(0, "still_stopped")
    assert (listener.heard, listener.seen) == ([], [])


def test_the_sounds_are_short_distinct_and_follow_the_volume():
    def samples(kind, volume):
        with wave.open(io.BytesIO(sounds.render([kind], volume))) as file:
            return array.array("h", file.readframes(file.getnframes()))

    loudest = [samples(kind, 1.0) for kind in sounds.TUNES]
    assert len({sound.tobytes() for sound in loudest}) == len(sounds.TUNES)
    assert all(len(sound) < sounds.SAMPLE_RATE_HZ and 15_000 < max(sound) < 32_767 for sound in loudest)
    assert max(samples("stopped", 0.5)) == pytest.approx(max(loudest[0]) / 2, abs=1)
