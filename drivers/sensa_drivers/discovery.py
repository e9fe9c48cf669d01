"""Looking for devices. Each search blocks, raises DeviceError, and drives nothing."""

import threading
from collections.abc import Callable

from sensa_drivers.errors import DeviceError, Fault
from sensa_drivers.link import Found
from sensa_drivers.messages import say
from sensa_drivers.specs import Drivers, Spec

OnFound = Callable[[Found], None]


def search_serial(on_found: OnFound) -> None:
    from sensa_drivers.tcode import ports

    for port in ports.listed():
        on_found(ports.describe(port))


def search_bluetooth(seconds: float, on_found: OnFound, cancelled: threading.Event) -> None:
    from sensa_drivers import ble

    ble.scan(seconds, on_found, cancelled)


def search_network(seconds: float, on_found: OnFound, cancelled: threading.Event) -> None:
    from sensa_drivers import announced

    announced.browse(seconds, on_found, cancelled)


def search_server(
    drivers: Drivers, url: str, seconds: float, on_found: OnFound, cancelled: threading.Event
) -> None:
    from sensa_drivers.buttplug.server import NOT_SCANNING, Hold

    server = drivers.server(url)

    def report() -> None:
        for toy in server.view.toys.values():
            spec = str(Spec("buttplug", url, toy.identity))
            on_found(Found(spec, toy.identity, say("drivers.intiface.through"), description=toy.description))

    hold = Hold(report, wants_scan=lambda present: True)
    server.hold(hold)
    try:
        report()
        cancelled.wait(seconds)
        view = server.view
    finally:
        server.let_go(hold)
    if view.error is not None:
        raise DeviceError(view.error.fault, str(view.error))
    if view.session is None and not cancelled.is_set():
        raise DeviceError(Fault.NO_SERVER, say("drivers.intiface.no_answer", url=url))
    if server.latch.is_closed:
        raise DeviceError(Fault.NOT_FOUND, NOT_SCANNING)
