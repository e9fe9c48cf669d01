"""One connection to SteamVR, on one thread. Runs in the child."""

import contextlib
import math
import os
from collections.abc import Callable

import openvr

from sensa_tray.config.home import Home
from sensa_tray.features.steamvr import lettering, manifests
from sensa_tray.features.steamvr.controllers import Controllers
from sensa_tray.features.steamvr.overlays import Dashboard, NoticeInView, events
from sensa_tray.features.steamvr.wire import BEAT_S, Beat, News, Pressed, Quitting, Scene, Stopped

_SENSOR_SETTLE_S = 1.0
# SteamVR can refuse a manifest's application for a while after taking the manifest.
_START_RETRY_S, _START_TRIES = 1.0, 5
_WORN = {
    openvr.k_EDeviceActivityLevel_UserInteraction: True,
    openvr.k_EDeviceActivityLevel_UserInteraction_Timeout: True,
    openvr.k_EDeviceActivityLevel_Idle: False,
    openvr.k_EDeviceActivityLevel_Standby: False,
    openvr.k_EDeviceActivityLevel_Idle_Timeout: False,
}
_HEADSET = openvr.k_unTrackedDeviceIndex_Hmd


class PanelRefusedError(Exception):
    pass


class Session:
    def __init__(self, home: Home, as_overlay: bool, tell: Callable[[News], None]) -> None:
        self._tell = tell
        self._languages = lettering.languages()
        manifests.write(home)
        # A background application neither starts SteamVR nor keeps it alive. An overlay would start it.
        openvr.init(openvr.VRApplication_Background)
        if as_overlay:
            openvr.shutdown()
            openvr.init(openvr.VRApplication_Overlay)
        self._manifest = str(manifests.application_file(home))
        # Before the first event or action is read. The actions load without it, under another name.
        with contextlib.suppress(openvr.OpenVRError):
            openvr.VRApplications().addApplicationManifest(self._manifest)
            openvr.VRApplications().identifyApplication(os.getpid(), manifests.APP_KEY)
        self._controllers = Controllers(manifests.actions_file(home))
        try:
            self._dashboard = Dashboard()
        except openvr.OpenVRError as error:
            raise (error if as_overlay else PanelRefusedError()) from None
        self._notice = NoticeInView()
        self._stops_confirmed = 0
        self._sensed: tuple[bool | None, float] = None, -math.inf
        self._worn: bool | None = None
        self._start_wanted: bool | None = None
        self._start_failures, self._start_due_s = 0, math.inf
        self._beat: Beat | None = None
        self._beat_due_s = -math.inf

    def step(self, scene: Scene, now_s: float) -> bool:
        """False once SteamVR is closing."""
        for event in events(openvr.VRSystem().pollNextEvent):
            if event.eventType == openvr.VREvent_Quit:
                self._tell(Quitting())
                openvr.VRSystem().acknowledgeQuit_Exiting()
                return False
            self._controllers.hear(event.eventType)
        if gesture := self._controllers.step(scene.settings, now_s):
            self._tell(Stopped(gesture))
        if scene.stops_made > self._stops_confirmed:
            self._stops_confirmed = scene.stops_made
            self._controllers.buzz()
        self._read_sensor(now_s)
        for press in self._dashboard.step(scene, self._worn, now_s):
            self._tell(Pressed(press))
        self._notice.step(scene, now_s)
        self._keep_start(scene.settings.start_with_steamvr, now_s)
        self._report(now_s)
        return True

    def _read_sensor(self, now_s: float) -> None:
        system, worn = openvr.VRSystem(), None
        # Without a sensor, lying still would count as taking it off.
        with contextlib.suppress(openvr.OpenVRError):
            if system.getBoolTrackedDeviceProperty(_HEADSET, openvr.Prop_ContainsProximitySensor_Bool):
                worn = _WORN.get(system.getTrackedDeviceActivityLevel(_HEADSET))
        if worn != self._sensed[0]:
            self._sensed = worn, now_s
        elif now_s - self._sensed[1] >= _SENSOR_SETTLE_S:
            self._worn = worn

    def _keep_start(self, wanted: bool, now_s: float) -> None:
        if wanted != self._start_wanted:
            self._start_wanted, self._start_failures, self._start_due_s = wanted, 0, now_s
        if now_s < self._start_due_s:
            return
        api = openvr.VRApplications()
        with contextlib.suppress(openvr.OpenVRError):
            if self._start_failures:
                api.addApplicationManifest(self._manifest)
            api.setApplicationAutoLaunch(manifests.APP_KEY, wanted)
        if bool(api.getApplicationAutoLaunch(manifests.APP_KEY)) == wanted:
            self._start_failures, self._start_due_s = 0, math.inf
        else:
            self._start_failures += 1
            self._start_due_s = now_s + _START_RETRY_S if self._start_failures < _START_TRIES else math.inf

    def _report(self, now_s: float) -> None:
        beat = Beat(
            controller_stop=self._controllers.state,
            worn=self._worn,
            feeling_since=self._dashboard.place.feeling_since,
            start_refused=self._start_failures >= _START_TRIES,
            languages=self._languages,
        )
        if beat != self._beat or now_s >= self._beat_due_s:
            self._beat, self._beat_due_s = beat, now_s + BEAT_S
            self._tell(beat)
