"""Words what the child shows. Pure."""

from msgspec.structs import replace

from sensa_tray.control.panel import Button, Press
from sensa_tray.control.snapshot import Snapshot
from sensa_tray.features.remote.api import is_afk, panel_of
from sensa_tray.features.steamvr.api import controller_check
from sensa_tray.features.steamvr.notices import Notices
from sensa_tray.features.steamvr.settings import STEAMVR
from sensa_tray.features.steamvr.wire import Beat, Scene
from sensa_tray.messages import lines_of, say, worded


def scene_of(snapshot: Snapshot, beat: Beat | None, notices: Notices, refusal: str, stops_made: int) -> Scene:
    language = snapshot.language if beat and snapshot.language in beat.languages else "en"
    settings, panel = STEAMVR.of(snapshot.settings), panel_of(snapshot, language)
    if refusal:
        panel = replace(panel, reason=worded(refusal, language))
    elif beat and beat.feeling_since is not None and not snapshot.paused and not snapshot.problems:
        panel = replace(panel, reason=worded(say("steamvr.feeling"), language))
    elif not snapshot.stopped and snapshot.paused and all(map(is_afk, snapshot.paused)):
        panel = replace(panel, reason=worded(say("steamvr.dashboard_is_afk"), language))
    return Scene(
        settings=settings,
        panel=panel,
        footer=worded(
            controller_check(beat.controller_stop if beat else "untested", settings).text, language
        ),
        feel_label=worded(say("steamvr.feel_while_adjusting"), language),
        back_label=worded(say("steamvr.back"), language),
        devices_label=worded(say("steamvr.devices"), language),
        activate=_activation(snapshot, language),
        notice=lines_of(notices.text, language)[0] if notices.text and settings.notices else "",
        notice_number=notices.number,
        stops_made=stops_made,
    )


def _activation(snapshot: Snapshot, language: str) -> Button | None:
    """A stop ends activation, so without this Resume alone would leave the user looking for the desktop."""
    if snapshot.spatial_active or not snapshot.spatial_used:
        return None
    press = None if snapshot.stopped else Press("activate", seen=snapshot.stop_id)
    return Button(worded(say("steamvr.activate"), language), press)
