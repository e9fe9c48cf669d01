"""The windows that lead from a first run to a paired, tested device. Each call waits for the user."""

import contextlib

from sensa_tray.config.desktop_settings import DESKTOP
from sensa_tray.control.snapshot import Snapshot
from sensa_tray.desktop import APP_NAME
from sensa_tray.desktop.actions import Actions
from sensa_tray.desktop.dialogs import Dialogs, NoDialogError
from sensa_tray.desktop.view import one_line
from sensa_tray.errors import SensaError
from sensa_tray.features.devices import api as devices
from sensa_tray.features.devices.api import DEVICE_STATUSES, PAIRING_STATUS, FoundDevice
from sensa_tray.features.devices.settings import DEVICES
from sensa_tray.features.importing import api as importing
from sensa_tray.messages import say

MAX_OFFERED = 8
MAX_SENTENCES = 5
WELCOME = (
    f"{APP_NAME} is running. Its icon is in the tray, and its menu has the emergency stop.\n\n"
    "No device is paired yet. Switch yours on, or start Intiface, and then search for it."
)


def is_first_run(snapshot: Snapshot) -> bool:
    return (
        DESKTOP.of(snapshot.settings).welcome
        and not DEVICE_STATUSES.of(snapshot)
        and not DEVICES.of(snapshot.settings)
    )


def found_label(found: FoundDevice) -> str:
    return one_line(found.name, 36) + (f" ({one_line(found.detail, 30)})" if found.detail else "")


def unpaired(snapshot: Snapshot) -> list[FoundDevice]:
    return [found for found in PAIRING_STATUS.of(snapshot).found if not found.paired][:MAX_OFFERED]


class Pairing:
    def __init__(self, actions: Actions, dialogs: Dialogs) -> None:
        self._actions, self._dialogs = actions, dialogs
        self._send, self._snapshot = actions.controller.send, actions.controller.snapshot

    def welcome(self) -> None:
        text, choices = WELCOME, {"Search for devices": self.add_device, "Do not ask again": self._stay_quiet}
        if self._send(importing.FindImport()):
            text += " Settings of OscGoesBrrr were found, which can be imported in place of a search."
            choices = {"Import OscGoesBrrr's settings": self._import} | choices
        try:
            self._dialogs.offer(text, choices, dismiss="Not now")
        except NoDialogError:
            self._dialogs.tell("No device is paired yet. In the tray, choose Devices, Add a device.")

    def offer_import(self) -> None:
        path = self._send(importing.FindImport())
        if not path:
            raise SensaError(say("desktop.no_import"))
        text = f"This makes a new profile from {path}, switches to it, and pairs the devices named there."
        self._dialogs.offer(text, {"Import": self._import})

    def add_device(self) -> None:
        while True:
            self._send(devices.ScanDevices())
            try:
                self._dialogs.wait("Searching for devices…", self._scan_progress, dismiss="Stop searching")
            except NoDialogError:
                self._dialogs.tell("Searching. What is found will be listed in the tray, under Devices.")
                return None
            self._send(devices.StopScan())
            snapshot = self._snapshot()
            found = unpaired(snapshot)
            headline = "Choose your device." if found else "No new device was found. Is it switched on?"
            text = "\n\n".join([headline, *PAIRING_STATUS.of(snapshot).notes])
            chosen = self._dialogs.choose(
                text, [*map(found_label, found), "Search again", "Enter an address"]
            )
            if chosen is None:
                return None
            if chosen < len(found):
                return self.pair(found[chosen])
            if chosen > len(found):
                return self._pair_by_address()

    def pair(self, found: FoundDevice) -> None:
        if not found.warning or self._dialogs.confirm(found.warning, f"Pair {found_label(found)}"):
            self._offer_test(self._send(devices.PairDevice(found.spec)), found.warning)

    def test(self, name: str) -> None:
        self._dialogs.tell(self._send(devices.RunDeviceTest(name)))

    def rename(self, name: str) -> None:
        self._dialogs.ask_until_accepted(
            f"Type a new name for {one_line(name)}.",
            name,
            lambda new_name: new_name == name or self._send(devices.RenameDevice(name, new_name)),
        )

    def _stay_quiet(self) -> None:
        self._actions.save("welcome", False)

    def _import(self) -> None:
        imported: importing.Imported = self._send(importing.ImportProfile(use=True))
        lines = [f"The profile {imported.profile} is now in use.", *_first_few(imported.done)]
        if imported.skipped:
            lines += ["", "Not carried over:", *_first_few(imported.skipped)]
        self._dialogs.offer("\n".join(lines), {"Search for devices": self.add_device}, dismiss="Done")

    def _scan_progress(self) -> float | None:
        pairing = PAIRING_STATUS.of(self._snapshot())
        return pairing.progress if pairing.scanning else None

    def _pair_by_address(self) -> None:
        paired = self._dialogs.ask_until_accepted(
            "Type the device's address, such as tcode:COM3, tcode:udp://HOST:8000 or buttplug:ws://HOST:12345.",
            "",
            lambda spec: self._send(devices.PairDevice(spec.strip())),
        )
        if paired:
            self._offer_test(paired, "")

    def _offer_test(self, paired: devices.Paired, already_shown: str) -> None:
        lines = [f"{one_line(paired.name)} is paired. It connects by itself when VRChat is heard."]
        if paired.warning not in ("", already_shown):
            lines.append(paired.warning)
        lines.append("A test runs it gently for a few seconds. Do not wear it for the first one.")
        with contextlib.suppress(NoDialogError):
            if self._dialogs.confirm("\n\n".join(lines), "Test it", dismiss="Done"):
                self.test(paired.name)


def _first_few(sentences: list[str]) -> list[str]:
    """A window does not scroll, and its buttons must stay on the screen."""
    more = len(sentences) - MAX_SENTENCES
    return [one_line(text, 200) for text in sentences[:MAX_SENTENCES]] + [f"And {more} more."] * (more > 0)
