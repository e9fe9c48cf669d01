"""One device as the user knows it: a name, saved settings, and a driver."""

import math
import threading
from collections.abc import Callable, Collection
from typing import NamedTuple

from sensa_drivers import Description, Device, Fault, Feature, Latch, SpecError, State, Status
from sensa_drivers.features import features_for
from sensa_drivers.specs import Drivers, Spec
from sensa_tray.config.schema import folded
from sensa_tray.devices import feel, wiring
from sensa_tray.devices.settings import DeviceSettings
from sensa_tray.errors import BadInputError, suggestion
from sensa_tray.messages import say
from sensa_tray.motion.channels import Route
from sensa_tray.motion.feels.feeling import Feeling, Surroundings

RESCUE_S = 30.0
# Longer than a pause between two touches.
REST_S = 3.0
_REACTION_COUNT_GAP_S = 0.25
# What a device that has never been connected is taken to have.
_USUAL_FEATURES = features_for([("vibrate", 1), ("stroke", 1)])


class Entry(NamedTuple):
    name: str
    spec: Spec
    settings: DeviceSettings
    # Whether the settings file has a table for it.
    saved: bool
    # Whether it, or its server, was given with --device.
    named: bool
    # The toys that it cannot be told apart from, and those of them whose narrower limits it has.
    may_be: tuple[str, ...] = ()
    limited_as: tuple[str, ...] = ()


def driver_options(settings: DeviceSettings) -> dict[str, str]:
    return {
        name.lower().replace("-", "_"): ("on" if value else "off") if isinstance(value, bool) else str(value)
        for name, value in settings.options.items()
    }


def _link_options(entry: Entry) -> dict[str, str]:
    """The first release saved no edition, and no model for a device that it could not drive."""
    options = driver_options(entry.settings)
    is_vague = entry.spec.driver == "ble" and entry.saved and entry.settings.paired and "model" not in options
    return {"edition": "1", **options} if is_vague else options


