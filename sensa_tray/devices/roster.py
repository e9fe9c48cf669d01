"""Every device in play: the paired ones, those named for this run, and those that their servers offer."""

import contextlib
import math
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import replace

from sensa_drivers import Device, Latch, SpecError
from sensa_drivers.specs import Drivers, Spec
from sensa_drivers.witness import Witnesses
from sensa_tray.config.home import Home
from sensa_tray.config.schema import folded
from sensa_tray.config.settings import SettingsFile
from sensa_tray.devices.addresses import typed_spec
from sensa_tray.devices.demand import Demand
from sensa_tray.devices.left_running import LeftRunning
from sensa_tray.devices.lookalikes import Lookalikes
from sensa_tray.devices.member import Entry, Member
from sensa_tray.devices.memory import Memory
from sensa_tray.devices.names import default_name
from sensa_tray.devices.settings import DeviceSettings
from sensa_tray.devices.table import DEVICES
from sensa_tray.devices.wiring import RouteValues
from sensa_tray.errors import BadInputError, suggestion
from sensa_tray.messages import say
from sensa_tray.motion.feels.feeling import Surroundings

if TYPE_CHECKING:
    from sensa_drivers.buttplug.server import Hold, View

CLOSE_TIMEOUT_S = 3.0


def read_spec(text: str) -> Spec:
    try:
        return typed_spec(text)
    except SpecError as error:
        raise BadInputError(str(error)) from error


