"""What bleak raises on each system, and the apartment that it needs on Windows."""

import ctypes
import sys

import pytest
from bleak.exc import BleakBluetoothNotAvailableError as Unavailable
from bleak.exc import BleakBluetoothNotAvailableReason as Reason
from bleak.exc import BleakError, BleakGATTProtocolError

from sensa_drivers.ble import faults, radio

pytestmark = pytest.mark.portable


@pytest.mark.parametrize(
    ("error", "explanation"),
    [
        (Unavailable("", Reason.POWERED_OFF), faults.OFF),
        (Unavailable("", Reason.NO_BLE_CENTRAL_ROLE), faults.NO_ADAPTER),
        (Unavailable("", Reason.DENIED_BY_USER), faults.DENIED),
        (Unavailable("", Reason.UNKNOWN), faults.NO_SERVICE),
        (PermissionError(), faults.DENIED),
        (BleakError("Could not get GATT characteristics: Access Denied"), faults.HELD),
        (BleakGATTProtocolError(5), faults.UNPAIRED),
        (BleakGATTProtocolError(14), faults.LOST),
        (AssertionError(), faults.LOST),
    ],
)
def test_errors_are_explained(error, explanation):
    explained = faults.explain(error, faults.LOST)
    assert (explained.fault, str(explained)) == explanation


@pytest.mark.skipif(sys.platform != "win32", reason="COM is part of Windows")
def test_bleak_has_no_gui_apartment_even_if_its_thread_was_given_one():
    from bleak.backends.winrt.util import assert_mta

    async def spoil_and_mend():
        assert ctypes.windll.ole32.CoInitializeEx(None, 2) == 0
        with pytest.raises(BleakError, match="Windows GUI"):
            await assert_mta()
        radio._leave_gui_apartment()
        await assert_mta()

    radio.shared_radio().run(spoil_and_mend(), 60)
