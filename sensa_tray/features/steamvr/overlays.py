"""The dashboard's panel and the notice in view. Runs in the child."""

import ctypes
import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import openvr
from PIL import Image

from sensa_tray.control.panel import Press
from sensa_tray.features.steamvr import drawing
from sensa_tray.features.steamvr.manifests import APP_KEY, APP_NAME
from sensa_tray.features.steamvr.wire import Scene

# An overlay blinks at each new picture.
_UPLOAD_GAP_S = 0.25
_DOUBLE_CLICK_S = 0.4
# In case the program is frozen, and never takes a notice away.
_LONGEST_NOTICE_S = 5.0
# A queue can be endless.
_MAX_EVENTS = 100


def events(poll: Callable[[Any], object]) -> Iterator[Any]:
    for _ in range(_MAX_EVENTS):
        event = openvr.VREvent_t()
        if not poll(event):
            return
        yield event


class _Overlay:
    def __init__(self, handle: int) -> None:
        self.handle = handle

    def events(self) -> list[Any]:
        return list(events(lambda event: openvr.VROverlay().pollNextOverlayEvent(self.handle, event)[0]))

    def upload(self, image: Image.Image) -> None:
        pixels = ctypes.create_string_buffer(image.tobytes())
        openvr.VROverlay().setOverlayRaw(self.handle, pixels, image.width, image.height, 4)


class Dashboard:
    def __init__(self) -> None:
        api = openvr.VROverlay()
        self._panel, self._thumbnail = map(_Overlay, api.createDashboardOverlay(f"{APP_KEY}.panel", APP_NAME))
        api.setOverlayWidthInMeters(self._panel.handle, 2.0)
        api.setOverlayInputMethod(self._panel.handle, openvr.VROverlayInputMethod_Mouse)
        api.setOverlayMouseScale(self._panel.handle, openvr.HmdVector2_t(*drawing.SIZE_PX))
        self._thumbnail.upload(drawing.thumbnail())
        self.place = self._drawn_place = drawing.Place()
        self._drawn: object = None
        # Clicks are read against the picture that the user has, so Resume answers only a stop that it shows.
        self._picture: drawing.Picture | None = None
        self._uploaded_s = self._settled_s = -math.inf

    def step(self, scene: Scene, worn: bool | None, now_s: float) -> Iterator[Press]:
        api = openvr.VROverlay()
        self._thumbnail.events()
        for event in self._panel.events():
            if event.eventType == openvr.VREvent_OverlayHidden:
                self.place = drawing.Place(self.place.page)
            elif event.eventType == openvr.VREvent_MouseButtonDown:
                yield from self._click(event.data.mouse, now_s)
        in_view = api.isDashboardVisible() and api.isOverlayVisible(self._panel.handle)
        if not in_view or worn is False or self.place.feeling_since != scene.panel.stop_id:
            self.place = replace(self.place, feeling_since=None)
        wanted = scene.panel, scene.footer, self.place
        if (
            wanted != self._drawn
            and (in_view or not self._picture)
            and now_s >= self._uploaded_s + _UPLOAD_GAP_S
        ):
            picture = drawing.panel(scene, self.place)
            self._panel.upload(picture.image)
            self._drawn, self._picture, self._uploaded_s = wanted, picture, now_s
            if replace(self._drawn_place, feeling_since=self.place.feeling_since) != self.place:
                self._settled_s = now_s + _DOUBLE_CLICK_S
            self._drawn_place = self.place

    def _click(self, mouse: Any, now_s: float) -> Iterator[Press]:
        # SteamVR counts rows from the bottom.
        target = self._picture and self._picture.target_at(mouse.x, drawing.SIZE_PX[1] - mouse.y)
        if target == Press("stop"):
            self.place = replace(self.place, choosing=None)
            yield Press("stop")
        elif mouse.button != openvr.VRMouseButton_Left:
            return
        elif target == Press("pause"):
            yield Press("pause")
        elif self.place != self._drawn_place or now_s < self._settled_s:
            # The second half of a double click must not land on what the first has brought up.
            return
        elif isinstance(target, Press):
            yield target
        elif target:
            self.place = target


class NoticeInView:
    """It takes no input: an overlay that does takes the controllers from the game and from our stop."""

    def __init__(self) -> None:
        api = openvr.VROverlay()
        self._overlay = _Overlay(api.createOverlay(f"{APP_KEY}.notice", APP_NAME))
        api.setOverlayWidthInMeters(self._overlay.handle, 0.4)
        below_and_ahead = openvr.HmdMatrix34_t()
        for axis, offset_m in enumerate((0.0, -0.25, -1.0)):
            below_and_ahead[axis][axis], below_and_ahead[axis][3] = 1.0, offset_m
        api.setOverlayTransformTrackedDeviceRelative(
            self._overlay.handle, openvr.k_unTrackedDeviceIndex_Hmd, below_and_ahead
        )
        self._number = 0
        self._hide_s = math.inf

    def step(self, scene: Scene, now_s: float) -> None:
        self._overlay.events()
        if scene.notice and scene.notice_number != self._number:
            self._number, self._hide_s = scene.notice_number, now_s + _LONGEST_NOTICE_S
            self._overlay.upload(drawing.notice(scene.notice, scene.panel.language))
            openvr.VROverlay().showOverlay(self._overlay.handle)
        elif self._hide_s < math.inf and (not scene.notice or now_s >= self._hide_s):
            self._hide_s = math.inf
            openvr.VROverlay().hideOverlay(self._overlay.handle)
