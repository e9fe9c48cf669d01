"""Carries out the device commands, in a running program or for the command line alone."""

import threading
from functools import partial

from msgspec import UNSET, structs

from sensa_drivers import Kind
from sensa_tray.config.active_profile import ActiveProfile
from sensa_tray.config.schema import convert
from sensa_tray.devices import pairing, presets, reactions, renaming, test_run, wiring
from sensa_tray.devices.roster import Roster, read_spec
from sensa_tray.devices.scan import Scan
from sensa_tray.errors import BadInputError, FieldError
from sensa_tray.features.devices import api as commands
from sensa_tray.features.devices import feel
from sensa_tray.features.devices.fit import unmatched_names
from sensa_tray.features.devices.link_loss import may_have_option, set_stop_on_link_loss
from sensa_tray.features.devices.records import record_of
from sensa_tray.features.devices.setup import name_after_model
from sensa_tray.messages import say
from sensa_tray.runtime.service import Handlers
from sensa_tray.signals.ogb.reach import Reach


class DeviceCommands:
    def __init__(self, roster: Roster, profile: ActiveProfile, may_use_mdns: bool = True) -> None:
        self._may_use_mdns = may_use_mdns
        self.scan: Scan | None = None
        self._roster = roster
        self._profile = profile
        self._jogs = test_run.Jogs(roster)
        self._renaming = partial(renaming.aimed_at_both, profile)
        self._scan_lock = threading.Lock()
        self._range_lock = threading.Lock()

    def handlers(self) -> Handlers:
        roster = self._roster
        return {
            commands.ScanDevices: self._start_scan,
            commands.StopScan: lambda _: self.stop_scan(),
            commands.PairDevice: self._pair,
            commands.ConnectDevices: self._connect,
            commands.ConnectDevice: self._connect_one,
            commands.SetStopOnLinkLoss: partial(set_stop_on_link_loss, roster),
            commands.ReleaseDevices: self._release,
            commands.RenameDevice: self._rename,
            commands.ForgetDevice: self._forget,
            commands.ConfigureDevice: self._configure,
            commands.RunDeviceTest: lambda c: test_run.run_test(roster, roster.find(c.name), c.feature),
            commands.JogDevice: lambda c: self._jogs.jog(roster.find(c.name), c.feature, c.value, c.is_test),
            commands.ListDeviceRecords: lambda _: [record_of(member) for member in roster.members],
            commands.PreviewFeel: feel.preview_feel,
            commands.SetFeel: partial(feel.set_feel, roster),
            commands.LimitDevice: self._limit,
            commands.MoveRangeEnd: self._move_range_end,
            commands.AssignFeature: lambda c: pairing.assign(
                roster, roster.find(c.name), c.feature, c.channel
            ),
            commands.MatchDevice: self._match,
            commands.ListUnmatched: lambda c: unmatched_names(
                self._profile.library.load(c.profile).profile, roster.members
            ),
            commands.IdentifyDevice: self._identify,
            commands.NameAfterModel: lambda c: name_after_model(roster, roster.find(c.name), self._renaming),
            commands.SetReactions: self._set_reactions,
        }

    def stop_scan(self) -> None:
        if self.scan is not None:
            self.scan.cancel(wait_s=1.0)

    def _start_scan(self, command: commands.ScanDevices) -> None:
        with self._scan_lock:
            self.stop_scan()
            self.scan = Scan(
                self._roster, command.seconds, command.places, command.intiface, self._may_use_mdns
            )

    def _pair(self, command: commands.PairDevice) -> commands.Paired:
        seen = self.scan.found if self.scan else []
        paired = pairing.pair(self._roster, command.spec, command.name, command.options, seen, self._renaming)
        return commands.Paired(paired.name, paired.warning, may_have_option(self._roster.find(paired.name)))

    def _connect(self, _: commands.ConnectDevices) -> None:
        self._roster.demand.connect(self._roster.clock())
        self._roster.retry()

    def _connect_one(self, command: commands.ConnectDevice) -> None:
        test_run.connect(self._roster, self._roster.find(command.name))

    def _release(self, _: commands.ReleaseDevices) -> None:
        self._roster.demand.release(self._roster.clock())
        self._roster.refresh()

    def _rename(self, command: commands.RenameDevice) -> None:
        pairing.rename(self._roster, self._roster.find(command.name), command.new_name, self._renaming)

    def _configure(self, command: commands.ConfigureDevice) -> None:
        values = structs.asdict(command)
        member, options = self._roster.find(values.pop("name")), values.pop("options")
        pairing.configure(self._roster, member, values, options)

    def _limit(self, command: commands.LimitDevice) -> None:
        values = {key: value for key, value in structs.asdict(command).items() if value is not UNSET}
        member, feature = self._roster.find(values.pop("name")), values.pop("feature")
        if preset := values.pop("preset"):
            features = pairing.features_of(self._roster, member)
            if all(each.kind is Kind.LEVEL for each in features):
                raise BadInputError(say("devices.no_stroker", name=member.name))
            values = values | {
                key: values.get(key) or value for key, value in presets.PRESETS[preset]._asdict().items()
            }
        with self._range_lock:
            pairing.limit(self._roster, member, feature, values)

    def _move_range_end(self, command: commands.MoveRangeEnd) -> None:
        with self._range_lock:
            member = self._roster.find(command.name)
            pairing.features_of(self._roster, member)
            feature = member.feature(command.feature)
            low, high = wiring.range_of(feature, member.entry.settings)
            low, high = (command.value, high) if command.end == "low" else (low, command.value)
            # Only a motor's least power is taken along by the other end: anything else would allow more.
            if command.end == "high" and feature.kind is Kind.LEVEL:
                low = min(low, high)
            if command.shortest and round(high - low, 6) < command.shortest:
                raise BadInputError(say("devices.ends_too_close"))
            if low > high:
                raise BadInputError(say("devices.past_other_end"))
            pairing.limit(self._roster, member, feature.name, {"range": (low, high)})

    def _set_reactions(self, command: commands.SetReactions) -> None:
        member = self._roster.find(command.name)
        if command.feature or member.entry.spec.is_server:
            pairing.features_of(self._roster, member)
        feature = member.feature(command.feature).name if command.feature else ""
        reach = None
        if chosen := command.reacts_to:
            try:
                reach = convert(structs.asdict(chosen), Reach)
            except FieldError as error:
                raise BadInputError(say("core.about", name=member.name, text=error.fault), "parts") from error
        # Saved first: while both hold, the device gets only what both allow.
        pairing.set_reach(self._roster, member, feature, reach)
        target = f"{member.name}/{feature}" if feature else member.name
        if changes := reactions.changes_for_removal(self._profile.current.profile, [target]):
            self._profile.edit(changes)

    def _match(self, command: commands.MatchDevice) -> None:
        member, library = self._roster.find(command.name), self._profile.library
        loaded = library.load(command.profile) if command.profile else self._profile.current
        unmatched = unmatched_names(loaded.profile, self._roster.members)
        if command.wanted.casefold() not in map(str.casefold, unmatched):
            raise BadInputError(say("devices.not_unmatched", profile=loaded.name, wanted=command.wanted[:60]))
        if member.entry.spec.is_server:
            raise BadInputError(say("devices.is_a_server", name=member.name))
        changes = reactions.changes_for_rename(loaded.profile, command.wanted, member.name)
        if loaded.path == self._profile.current.path:
            self._profile.edit(changes)
        else:
            library.edit(command.profile, changes)

    def _identify(self, command: commands.IdentifyDevice) -> None:
        spec, seen = read_spec(command.spec), self.scan.found if self.scan else []
        found = next((each for each in seen if read_spec(each.spec) == spec), None)
        name, options = (found.name, found.options) if found else (spec.toy or str(spec), {})
        test_run.identify(self._roster, spec, name, options)

    def _forget(self, command: commands.ForgetDevice) -> str | None:
        before = self._roster.members
        kept = pairing.forget(self._roster, command.name)
        names = {member.name for member in self._roster.members}
        for member in before:
            if member.name not in names:
                renaming.drop_copied_parts(self._profile, member.name)
        return kept or None
