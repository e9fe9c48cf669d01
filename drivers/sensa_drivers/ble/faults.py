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

log = logging.getLogger(__name__)

_HOW_TO_PERMIT = {
    "win32": "Allow it under Settings, Privacy & security, Radios and Other devices.",
    "darwin": "Allow it under System Settings, Privacy & Security, Bluetooth.",
}.get(sys.platform, 'Join the bluetooth group with "sudo usermod -aG bluetooth $USER", then log in again.')

Explanation = tuple[Fault, str]

OFF = Fault.BLUETOOTH_OFF, "Bluetooth is switched off. Switch it on in the system's settings."
NO_ADAPTER = Fault.NO_ADAPTER, "This computer has no Bluetooth LE adapter. Plug one in."
NO_SERVICE = (
    Fault.NO_ADAPTER,
    "Bluetooth is not available on this computer. Plug in an adapter, and start the Bluetooth service.",
)
DENIED = Fault.PERMISSION_DENIED, f"This program has no permission to use Bluetooth. {_HOW_TO_PERMIT}"
HELD = Fault.BUSY, "Another app on this computer is connected to it. Disconnect it there, or close that app."
ABSENT = (
    Fault.NOT_FOUND,
    "It cannot be found over Bluetooth. Switch it on, and close any phone app that is connected to it.",
)
REFUSED = Fault.NOT_FOUND, "It is in range but did not accept a connection. Switch it off and on again."
UNPAIRED = Fault.PERMISSION_DENIED, "It wants to be paired first. Pair it in the system's Bluetooth settings."
LOST = Fault.LOST, "Its Bluetooth connection was lost. Check its battery, and bring it nearer to the adapter."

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
