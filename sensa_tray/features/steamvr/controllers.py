"""Reads the controllers, and knows how far their stop can be trusted. Runs in the child."""

import contextlib
import math
from pathlib import Path

import openvr

from sensa_tray.features.steamvr.api import ControllerStop
from sensa_tray.features.steamvr.gestures import BUTTONS, Gestures
from sensa_tray.features.steamvr.manifests import ACTION_SET, ACTIONS, BUZZ
from sensa_tray.features.steamvr.settings import SteamVrSettings
from sensa_tray.features.steamvr.wire import Gesture

_INACTIVE_AFTER_S = 5.0
_FAILURES: dict[int, ControllerStop] = {
    openvr.VREvent_Input_BindingLoadFailed: "binding_failed",
    openvr.VREvent_Input_ActionManifestLoadFailed: "manifest_failed",
}
_ANY_HAND = openvr.k_ulInvalidInputValueHandle


class Controllers:
    def __init__(self, actions_file: Path) -> None:
        self._state: ControllerStop = "untested"
        self._gestures = Gestures()
        self._inactive_from_s = math.inf
        self._inactive = False
        self._buttons: dict[str, int] = {}
        # It must be an array: the package replaces anything else with an empty set.
        self._sets = (openvr.VRActiveActionSet_t * 1)()
        api = openvr.VRInput()
        try:
            api.setActionManifestPath(str(actions_file))
            self._sets[0].ulActionSet = api.getActionSetHandle(ACTION_SET)
            self._buzz = api.getActionHandle(BUZZ)
            self._buttons = {name: api.getActionHandle(path) for name, path in ACTIONS.items()}
        except openvr.OpenVRError:
            # The panel's Stop still works.
            self._state = "manifest_failed"

    @property
    def state(self) -> ControllerStop:
        return "inactive" if self._inactive and self._state in ("untested", "ready") else self._state

    def hear(self, event_type: int) -> None:
        if event_type in _FAILURES:
            self._state = _FAILURES[event_type]
        elif event_type == openvr.VREvent_Input_BindingLoadSuccessful and self._state != "manifest_failed":
            # Another binding needs another test.
            self._state = "untested"

    def step(self, settings: SteamVrSettings, now_s: float) -> Gesture | None:
        buttons = self._read()
        if any(state is not None for state in buttons.values()):
            self._inactive_from_s, self._inactive = math.inf, False
        elif openvr.VROverlay().isDashboardVisible():
            # No program gets the buttons then, so it says nothing of our binding.
            self._inactive_from_s = math.inf
        else:
            self._inactive_from_s = min(self._inactive_from_s, now_s + _INACTIVE_AFTER_S)
            self._inactive |= now_s >= self._inactive_from_s
        if gesture := self._gestures.step(buttons, settings, now_s):
            self._state = "ready"
        return gesture

    def buzz(self) -> None:
        with contextlib.suppress(openvr.OpenVRError):
            openvr.VRInput().triggerHapticVibrationAction(self._buzz, 0, 0.3, 150, 1, _ANY_HAND)

    def _read(self) -> dict[str, bool | None]:
        buttons: dict[str, bool | None] = dict.fromkeys(BUTTONS)
        api = openvr.VRInput()
        # Buttons that cannot be read count as inactive, which is reported.
        with contextlib.suppress(openvr.OpenVRError):
            if self._buttons:
                api.updateActionState(self._sets)
            for name, handle in self._buttons.items():
                data = api.getDigitalActionData(handle, _ANY_HAND)
                buttons[name] = bool(data.bState) if data.bActive else None
        return buttons
