"""Decides which notices are heard and which are seen. Others may be looking at the screen."""

from collections.abc import Callable

from sensa_tray.config.desktop_settings import DESKTOP
from sensa_tray.control.snapshot import Notice, NoticeKind, Snapshot
from sensa_tray.desktop.sounds import TUNES
from sensa_tray.messages import Message, code_of, say

# Fixed sentences, because the notices' own name the device.
_NOTIFICATIONS: dict[NoticeKind, str] = {
    "still_stopped": say("desktop.notice.still_stopped"),
    "device_lost": say("desktop.notice.device_lost"),
    "battery_low": say("desktop.notice.battery_low"),
}
_NEWS = {
    "devices": say("desktop.notice.device"),
    **dict.fromkeys(("profiles", "config", "vrchat"), say("desktop.notice.profile")),
}
NOTIFICATION_GAP_S = 300.0
# A device at the edge of its range must not beep all evening.
SOUND_GAPS_S: dict[NoticeKind, float] = {"device_lost": 20.0, "battery_low": 60.0, "stopped": 0.6}


class NoticePresenter:
    def __init__(
        self,
        play: Callable[[list[NoticeKind], float], None],
        notify: Callable[[str], None],
        show: Callable[[], None],
    ) -> None:
        self._play, self._notify, self._show = play, notify, show
        self._last_number = -1
        self._sounded_s: dict[str, float] = {}
        self._shown_s: dict[str, float] = {}

    def update(self, snapshot: Snapshot, now_s: float) -> None:
        fresh = [notice for notice in snapshot.notices if notice.number > self._last_number]
        if not fresh:
            return
        self._last_number = max(notice.number for notice in fresh)
        settings = DESKTOP.of(snapshot.settings)
        kinds = {notice.kind for notice in fresh}
        # Of a stop and a resume that arrive together, only the one that still holds is worth hearing.
        if {"stopped", "resumed"} <= kinds:
            kinds.remove("resumed" if snapshot.stopped else "stopped")
        # A stop also revokes the activation, and must not be drowned by the news of that.
        if snapshot.stopped:
            kinds.discard("deactivated")
        heard = [k for k in TUNES if k in kinds and _due(self._sounded_s, k, SOUND_GAPS_S.get(k, 0.0), now_s)]
        if heard and settings.sounds:
            self._play(heard, settings.volume)
        if "show" in kinds:
            self._show()
        if settings.notifications:
            for text in filter(None, (_discreet(notice) for notice in fresh)):
                if _due(self._shown_s, text, NOTIFICATION_GAP_S, now_s):
                    self._notify(text)


def _due(next_s: dict[str, float], key: str, gap_s: float, now_s: float) -> bool:
    for past in [name for name, due_s in next_s.items() if due_s <= now_s]:
        del next_s[past]
    if key in next_s:
        return False
    next_s[key] = now_s + gap_s
    return True


def _discreet(notice: Notice) -> str:
    if notice.kind != "info":
        return _NOTIFICATIONS.get(notice.kind, "")
    if isinstance(notice.text, Message) and not notice.text.args:
        return notice.text
    # Its arguments may name a device, a profile or an avatar.
    return _NEWS.get(code_of(notice.text).partition(".")[0], say("desktop.notice.other"))
