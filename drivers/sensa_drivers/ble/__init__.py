"""Direct Bluetooth LE. bleak is imported only once a device is opened or a scan starts."""

import re
import threading
from collections.abc import Callable
from pathlib import Path

from sensa_drivers.errors import SpecError
from sensa_drivers.link import Found, Link
from sensa_drivers.messages import say
from sensa_drivers.options import Options

# macOS hides addresses, and gives each device a UUID instead.
_ADDRESS = re.compile(r"[0-9A-F]{2}(:[0-9A-F]{2}){5}|[0-9A-F]{8}(-[0-9A-F]{4}){3}-[0-9A-F]{12}")


def make_link(address: str, options: Options, state_folder: Path | None = None) -> Link:
    """`state_folder` lets a later run recognise a connection that this one was killed with."""
    from sensa_drivers.ble.claim import Claim
    from sensa_drivers.ble.link import BleLink

    if not _ADDRESS.fullmatch(address.upper()):
        raise SpecError(say("drivers.ble.bad_address", address=f"{address[:80]!r}"))
    return BleLink(address.upper(), options, Claim(address.upper(), state_folder))


def scan(seconds: float, on_found: Callable[[Found], None], cancelled: threading.Event) -> None:
    """Report each supported device as it is heard, and again if more is learnt. Connects to none."""
    from sensa_drivers.ble import scanning

    scanning.scan(seconds, on_found, cancelled)
