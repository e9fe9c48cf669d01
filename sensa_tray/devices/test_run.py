"""Tests and jogs. They obey the latch and the limits, and expire like any other output."""

import contextlib
import functools
import math
import time
from collections.abc import Callable, Mapping
from weakref import WeakKeyDictionary

from msgspec.structs import replace

from sensa_drivers import Fault, Feature, Kind, State
from sensa_drivers.positions import SOFT_START_S
from sensa_drivers.specs import Spec
from sensa_tray.devices import wiring
from sensa_tray.devices.member import Member
from sensa_tray.devices.roster import Roster
from sensa_tray.errors import BadInputError, SensaError
from sensa_tray.messages import say

CONNECT_TIMEOUT_S = 20.0
# A fault is reported once it has outlasted a retry or two.
FAULT_GRACE_S = 1.5
STEP_S = 0.04
PULSE_S = 0.6
PAUSE_S = 0.2
TEST_LEVEL = 0.25
# As a share of the feature's range, to each side of its middle.
TEST_SWING = 0.15
SWING_S = 1.6
# A jog that has not been repeated for this long is over, as it is in the driver.
JOG_GAP_S = 0.5


def connect(roster: Roster, member: Member, check: Callable[[], None] = lambda: None) -> list[Member]:
    """Wait until it is connected, unless `check` raises. For a server, returns its devices."""
    roster.ask_for(member)
    member.retry()
    started_s, fault_since_s = time.perf_counter(), math.inf
    while True:
        roster.refresh()
        check()
        group = roster.toys_of(member) if member.entry.spec.is_server else [member]
        if connected := [each for each in group if each.is_connected]:
            return connected
        if member.status.state is State.HELD:
            raise _stopped()
        now_s, fault = time.perf_counter(), fault_of(roster, member)
        awaits_button = member.status.error is not None and member.status.error.fault is Fault.NEEDS_BUTTON
        fault_since_s = min(fault_since_s, now_s) if fault and not awaits_button else math.inf
        if (
            now_s - fault_since_s > FAULT_GRACE_S
            or now_s - started_s > CONNECT_TIMEOUT_S
            or not member.wanted
        ):
            raise SensaError(say("core.about", name=member.name, text=fault or say("devices.no_answer")))
        time.sleep(STEP_S)


def fault_of(roster: Roster, member: Member) -> str:
    spec = member.entry.spec
    error = roster.drivers.server(spec.address).view.error if spec.is_server and member.wanted else None
    return member.setup_problem or str(error or member.status.error or "")


def run_test(roster: Roster, member: Member, feature_name: str) -> str:
    """Each level in turn for a moment at a quarter power, then the positions, slowly and not far."""
    if roster.latch.is_closed:
        raise _stopped()
    # From now, not from when it is connected: a stop during the wait cancels the test.
    run = _Run(roster, member)
    results = [_test_one(run, each, feature_name) for each in connect(roster, member, run.check)]
    return functools.reduce(lambda text, more: say("core.both", text=text, more=more), results)


def identify(roster: Roster, spec: Spec, name: str, options: Mapping[str, str]) -> None:
    """One buzz of its first motor, within the limits that it would have if it were paired."""
    if roster.latch.is_closed:
        raise _stopped()
    if spec.driver == "tcode" or spec.is_server:
        raise BadInputError(say("devices.cannot_buzz", name=name))
    entry = roster.entry_for(spec)
    member = next((each for each in roster.members if each.entry.spec == spec), None)
    if member is None and not entry.settings.enabled:
        raise BadInputError(say("devices.disabled", name=name))
    entry = entry._replace(name=name, settings=replace(entry.settings, options={**options}))
    with contextlib.nullcontext(member) if member else roster.guest(entry) as toy:
        run = _Run(roster, toy)
        connect(roster, toy, run.check)
        motors = [
            f
            for f in toy.features
            if f.default_channel == "vibrate" and wiring.channel_of(f, toy.entry.settings)
        ]
        if not motors:
            raise BadInputError(say("devices.cannot_buzz", name=name))
        _test_one(run, toy, motors[0].name)