class Member:
    def __init__(
        self,
        entry: Entry,
        known: Description | None,
        drivers: Drivers,
        latch: Latch,
        clock: Callable[[], float],
    ) -> None:
        self.entry = entry
        self.description = known
        self.wanted = False
        self._origins: wiring.Origins = {}
        # When a test or a jog last asked for it.
        self.asked_s = -math.inf
        # One that a killed run left on is connected without input, just long enough to be stopped.
        self.rescue_until_s = -math.inf
        self.has_connected = False
        # Whether a touch has called for it, and for no connected device, while it was away.
        self.was_missed = False
        self.reaction_count = 0
        self._counted: tuple[float, dict[str, float]] = (-math.inf, {})
        self.testing = threading.Lock()
        # Counts the stops that were not emergency stops, which end a test too.
        self.interruptions = 0
        self.setup_problem = ""
        self.device: Device | None = None
        self._clock, self._latch = clock, latch
        self._driven_s = -math.inf
        self._lock = threading.Lock()
        self._wired: tuple[Entry, tuple[Feature, ...]] = (entry, ())
        self._routed: tuple[object, Collection[Route], tuple[wiring.Source, ...]] = (None, (), ())
        # None while every feature is `direct`.
        self.feeling: Feeling | None = None
        self._felt_after = 0
        self._aimed_at_as: set[str] = set()
        if not entry.spec.is_server:
            try:
                link = drivers.link(entry.spec, _link_options(entry))
                self.device = Device(link, latch, on_change=self._on_change, clock=clock)
                if link.left_running:
                    self.rescue_until_s = clock() + RESCUE_S
            except SpecError as error:
                self.setup_problem = str(error)
        self.update(entry)

    @property
    def name(self) -> str:
        return self.entry.name

    @property
    def features(self) -> tuple[Feature, ...]:
        return self.description.features if self.description else ()

    @property
    def likely_features(self) -> tuple[Feature, ...]:
        return self.features if self.description else _USUAL_FEATURES

    @property
    def status(self) -> Status:
        return self.device.status if self.device else Status()

    @property
    def is_connected(self) -> bool:
        """True only once it is wired up and bound by its limits."""
        status = self.status
        return status.state is State.CONNECTED and status.description is self.description

    @property
    def awaits_confirmation(self) -> bool:
        """It was paired when its model could not be driven, and is left alone until it is paired again."""
        error = self.status.error
        return error is not None and error.fault is Fault.UNCONFIRMED

    @property
    def has_rested(self) -> bool:
        return not self.testing.locked() and self._clock() - max(self._driven_s, self.asked_s) >= REST_S

    def names_under(self, routes: Collection[Route]) -> set[str]:
        """The names by which mappings reach it."""
        names = {self.name, str(self.entry.spec)}
        return names if wiring.is_aimed_at(names, routes) else {*names, *self.entry.may_be}

    def is_called_for(self, values: wiring.RouteValues) -> bool:
        sources = wiring.sources_of(
            self.names_under(values), self.likely_features, self.entry.settings, values
        )
        given = wiring.read_sources(sources, values)
        return any(given.get(s.feature) if s.is_level else s.feature in given for s in sources)

    def feature(self, name: str) -> Feature:
        """By its name or, failing that, by the channel that it alone follows."""
        settings = self.entry.settings
        found = [feature for feature in self.features if folded(feature.name) == folded(name)] or [
            feature for feature in self.features if wiring.channel_of(feature, settings) == folded(name)
        ]
        if len(found) != 1:
            hint = suggestion(name, (feature.name for feature in self.features))
            raise BadInputError(
                say("devices.no_such_feature", name=self.name, feature=f"{name[:60]!r}", hint=hint)
            )
        return found[0]

    def can_become(self, entry: Entry) -> bool:
        """Whether its link still fits. Saving what the link itself reported must not reconnect it."""
        reported = self.description.options.items() if self.description else set()
        changes = driver_options(entry.settings).items() ^ driver_options(self.entry.settings).items()
        return all(change in reported for change in changes)

    def update(self, entry: Entry | None = None, description: Description | None = None) -> None:
        with self._lock:
            self.entry = entry = entry or self.entry
            description = description or self.description
            features = description.features if description else ()
            # Limits first: a feature is given values only once it is wired.
            if self.device is not None:
                self.device.set_limits({f.name: wiring.limits_of(f, entry.settings) for f in features})
            self._wired = (entry, features)
            self.description = description

    def set_wanted(self, wanted: bool) -> None:
        if wanted != self.wanted:
            self.wanted, self.has_connected, self.was_missed = wanted, False, False
            if self.device is not None:
                (self.device.connect if wanted else self.device.release)()

    def retry(self) -> None:
        if self.wanted and self.device is not None and self.status.state in (State.FAILED, State.RETRYING):
            self.device.connect()

    def drive(self, values: wiring.RouteValues, around: Surroundings) -> None:
        """Runs on the engine's thread."""
        if self.device is None or not self.wanted:
            if self.feeling is not None:
                self.feeling.reset()
            return
        wired, routes, sources = self._routed
        if wired is not self._wired or routes != values.keys():
            entry, features = wired = self._wired
            # After a rename it also answers to its old name, until the profile has caught up.
            former_names = self._aimed_at_as if routes == values.keys() else set()
            self._aimed_at_as = {*former_names, entry.name, str(entry.spec)}
            names = self._aimed_at_as
            if not wiring.is_aimed_at(names, values.keys()):
                names = {*names, *entry.may_be}
            sources = wiring.sources_of(names, *feel.as_fed(features, entry.settings), values.keys())
            self.feeling, changed = feel.renewed(self.feeling, features, entry.settings, sources)
            self.device.ease(changed)
            self._routed = (wired, frozenset(values), sources)
        before, self._origins = self._origins, wiring.position_origins(sources, values)
        if before != self._origins:
            self.device.ease([name for name in before if before[name] != self._origins.get(name)])
        given = wiring.read_sources(sources, values)
        if (feeling := self.feeling) is not None:
            if self._felt_after != self.interruptions or not self.is_connected:
                self._felt_after = self.interruptions
                feeling.reset()
            given = feeling.step(given, around, self._clock())
            if feeling.jumped:
                self.device.ease(feeling.jumped)
        self.device.drive(given)
        if self.is_connected and any(
            given.get(s.feature) if s.is_level else s.feature in given for s in sources
        ):
            self._driven_s = self._clock()
            if self._driven_s >= self._counted[0] + _REACTION_COUNT_GAP_S:
                self._count_reaction(self.device, sources, given)

    def _count_reaction(
        self, device: Device, sources: Collection[wiring.Source], given: dict[str, float]
    ) -> None:
        """Only for what was written to it: a level that is on, or a position that follows a moving value."""
        outputs, before = device.outputs(), self._counted[1]
        self._counted = self._driven_s, given
        has_reacted = any(
            (given[name] and outputs[name]) if is_level else given[name] != before.get(name, given[name])
            for name, is_level, _ in sources
            if name in given and outputs.get(name) is not None
        )
        if has_reacted and not self.testing.locked() and not self._latch.is_closed:
            self.reaction_count += 1

    def _on_change(self) -> None:
        status = self.status
        if status.state is State.CONNECTED:
            self.has_connected, self.rescue_until_s = True, -math.inf
            if status.description is not self.description:
                self.update(description=status.description)
