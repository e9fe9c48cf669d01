"""Running a driver without the rest of the program."""

import contextlib
import threading

from sensa_drivers import Device, Latch, State
from sensa_drivers.specs import Drivers, parse_spec
from tests.rigs.waiting import wait_for


class Driven:
    """A device, and a thread that stands in for the engine by repeating `values`."""

    def __init__(self, link, latch):
        self.latch = latch
        self.device = Device(link, latch)
        self._values = {}
        self._lock = threading.Lock()
        self._done = threading.Event()
        self._engine = threading.Thread(target=self._repeat, daemon=True)
        self._engine.start()
        self.device.connect()

    @property
    def status(self):
        return self.device.status

    @property
    def fault(self):
        return (error := self.status.error) and error.fault

    def hold(self, **values):
        with self._lock:
            self._values = values
            self.device.drive(values)

    def hang_engine(self):
        self._done.set()
        self._engine.join()

    def wait_state(self, state):
        wait_for(lambda: self.status.state is state, lambda: f"{state}, not {self.status}")
        return self.status

    def wait_connected(self):
        return self.wait_state(State.CONNECTED).description

    def close(self):
        self.hang_engine()
        self.device.release()
        assert self.device.join(20)

    def _repeat(self):
        while not self._done.wait(0.02):
            with self._lock:
                self.device.drive(self._values)


class Rack:
    """Devices that share one latch. Leaving the block releases them all."""

    def __init__(self):
        self.latch = Latch()
        self.drivers = Drivers(self.latch)
        self._stack = contextlib.ExitStack()
        self._stack.callback(self.drivers.join, 20)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._stack.close()

    def add(self, spec, **options):
        return self.add_link(self.drivers.link(parse_spec(spec), options))

    def add_link(self, link):
        return self._stack.enter_context(contextlib.closing(Driven(link, self.latch)))