class Jogs:
    def __init__(self, roster: Roster) -> None:
        self._roster = roster
        self._runs: WeakKeyDictionary[Member, tuple[tuple[int, int], float]] = WeakKeyDictionary()

    def jog(self, member: Member, feature_name: str, value: float | None, is_test: bool = False) -> None:
        roster = self._roster
        if value is None:
            self._runs.pop(member, None)
            if member.device is not None:
                member.device.jog({})
            return
        if not 0 <= value <= 1:
            raise BadInputError(say("devices.jog_value"))
        now_s = roster.clock()
        stops, last_s = self._runs.get(member, ((0, 0), -math.inf))
        if now_s - last_s > JOG_GAP_S:
            stops = _stops_of(roster, member)
        if roster.latch.is_closed:
            if now_s - last_s <= JOG_GAP_S:
                self._runs[member] = stops, now_s
            raise _stopped()
        self._runs[member] = stops, now_s
        if stops == _stops_of(roster, member):
            roster.ask_for(member)
            if member.device is not None and member.is_connected:
                member.device.jog(
                    {_assigned(member, member.feature(feature_name)).name: value}, is_test=is_test
                )
        if stops != _stops_of(roster, member):
            if member.device is not None:
                member.device.jog({})
            raise SensaError(say("devices.jog_stopped", name=member.name))


class _Run:
    """One test, which the first stop, hold or pause after its beginning ends."""

    def __init__(self, roster: Roster, member: Member) -> None:
        self.roster, self._member = roster, member
        self._stops = _stops_of(roster, member)

    def check(self) -> None:
        if self._stops != _stops_of(self.roster, self._member):
            raise SensaError(say("devices.test_stopped", name=self._member.name))


def _stops_of(roster: Roster, member: Member) -> tuple[int, int]:
    return roster.latch.count, member.interruptions


def _test_one(run: _Run, member: Member, feature_name: str) -> str:
    settings = member.entry.settings
    if feature_name:
        features = [_assigned(member, member.feature(feature_name))]
    else:
        # Whatever may thrust, squeeze or pump is tested only when it is asked for by name.
        usual = [f for f in member.features if f.default_channel in ("vibrate", "rotate", "stroke")]
        features = [feature for feature in usual if wiring.channel_of(feature, settings)]
    if not features:
        names = ", ".join(feature.name for feature in member.features) or "none"
        raise SensaError(say("devices.nothing_to_test", name=member.name, names=names))
    if not member.testing.acquire(blocking=False):
        raise SensaError(say("devices.being_tested", name=member.name))
    try:
        _play_features(_Player(run, member), features)
    finally:
        if member.device is not None:
            member.device.stop().wait(1.0)
        member.testing.release()
    return say("devices.tested", name=member.name, names=", ".join(feature.name for feature in features))


def _play_features(player: "_Player", features: list[Feature]) -> None:
    for feature in features:
        if feature.kind is Kind.LEVEL:
            player.play(feature, PULSE_S, lambda _: TEST_LEVEL)
            player.play(feature, PAUSE_S, lambda _: 0.0)
        else:
            player.play(feature, SOFT_START_S, lambda _: 0.5)
            player.play(feature, SWING_S, lambda at_s: 0.5 + TEST_SWING * math.sin(math.tau * at_s / SWING_S))


class _Player:
    def __init__(self, run: _Run, member: Member) -> None:
        self._run, self._roster, self._member = run, run.roster, member

    def play(self, feature: Feature, duration_s: float, value_at: Callable[[float], float]) -> None:
        member, started_s = self._member, time.perf_counter()
        while (at_s := time.perf_counter() - started_s) < duration_s:
            self._run.check()
            if member.device is None or not member.is_connected:
                raise SensaError(
                    say(
                        "core.about",
                        name=member.name,
                        text=fault_of(self._roster, member) or say("devices.was_disconnected"),
                    )
                )
            member.device.jog({feature.name: value_at(at_s)}, is_test=True)
            # Again, in case a pause stopped the device just before that value reached it.
            self._run.check()
            time.sleep(STEP_S)


def _assigned(member: Member, feature: Feature) -> Feature:
    if wiring.channel_of(feature, member.entry.settings) is None:
        raise BadInputError(say("devices.unassigned", name=member.name, feature=feature.name))
    return feature


def _stopped() -> SensaError:
    return SensaError(say("control.output_stopped"))
