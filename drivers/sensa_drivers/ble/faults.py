"""A plain sentence for each way in which Bluetooth fails."""

import logging
import sys

from bleak.exc import (
    BleakBluetoothNotAvailableError,
    BleakBluetoothNotAvailableReason,
    BleakDBusError,
    BleakGATTProtocolError,
)

from sensa_drivers.errors import DeviceError, Fault
from sensa_drivers.messages import say

log = logging.getLogger(__name__)

# Windows shares one link among programs, keeps it a while after the last, and hides a service in use.
IS_WINDOWS = sys.platform == "win32"

_HOW_TO_PERMIT = {
    "win32": say("drivers.ble.permit_windows"),
    "darwin": say("drivers.ble.permit_macos"),
}.get(sys.platform, say("drivers.ble.permit_linux"))

Explanation = tuple[Fault, str]

OFF = Fault.BLUETOOTH_OFF, say("drivers.ble.off")
NO_ADAPTER = Fault.NO_ADAPTER, say("drivers.ble.no_adapter")
NO_SERVICE = (
    Fault.NO_ADAPTER,
    say("drivers.ble.unavailable"),
)
DENIED = Fault.PERMISSION_DENIED, say("drivers.ble.no_permission", hint=_HOW_TO_PERMIT)
HELD = Fault.BUSY, say("drivers.ble.held")
SERVICE_HELD = Fault.BUSY, say("drivers.ble.service_held")
WRONG_SERVICE = Fault.UNSUPPORTED, say("drivers.ble.no_service")
ABSENT = (
    Fault.NOT_FOUND,
    say("drivers.ble.not_found"),
)
REFUSED = Fault.NOT_FOUND, say("drivers.ble.refused")
UNPAIRED = Fault.PERMISSION_DENIED, say("drivers.ble.wants_pairing")
LOST = Fault.LOST, say("drivers.ble.lost")

_Reason = BleakBluetoothNotAvailableReason
_BY_REASON = {
    _Reason.POWERED_OFF: OFF,
    _Reason.NO_BLUETOOTH: NO_ADAPTER,
    _Reason.NO_BLE_CENTRAL_ROLE: NO_ADAPTER,
    _Reason.DENIED_BY_USER: DENIED,
    _Reason.DENIED_BY_SYSTEM: DENIED,
    _Reason.DENIED_BY_UNKNOWN: DENIED,
}
_BY_DBUS_NAME = {
    "org.bluez.Error.NotReady": OFF,
    "org.bluez.Error.AlreadyConnected": HELD,
    "org.freedesktop.DBus.Error.AccessDenied": DENIED,
    "org.freedesktop.DBus.Error.ServiceUnknown": NO_SERVICE,
    "org.freedesktop.DBus.Error.NameHasNoOwner": NO_SERVICE,
}
# Insufficient authentication, authorisation, key size and encryption.
_SECURITY_CODES = (5, 8, 12, 15)


def explain(error: Exception, otherwise: Explanation) -> DeviceError:
    if isinstance(error, DeviceError):
        return error
    # Its text can hold the bytes that were being written.
    log.debug("Bluetooth failed with %s", type(error).__name__)
    return DeviceError(*(_recognise(error) or otherwise))


def _recognise(error: Exception) -> Explanation | None:
    if isinstance(error, BleakBluetoothNotAvailableError):
        return _BY_REASON.get(error.reason, NO_SERVICE)
    if isinstance(error, BleakGATTProtocolError):
        return UNPAIRED if error.code in _SECURITY_CODES else None
    if isinstance(error, BleakDBusError):
        return UNPAIRED if "Not paired" in error.args else _BY_DBUS_NAME.get(error.dbus_error)
    if isinstance(error, PermissionError):
        return DENIED
    # Windows lets one app at a time open a service, and bleak passes on only the words.
    return HELD if str(error).endswith("Access Denied") else None
