"""Carries out the device commands, in a running program or for the command line alone."""

import threading
from functools import partial

from msgspec import UNSET, structs

from sensa_drivers import Kind
from sensa_tray.config.active_profile import ActiveProfile
from sensa_tray.devices import pairing, presets, reactions, renaming, test_run, wiring
from sensa_tray.devices.roster import Roster
from sensa_tray.devices.scan import Scan
from sensa_tray.errors import BadInputError
from sensa_tray.features.devices import api as commands
from sensa_tray.features.devices import feel
from sensa_tray.messages import say
from sensa_tray.runtime.service import Handlers

# What a device that has never been connected is taken to follow.
USUAL_CHANNELS = ("vibrate", "stroke")


class DeviceCommands:
    def __init__(self, roster: Roster, profile: ActiveProfile) -> None:
        self.scan: Scan | None = None
        self._roster = roster
        self._profile = profile
        self._jogs = test_run.Jogs(roster)
        self._renaming = partial(renaming.aimed_at_both, profile)
        self._scan_lock = threading.Lock()

    def handlers(self) -> Handlers:
        roster = self._roster
        return {
            commands.ScanDevices: self._start_scan,
            commands.StopScan: lambda _: self.stop_scan(),
            commands.PairDevice: self._pair,
            commands.ConnectDevices: self._connect,
            commands.ConnectDevice: self._connect_one,
            commands.ReleaseDevices: self._release,
            commands.RenameDevice: self._rename,
            commands.ForgetDevice: lambda c: pairing.forget(roster, c.name) or None,
            commands.ConfigureDevice: self._configure,
            commands.RunDeviceTest: lambda c: test_run.run_test(roster, roster.find(c.name), c.feature),
            commands.JogDevice: lambda c: self._jogs.jog(roster.find(c.name), c.feature, c.value),
            commands.SetFeel: partial(feel.set_feel, roster),
            commands.LimitDevice: self._limit,
            commands.AssignFeature: lambda c: pairing.assign(
                roster, roster.find(c.name), c.feature, c.channel
            ),
            commands.SetReactions: self._set_reactions,
        }

    def stop_scan(self) -> None:
        if self.scan is not None:
            self.scan.cancel(wait_s=1.0)

    def _start_scan(self, command: commands.ScanDevices) -> None:
        with self._scan_lock:
            self.stop_scan()
            self.scan = Scan(self._roster, command.seconds, command.places, command.intiface)

    def _pair(self, command: commands.PairDevice) -> commands.Paired:
        seen = self.scan.found if self.scan else []
        paired = pairing.pair(self._roster, command.spec, command.name, command.options, seen, self._renaming)
        return commands.Paired(paired.name, paired.warning)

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
        pairing.limit(self._roster, member, feature, values)

    def _set_reactions(self, command: commands.SetReactions) -> None:
        member = self._roster.find(command.name)
        if command.feature or member.entry.spec.is_server:
            pairing.features_of(self._roster, member)
        features = [member.feature(command.feature)] if command.feature else member.features
        target = f"{member.name}/{features[0].name}" if command.feature else member.name
        followed = [wiring.channel_of(feature, member.entry.settings) for feature in features]
        channels = list(dict.fromkeys(filter(None, followed))) if features else USUAL_CHANNELS
        chosen = command.reacts_to
        choice = reactions.Choice(chosen.parts, chosen.own, chosen.others) if chosen else None
        if changes := reactions.changes_for(self._profile.current.profile, target, channels, choice):
            self._profile.edit(changes)
