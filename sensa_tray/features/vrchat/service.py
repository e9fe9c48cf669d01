"""Listens to the game, and writes to it."""

import time

from sensa_tray.config.home import Home
from sensa_tray.config.settings_schema import Settings
from sensa_tray.control.checks import Check, fault
from sensa_tray.control.commands import ChangeSettings
from sensa_tray.control.snapshot import Snapshot
from sensa_tray.errors import BadInputError, SensaError
from sensa_tray.features.vrchat import api as game
from sensa_tray.features.vrchat.avatar_fit import needs_switches, reads_contacts
from sensa_tray.features.vrchat.avatar_watch import AvatarWatch
from sensa_tray.features.vrchat.checks import checks
from sensa_tray.features.vrchat.controls import GameControls
from sensa_tray.features.vrchat.link import GameLink
from sensa_tray.features.vrchat.outside import status_from_outside
from sensa_tray.features.vrchat.settings import AVATAR_MENU, GAME
from sensa_tray.inputs.vrchat.controls import AFK_PAUSE
from sensa_tray.inputs.vrchat.senders import Sender
from sensa_tray.inputs.vrchat.switches import SWITCHES, SwitchTimer
from sensa_tray.inputs.vrchat.tree import Tree
from sensa_tray.inputs.vrchat.writer import check_writable
from sensa_tray.messages import say
from sensa_tray.runtime.service import Context, Handlers, Report, Service
from sensa_tray.signals.events import AvatarChange, Event, Received
from sensa_tray.signals.patterns import bare


class GameService(Service):
    tables = (GAME, AVATAR_MENU)
    status_keys = (game.GAME_STATUS, game.OSC_PORT)

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        # None in a demo, which opens no socket.
        self._session: _Session | None = None

    @classmethod
    def check_from_outside(cls, home: Home, settings: Settings, may_probe: bool) -> list[Check]:
        found = checks(status_from_outside(settings, may_probe))
        # Only a running program can tell these.
        return [check for check in found if check.link not in ("traffic", "contacts")]

    def handlers(self) -> Handlers:
        return {
            game.WriteParameter: self._write_parameter,
            game.LiftAfkPause: self._lift_afk_pause,
            game.UseOtherClient: self._use_other_client,
            game.AdmitHeadset: self._admit_headset,
            game.EndAfkPause: self._end_afk_pause,
            game.ListAvatarParameters: lambda _: self._session.avatar.parameters() if self._session else [],
        }

    def start(self) -> None:
        if not self.context.options.demo:
            self._session = _Session(self.context)
            self.settings_changed()
            self._session.link.start()

    def tick(self, now_s: float) -> None:
        if self._session:
            self._session.tick(now_s)

    def settings_changed(self) -> None:
        if self._session:
            self._session.link.on_engine_thread(self._session.controls.follow_settings)

    def profile_changed(self) -> None:
        if self._session:
            self._session.switches.hurry()

    def resumed(self) -> None:
        if self._session:
            self._session.link.on_engine_thread(self._session.controls.resumed)

    def report(self, core: Snapshot) -> Report:
        if self._session is None:
            return Report(checks=checks(game.GameStatus()))
        link, now_s = self._session.link, time.perf_counter()
        status, controls = link.status(now_s), self._session.controls
        is_confirmed = controls.rules.afk_is_confirmed and link.presence.is_answering(now_s)
        status.afk_in_doubt = AFK_PAUSE in controls.pauses and not is_confirmed
        if link.is_present(now_s):
            status.avatar = self._session.avatar.status
        else:
            status.avatar = game.AvatarStatus(parts_needed=reads_contacts(self.context.profile.current))
        return Report(
            {game.GAME_STATUS: status, game.OSC_PORT: link.ports.main},
            [*fault("forwarding", link.ports.forward_problem), *checks(status)],
        )

    def close(self) -> None:
        if self._session:
            self._session.controls.close()
            self._session.link.close()

    def _lift_afk_pause(self, command: game.LiftAfkPause) -> None:
        if session := self._session:
            until_s = time.perf_counter() + game.AFK_LIFT_S if command.lifted else 0.0
            session.controls.afk_lifted_until_s = until_s
            session.link.on_engine_thread(session.controls.update_pauses)

    def _use_other_client(self, command: game.UseOtherClient) -> None:
        if self._session is None or not self._session.link.has_other_client(time.perf_counter()):
            raise SensaError(say("vrchat.no_other_client"))
        self._session.link.on_engine_thread(self._session.link.change_client)
        self.context.engine.settle()

    def _admit_headset(self, command: game.AdmitHeadset) -> str:
        status = self._session.link.status(time.perf_counter()) if self._session else game.GameStatus()
        address = command.address.strip() or status.announced_address or status.refused_address
        if not address:
            raise SensaError(say("vrchat.no_headset"))
        # First, because the network of the first one is where we announce ourselves.
        allowed = dict.fromkeys((address, *GAME.of(self.context.settings.current).allowed_addresses))
        self.context.controller.send(ChangeSettings([([GAME.name, "allowed_addresses"], list(allowed))]))
        return address

    def _end_afk_pause(self, command: game.EndAfkPause) -> None:
        if self._session:
            self._session.link.on_engine_thread(self._session.controls.came_back)
            self.context.engine.settle()

    def _write_parameter(self, command: game.WriteParameter) -> None:
        try:
            check_writable(bare(command.name), command.value)
        except ValueError as error:
            raise BadInputError(str(error)) from error
        if self._session is None:
            raise SensaError(say("vrchat.demo_writes_nothing"))
        self._session.link.write(bare(command.name), command.value)


