"""The lossy relay wired straight into a real watcher, to compare what was sent with what arrived."""

from sensa_tray.inputs.posy.declaration import usable_parts
from sensa_tray.inputs.posy.peer import Peer
from sensa_tray.inputs.posy.watcher import SAMPLE_S, Watcher
from sensa_tray.signals.events import Event
from sensa_tray.signals.posy_names import Want
from sensa_tray.simulation.posy_channel import PEER, LossyRelay
from sensa_tray.simulation.posy_sender import Model


class Loopback:
    """It runs on a clock of its own, which starts at 0 and moves only in `run`."""

    def __init__(self) -> None:
        self.now_s = 0.0
        self.relay = LossyRelay("t_pose", ())
        self._watcher = Watcher("preview", "", 0.0)
        self._talk()

    @property
    def peer(self) -> Peer:
        return self._watcher.peers[PEER]

    def choose(self, parts: tuple[str, ...], tier: str, wants: frozenset[Want] | None = None) -> None:
        if (usable := usable_parts(parts)) != self.relay.parts:
            self._watcher.receive(self.relay.declare(usable), self.now_s)
        self._watcher.want(wants or [Want(PEER, "hips", "y")], tier, self.now_s)
        self._talk()

    def use_model(self, model: Model) -> None:
        if model != self.relay.model:
            self.relay.model = model
            self._watcher.use_skeletons({PEER: model.skeleton})
            self._watcher.receive(self.relay.declare(self.relay.parts), self.now_s)

    def run(self, duration_s: float) -> list[Event]:
        events: list[Event] = []
        end_s = self.now_s + duration_s
        while self.now_s < end_s:
            self.now_s = min(self.now_s + SAMPLE_S, end_s)
            for arrival_s, message in self.relay.arrivals(self.now_s):
                self._watcher.receive(message, arrival_s)
            events += self.peer.sample(self.now_s)
        return events

    def _talk(self) -> None:
        while self._watcher.outgoing:
            for answer in self.relay.answer(self._watcher.outgoing.popleft(), self.now_s):
                self._watcher.receive(answer, self.now_s)