class Roster:
    """`drive` and `stop` take no lock of the roster's, so nothing slow can hold them up."""

    def __init__(
        self,
        settings: SettingsFile,
        home: Home,
        latch: Latch,
        *,
        only_named: bool = False,
        only_when_asked: bool = False,
        clock: Callable[[], float] = time.perf_counter,
    ) -> None:
        self.settings = settings
        self.memory = Memory(home)
        self.latch = latch
        self.clock = clock
        self.drivers = Drivers(latch, home.run)
        self.demand = Demand()
        self.witnesses = Witnesses()
        self._left_running = LeftRunning(
            home, self.drivers, clock, searches=not (only_named or only_when_asked)
        )
        self.members: tuple[Member, ...] = ()
        # Connected for one buzz. Nothing else drives them, and every stop reaches them.
        self.guests: list[Member] = []
        self.problems: list[str] = []
        self._named: list[Spec] = []
        self._only_named = only_named
        self._only_when_asked = only_when_asked
        self._holds: dict[str, Hold] = {}
        self._retired: list[Device] = []
        self._closed = False
        self._lock = threading.RLock()
        self.lookalikes = Lookalikes()
        settings.has_rested = self._has_rested

    def name_for_this_run(self, specs: Sequence[str]) -> None:
        named = list(dict.fromkeys(map(read_spec, specs)))
        for spec in named:
            self.check(spec, {})
        self._named = named
        self.refresh()

    def check(self, spec: Spec, options: dict[str, str]) -> None:
        try:
            self.drivers.link(spec, options)
        except SpecError as error:
            raise BadInputError(str(error)) from error

    def find(self, name: str) -> Member:
        members = self.members
        for member in members:
            if folded(member.name) == folded(name) or name in (
                str(member.entry.spec),
                member.entry.settings.spec,
            ):
                return member
        with contextlib.suppress(SpecError):
            spec = typed_spec(name)
            if at_address := [member for member in members if member.entry.spec == spec]:
                return at_address[0]
        hint = suggestion(name, (m.name for m in members)) if members else say("devices.pair_one")
        raise BadInputError(say("devices.no_such_device", name=f"{name[:60]!r}", hint=hint))

    def toys_of(self, server: Member) -> list[Member]:
        return [member for member in self.members if self.server_of(member) is server]

    def server_of(self, member: Member) -> Member | None:
        spec = member.entry.spec
        wanted = spec._replace(toy="")
        return next((other for other in self.members if spec.toy and other.entry.spec == wanted), None)

    def entry_for(self, spec: Spec) -> Entry:
        """A device as it would be set up now, whether or not it is in play."""
        with self._lock:
            if member := next((each for each in self.members if each.entry.spec == spec), None):
                return member.entry
            new = Entry("", spec, DeviceSettings(spec=str(spec), paired=False), saved=False, named=False)
            entries = [*self._saved_entries()[0].values(), new]
            return Lookalikes().bind(entries, self._remembered_models(entries), (), ())[-1]

    def reconsider(self, member: Member) -> None:
        with self._lock:
            self.lookalikes.reconsider(member.entry.spec)

    def drive(self, values: RouteValues, around: Surroundings) -> float:
        """Returns when a feel next needs the values, though none changes."""
        due_s = math.inf
        for member in self.members:
            member.drive(values, around)
            if member.feeling is not None:
                due_s = min(due_s, member.feeling.due_s)
        return due_s

    def stop(self, wait_s: float) -> None:
        deadline_s = time.perf_counter() + wait_s
        members = (*self.members, *self.guests)
        for member in members:
            member.interruptions += 1
        for written in [member.device.stop() for member in members if member.device]:
            written.wait(max(0.0, deadline_s - time.perf_counter()))

    def note_missed(self, values: RouteValues) -> None:
        away = [m for m in self.members if m.wanted and m.device and not m.is_connected and not m.was_missed]
        called = [member for member in away if member.is_called_for(values)]
        if called and not any(m.is_connected and m.is_called_for(values) for m in self.members):
            for member in called:
                member.was_missed = True

    @contextlib.contextmanager
    def guest(self, entry: Entry) -> Iterator[Member]:
        with self._lock:
            if self._closed or any(guest.entry.spec == entry.spec for guest in self.guests):
                raise BadInputError(say("devices.being_tested", name=entry.name))
            member = Member(entry, None, self.drivers, self.latch, self.clock)
            self.guests = [*self.guests, member]
            member.set_wanted(True)
        try:
            yield member
        finally:
            with self._lock:
                self._retire([member])
                self.guests = [guest for guest in self.guests if guest is not member]
            if member.device is not None:
                # So that pairing it next finds it free.
                member.device.join(CLOSE_TIMEOUT_S)

    def ask_for(self, member: Member) -> None:
        """A test or a jog needs it, whether or not there is input."""
        if not member.entry.settings.enabled:
            if (server := self.server_of(member)) and not server.entry.settings.enabled:
                raise BadInputError(say("devices.server_disabled", name=member.name, server=server.name))
            raise BadInputError(say("devices.disabled", name=member.name))
        member.asked_s = self.clock()
        if not member.wanted:
            self.refresh()

    def retry(self) -> None:
        self.refresh()
        for member in self.members:
            member.retry()

    def refresh(self) -> None:
        """Bring the members into line with the settings, and connect or release each."""
        with self._lock:
            if self._closed:
                return
            old = {member.entry.spec: member for member in self.members}
            views = {url: self.drivers.server(url).view for url in self._holds}
            entries = self._bound(self._entries(views), views)
            self.members = tuple(self._member_for(entry, old) for entry in entries)
            self._retire(old.values())
            self._left_running.watch(self.members, self.witnesses)
            now_s = self.clock()
            for member in self.members:
                member.set_wanted(self._is_wanted(member, now_s))
            self._left_running.search()
            self._hold_servers(
                {m.entry.spec.address for m in self.members if m.entry.spec.is_server and m.wanted}
            )

    def close(self) -> list[str]:
        """Returns the names of the devices that could not be stopped."""
        deadline_s = time.perf_counter() + CLOSE_TIMEOUT_S
        with self._lock:
            self._closed = True
            self._retire((*self.members, *self.guests))
            self._hold_servers(set())
        for device in self._retired:
            device.join(deadline_s - time.perf_counter())
        unstopped = self._left_running.close(deadline_s - time.perf_counter())
        self.drivers.join(deadline_s - time.perf_counter())
        return unstopped

    def _entries(self, views: Mapping[str, "View"]) -> list[Entry]:
        entries, self.problems = self._saved_entries()

        def include(spec: Spec, *, named: bool) -> None:
            if spec not in entries:
                name = default_name(spec, (entry.name for entry in entries.values()))
                entries[spec] = Entry(name, spec, DeviceSettings(spec=str(spec), paired=False), False, named)
            entries[spec] = entries[spec]._replace(named=entries[spec].named or named)

        for spec in self._named:
            include(spec, named=True)
        for server in [entry for entry in entries.values() if entry.spec.is_server]:
            for toy in self._toys_offered_by(server, views):
                include(server.spec._replace(toy=toy), named=server.named)
        return list(entries.values())

    def _bound(self, entries: list[Entry], views: Mapping[str, "View"]) -> list[Entry]:
        """Toys get the limits of those that they may be, and are disabled with their server."""
        offered = {
            Spec("buttplug", url, identity): toy.description.model
            for url, view in views.items()
            for identity, toy in view.toys.items()
        }
        models = self._remembered_models(entries)
        models |= {m.entry.spec: m.description.model for m in self.members if m.description}
        busy = {member.entry.spec for member in self.members if not member.has_rested}
        disabled = {e.spec for e in entries if e.spec.is_server and not e.settings.enabled}
        return [
            entry._replace(settings=replace(entry.settings, enabled=False))
            if entry.spec._replace(toy="") in disabled
            else entry
            for entry in self.lookalikes.bind(entries, models | offered, offered.keys(), busy)
            if entry.named or not self._only_named
        ]

    def _remembered_models(self, entries: Iterable[Entry]) -> dict[Spec, str]:
        return {e.spec: known.model for e in entries if (known := self.memory.recall(str(e.spec)))}

    def _has_rested(self, spec: str) -> bool:
        """Whether every device that this one's settings bind has rested. With no spec, all of them."""
        for member in self.members:
            own = member.entry.spec
            bound_by = {"", *map(str, (own, own._replace(toy=""), *self.lookalikes.of(own)))}
            if spec in bound_by and not member.has_rested:
                return False
        return True

    def _saved_entries(self) -> tuple[dict[Spec, Entry], list[str]]:
        entries: dict[Spec, Entry] = {}
        problems = []
        for name, settings in DEVICES.of(self.settings.current).items():
            try:
                spec = typed_spec(settings.spec)
            except SpecError as error:
                problems.append(
                    say("core.at_key", label=self.settings.path, key=f"devices.{name}.spec", fault=error)
                )
                continue
            if spec in entries:
                # Nothing says whose limits are meant.
                first = entries[spec]
                entries[spec] = first._replace(settings=replace(first.settings, enabled=False))
                problems.append(say("devices.same_device", first=first.name, second=name))
            else:
                entries[spec] = Entry(name, spec, settings, saved=True, named=False)
        return entries, problems

    def _toys_offered_by(self, server: Entry, views: Mapping[str, "View"]) -> list[str]:
        """Those that it has now, and those that it had, which are watched for."""
        url, prefix = server.spec.address, f"{server.spec}#"
        known = [str(member.entry.spec) for member in self.members if member.wanted and member.has_connected]
        if server.settings.paired:
            known = self.memory.specs() + known
        toys = [spec.removeprefix(prefix) for spec in known if spec.startswith(prefix)]
        return [*toys, *views[url].toys] if url in views else toys

    def _member_for(self, entry: Entry, old: dict[Spec, Member]) -> Member:
        member = old.get(entry.spec)
        if member is None or not member.can_become(entry):
            return Member(entry, self.memory.recall(str(entry.spec)), self.drivers, self.latch, self.clock)
        if member.entry != entry:
            was, now = member.entry.settings, entry.settings
            if (was.paired and not now.paired) or (was.enabled and not now.enabled):
                # A test keeps a device connected for a while, but not once it has been put out of use.
                for each in (member, *self.toys_of(member)):
                    each.asked_s = -math.inf
            member.update(entry)
        return old.pop(entry.spec)

    def _retire(self, members: Iterable[Member]) -> None:
        self._retired = [device for device in self._retired if not device.join(0)]
        for member in members:
            member.set_wanted(False)
            if member.device is not None:
                self._retired.append(member.device)

    def _is_wanted(self, member: Member, now_s: float) -> bool:
        entry, server = member.entry, self.server_of(member)
        # Without the settings, the user's limits are unknown.
        if not entry.settings.enabled or not self.settings.loaded:
            return False
        if server is not None and self._is_wanted(server, now_s):
            return True
        if now_s < member.rescue_until_s and not self._only_when_asked:
            return True
        always = entry.named or (entry.settings.paired and entry.settings.always_connected)
        return self.demand.wants(
            now_s,
            always=always and not self._only_when_asked,
            paired=entry.settings.paired,
            asked_s=member.asked_s,
        )

    def _hold_servers(self, urls: set[str]) -> None:
        for url in self._holds.keys() - urls:
            self.drivers.server(url).let_go(self._holds.pop(url))
        for url in urls - self._holds.keys():
            from sensa_drivers.buttplug.server import Hold

            self._holds[url] = Hold(on_change=lambda: None, wants_scan=lambda present: True)
            self.drivers.server(url).hold(self._holds[url])