class _Session:
    """Hands what the link hears to the parts that act on it."""

    def __init__(self, context: Context) -> None:
        self.link = GameLink(context, self._after_batch, self._take_tree)
        self.controls = GameControls(context, self.link)
        self.avatar = AvatarWatch(context, self.link.presence)
        self.switches = SwitchTimer()
        self._context = context
        self._sender: Sender | None = None
        self._sender_source = self._launch = ""

    def tick(self, now_s: float) -> None:
        link = self.link
        link.tick(now_s)
        if not link.is_known:
            return
        self._enable_contacts(now_s)
        # The store also holds what earlier launches and the simulator said, of other avatars.
        heard = [
            s.source
            for s in link.senders.all()
            if s is link.senders.game or (link.senders.is_alive(s, now_s) and not s.is_rival)
        ]
        self.avatar.tick(heard, now_s)
        if link.is_present(now_s) or self.controls.pauses or self.controls.rules.afk_source:
            link.on_engine_thread(self._review)
            self.controls.write_status(now_s)

    def _review(self, events: list[Event], now_s: float) -> None:
        self.link.review(events, now_s)
        self.controls.review(events, now_s)

    def _after_batch(self, events: list[Event], now_s: float) -> None:
        """It runs for every batch, so the usual case is a few comparisons."""
        link, controls = self.link, self.controls
        if link.senders.game is not self._sender or link.presence.launch != self._launch:
            self._meet_game(events, now_s)
        if now_s >= link.receiver.due_s:
            controls.rules.check_hands(now_s)
            link.receiver.due_s = controls.rules.hands_due_s
        if link.decoder.noticed:
            self._context.activity.stir()
            noticed, link.decoder.noticed = link.decoder.noticed, []
            for event in noticed:
                self._take_notice(event, now_s)
            link.receiver.due_s = controls.rules.hands_due_s
            controls.update_pauses(events, now_s)
        elif controls.rules.afk_source and not controls.pauses and controls.rules.wishes.pause_when_afk:
            # The source of an absent player may be back, and its values must not get ahead of the pause.
            controls.update_pauses(events, now_s)

    def _meet_game(self, events: list[Event], now_s: float) -> None:
        link = self.link
        self._context.activity.stir()
        self._sender, self._launch = link.senders.game, link.presence.launch
        link.presence.follow_sender(now_s, events)
        link.read_tree_if_due(now_s)
        if self._sender and self._sender.source != self._sender_source:
            self._sender_source = self._sender.source
            self.controls.rules.new_game(now_s)
        self._greet(now_s)

    def _take_notice(self, event: Received | AvatarChange, now_s: float) -> None:
        from_game = event.source == self._sender_source
        if isinstance(event, Received):
            self.controls.rules.hear(event, from_game, now_s)
        else:
            self.link.presence.avatar_loaded(event, now_s)
            self.controls.rules.avatar_loaded(now_s)
            self._greet(now_s)

    def _take_tree(self, tree: Tree, asked_s: float, events: list[Event], now_s: float) -> None:
        tree.leave_out(self.controls.written)
        if self.link.presence.take_tree(tree, asked_s, now_s, events):
            self.controls.rules.take_listed(self.link.presence.source, tree.values, asked_s)
            self.controls.update_pauses(events, now_s)

    def _greet(self, now_s: float) -> None:
        """A load puts all that we have written back to its default."""
        self.switches.hurry()
        self.controls.write_again()
        self._enable_contacts(now_s)

    def _enable_contacts(self, now_s: float) -> None:
        if self.switches.due(now_s) and needs_switches(self._context.profile.current):
            for name in SWITCHES:
                self.link.write(name, True)
