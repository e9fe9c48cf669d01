"""The computer's serial ports. Listing them opens none."""

import os
import sys
from collections.abc import Sequence

from serial.tools.list_ports_common import ListPortInfo

from sensa_drivers.errors import DeviceError, Fault
from sensa_drivers.features import plain_text
from sensa_drivers.link import Found
from sensa_drivers.messages import say

RESTART_WARNING = say("drivers.tcode.restarts_on_connect")

# These name only the USB chip, which printers and body trackers use too.
_USUAL_CHIPS = {
    (0x10C4, 0xEA60): "CP210x",
    (0x1A86, 0x7523): "CH340",
    (0x1A86, 0x55D4): "CH9102",
    (0x1A86, 0x55D3): "CH343",
    (0x303A, 0x1001): "ESP32",
    (0x2341, 0x0043): "Arduino Uno",
    (0x0403, 0x6001): "FT232",
}
# Every CP210x leaves the factory with this serial number, so it identifies nothing.
_FACTORY_SERIAL_NUMBERS = {"", "0", "0001"}


def listed() -> Sequence[ListPortInfo]:
    try:
        from serial.tools import list_ports
    except (ImportError, AttributeError):
        # Wine lacks a function that pyserial looks up. A port can still be opened by its name.
        return []
    return list_ports.comports()


def usb_identity(port: ListPortInfo) -> str:
    """The chip and its serial number or, if it has none of its own, the socket that it is plugged into."""
    if port.vid is None or port.pid is None:
        return ""
    chip = f"{port.vid:04X}:{port.pid:04X}"
    serial_number = plain_text(port.serial_number or "").upper()
    if serial_number not in _FACTORY_SERIAL_NUMBERS:
        return f"{chip}:{serial_number}"
    return f"{chip}@{plain_text(port.location or '')}"


def port_named(path: str, ports: Sequence[ListPortInfo]) -> ListPortInfo | None:
    # On Windows, resolving COM3 opens it, which can restart the board.
    resolved = path.removeprefix("\\\\.\\") if sys.platform == "win32" else os.path.realpath(path)
    names = {path.casefold(), resolved.casefold()}
    return next((port for port in ports if port.device.casefold() in names), None)


def locate(path: str, identity: str, ports: Sequence[ListPortInfo]) -> str:
    """Where the paired board is now. It never settles on a port that may be some other device."""
    if not identity:
        return path
    here = port_named(path, ports)
    if here is not None and usb_identity(here) == identity:
        return path
    matches = [port for port in ports if usb_identity(port) == identity]
    if len(matches) == 1 and not identity.endswith("@"):
        return matches[0].device
    if here is None:
        raise DeviceError(Fault.NOT_FOUND, say("drivers.tcode.not_plugged_in", path=path))
    raise DeviceError(
        Fault.NOT_FOUND,
        say("drivers.tcode.other_device", path=path),
    )


def describe(port: ListPortInfo) -> Found:
    chip = _USUAL_CHIPS.get((port.vid or 0, port.pid or 0))
    identity = usb_identity(port)
    about = plain_text(port.description or "")
    return Found(
        spec=f"tcode:{port.device}",
        name=say("drivers.tcode.serial_port", name=plain_text(port.device).rpartition("/")[2]),
        detail=chip or ("" if about == "n/a" else about),
        warning=RESTART_WARNING,
        likely=chip is not None,
        options={"usb": identity} if identity else {},
    )
