"""Listens to the game, and writes to it."""

from sensa_tray.control.snapshot import Snapshot
from sensa_tray.inputs.vrchat.receiver import LOOPBACK, Receiver
from sensa_tray.inputs.vrchat.switches import SWITCHES, SwitchTimer
from sensa_tray.inputs.vrchat.writer import GameWriter
from sensa_tray.runtime.service import Context, Service
from sensa_tray.signals.events import AvatarChange, Event
from sensa_tray.signals.ogb.signal import OgbSpec

DEFAULT_OSC_PORT = 9001
DEFAULT_GAME_PORT = 9000


class GameService(Service):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._receiver = Receiver(self._heard)
        self._writer = GameWriter((LOOPBACK, context.options.game_port or DEFAULT_GAME_PORT))
        self._switches = SwitchTimer()
        self._problem = ""

    def start(self) -> None:
        if not self.context.options.demo:
            self._listen()
            self.context.loop.add_input(self._receiver)

    def tick(self, now_s: float) -> None:
        if self._problem:
            self._listen()
        self._enable_contacts(now_s)

    def report(self, snapshot: Snapshot) -> None:
        snapshot.osc_port = self._receiver.port
        if self._problem:
            snapshot.faults["osc port"] = self._problem

    def close(self) -> None:
        self._receiver.close()
        self._writer.close()

    def _listen(self) -> None:
        chosen = self.context.options.osc_port
        port = DEFAULT_OSC_PORT if chosen is None else chosen
        try:
            self._receiver.listen(port)
        except OSError:
            self._problem = f"UDP port {port} is in use by another program. Close it, or use --osc-port."
        else:
            self._problem = ""
            self.context.loop.wake()

    def _heard(self, events: list[Event], now_s: float) -> None:
        self._switches.heard()
        if any(type(event) is AvatarChange for event in events):
            self._switches.hurry()
        self._enable_contacts(now_s)

    def _enable_contacts(self, now_s: float) -> None:
        signals = self.context.profile.current.profile.signals
        if self._switches.due(now_s) and any(isinstance(spec, OgbSpec) for spec in signals.values()):
            for name in SWITCHES:
                self._writer.write(name, True)
