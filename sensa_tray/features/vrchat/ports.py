"""Which ports are open to the game, and whether it is told of them."""

import socket
import threading
from collections.abc import Callable

from sensa_tray.features.vrchat.settings import GAME, forward_address
from sensa_tray.inputs.vrchat import network
from sensa_tray.inputs.vrchat.advertiser import Advertiser
from sensa_tray.inputs.vrchat.forwarder import Forwarder, loops
from sensa_tray.inputs.vrchat.network import EVERY_ADDRESS, GAME_OUTPUT_PORT, LOOPBACK, OWN_PORTS, Address
from sensa_tray.inputs.vrchat.receiver import Receiver
from sensa_tray.inputs.vrchat.senders import Senders
from sensa_tray.messages import say
from sensa_tray.runtime.service import Context

# Time for the goodbye that lets the game forget us.
_GOODBYE_WAIT_S = 1.0


class Ports:
    def __init__(
        self, context: Context, receiver: Receiver, senders: Senders, on_news: Callable[[], None]
    ) -> None:
        # The one that is announced, or else the only one.
        self.main: int | None = None
        self.busy: int | None = None
        self.advertiser: Advertiser | None = None
        self.forward_problem = ""
        self._context, self._receiver, self._senders, self._on_news = context, receiver, senders, on_news
        # By the port that was asked for; None stands for one of our own.
        self._open: dict[int | None, tuple[socket.socket, Address]] = {}
        self._forwarder: Forwarder | None = None
        self._forwarding: object = None
        self._closed = False
        self._lock = threading.Lock()

    @property
    def numbers(self) -> list[int]:
        return sorted(
            (port for _, (_, port) in list(self._open.values())), key=lambda port: port != self.main
        )

    @property
    def chosen(self) -> int | None:
        given = self._context.options.osc_port
        return GAME.of(self._context.settings.current).osc_port if given is None else given

    @property
    def discovers(self) -> bool:
        return self._context.options.discovery and GAME.of(self._context.settings.current).discovery

    @property
    def spare(self) -> int:
        return self.main or network.spare_port(self.busy)

    def arrange(self, *, fall_back: bool, allowed_hosts: tuple[str, ...], game: Address) -> None:
        """Open, close and announce as things stand. A busy port is tried again at each call."""
        with self._lock:
            if self._closed:
                return
            targets = [forward_address(target) for target in GAME.of(self._context.settings.current).forward]
            main = GAME_OUTPUT_PORT if self.chosen is None and not self.discovers else self.chosen
            wanted = [main]
            if main is None and fall_back and (LOOPBACK, GAME_OUTPUT_PORT) not in targets:
                wanted.append(GAME_OUTPUT_PORT)
            self._receiver.allowed_hosts = allowed_hosts
            # A game that has discovered us may send to our LAN address, whatever we announce.
            self._listen(wanted, EVERY_ADDRESS if self.discovers or allowed_hosts else LOOPBACK)
            self.main = self._open[main][1][1] if main in self._open else None
            self._announce(self.main if self.discovers else None, allowed_hosts)
            self._forward(targets, game)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for udp, _ in self._open.values():
                udp.close()
            if self._forwarder:
                self._forwarder.close()
            if self.advertiser:
                self.advertiser.close(_GOODBYE_WAIT_S)

    def _listen(self, wanted: list[int | None], host: str) -> None:
        for key, (udp, (bound_host, _)) in list(self._open.items()):
            if key not in wanted or bound_host != host:
                del self._open[key]
                self._release(udp)
        busy = None
        for key in wanted:
            if key not in self._open and not self._take(key, host):
                busy = key or OWN_PORTS[0]
        self.busy = busy

    def _take(self, key: int | None, host: str) -> bool:
        for port in (*OWN_PORTS, 0) if key is None else (key,):
            try:
                udp = network.listen(host, port)
            except OSError:
                continue
            self._open[key] = udp, (host, udp.getsockname()[1])
            self._hand_over(udp)
            return True
        return False

    def _hand_over(self, udp: socket.socket) -> None:
        self._context.engine.post(lambda events, now_s: self._receiver.add(udp))

    def _release(self, udp: socket.socket) -> None:
        self._context.engine.post(lambda events, now_s: self._receiver.remove(udp, events, now_s))
        # Until it is closed, the same port cannot be opened on other addresses.
        self._context.engine.settle(0.2)

    def _announce(self, port: int | None, allowed_hosts: tuple[str, ...]) -> None:
        old = self.advertiser
        if old and (old.osc_port, old.allowed_hosts) != (port, allowed_hosts):
            self.advertiser = None
            old.close(0)
        if port and not self.advertiser:
            self.advertiser = Advertiser(port, allowed_hosts, self._on_news)

    def _forward(self, targets: list[Address], game: Address) -> None:
        if (state := (targets, self.numbers, game)) == self._forwarding:
            return
        self._forwarding = state
        refused = loops(targets, self.numbers, game)
        self.forward_problem = "".join(
            say("vrchat.forward_loops", host=host, port=port) for host, port in refused[:1]
        )
        usable = [target for target in dict.fromkeys(targets) if target not in refused]
        old, self._forwarder = self._forwarder, Forwarder(usable) if usable else None
        self._receiver.own_sending_ports = (self._forwarder.port,) if self._forwarder else ()
        self._senders.forward = self._forwarder.send if self._forwarder else None
        if old:
            old.close()
