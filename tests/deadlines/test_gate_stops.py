"""The deadlines of docs/safety.md that a device's thread keeps, on a clock that only the test moves.

While the clock stands still no pace, lease or timeout can run out, so a stop that arrives waited for none.
"""

import pytest

from sensa_drivers import Description, Device, Latch, State
from sensa_drivers.features import Timing, features_for
from sensa_drivers.link import Link
from tests.rigs.waiting import wait_for

pytestmark = pytest.mark.portable


class SlowMotor(Link):
    """It takes one level a second."""

    opening_may_move = False
    level = None

    def open(self, events):
        return Description("Slow", features_for([("vibrate", 100)]), Timing(gap_s=1.0))

    def write(self, write):
        self.level = write.levels.get("motor1", self.level)

    def stop(self):
        self.level = 0

    def close(self):
        pass


class Running:
    def __init__(self):
        self.now_s = 100.0
        self.motor, self.latch = SlowMotor(), Latch()
        self.device = Device(self.motor, self.latch, clock=lambda: self.now_s)


@pytest.fixture
def running():
    running = Running()
    running.device.connect()
    wait_for(lambda: running.device.status.state is State.CONNECTED)
    running.device.drive({"motor1": 1.0})
    wait_for(lambda: running.motor.level)
    yield running
    running.device.release()
    assert running.device.join(20)


STOPS = {
    "emergency stop": lambda running: running.latch.set("the test"),
    "emergency stop that is resumed at once": lambda running: (
        running.latch.set("it"),
        running.latch.clear(),
    ),
    "sleep, quitting or unreadable settings": lambda running: running.latch.hold("the test"),
    "change of profile": lambda running: running.device.stop(),
    "release": lambda running: running.device.release(),
    "value that is lost": lambda running: running.device.drive({}),
}


@pytest.mark.parametrize("cause", STOPS)
def test_a_stop_takes_no_time(running, cause):
    STOPS[cause](running)
    wait_for(lambda: running.motor.level == 0, "the stop")


def test_the_wait_before_sleeping_or_quitting_ends_only_when_the_stop_is_written(running):
    assert running.device.stop().wait(20)
    assert running.motor.level == 0


def test_a_device_that_is_no_longer_fed_stops_itself_after_500_ms(running):
    running.now_s += 0.5
    wait_for(lambda: running.motor.level == 0 and running.device.status.lease_expired, "the stop")
