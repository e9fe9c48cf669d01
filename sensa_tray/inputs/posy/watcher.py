"""One connection to a relay, as a watcher that sends no pose. Messages and the time in, events out."""

import math
from collections import deque
from collections.abc import Iterable, Mapping

from sensa_tray.inputs.posy import frames, messages
from sensa_tray.inputs.posy.peer import Peer
from sensa_tray.inputs.posy.skeleton import STAND_IN, Skeleton
from sensa_tray.messages import say
from sensa_tray.signals.events import Event
from sensa_tray.signals.posy_names import Want, peer_name, printable

SAMPLE_S = 1 / 60
PING_S = 5.0
HANDSHAKE_S = 5.0
MAX_PEERS = 512
MAX_MESSAGES_PER_S = 5000
_REFUSALS = ("BAD_VERSION", "UNSUPPORTED_TRANSPORT")
_SILENCES = ("tracking_error", "client_delay")


class RelayError(Exception):
    """The connection is of no use. The text completes "The Posy relay ..."."""


class Watcher:
    def __init__(self, uid: str, token: str, now_s: float) -> None:
        self.joined = False
        self.peers: dict[str, Peer] = {}
        # The relay's last complaint.
        self.error = ""
        # Several peers share a connection whose frames do not say whose they are.
        self.ambiguous = False
        caps = {"sends": [], "max_rate_hz": 30}
        # The caller sends and removes these.
        self.outgoing = deque(
            [
                messages.compose(
                    "hello", uid=uid, token=token, protocol="posy/1", transport="websocket", caps=caps
                )
            ]
        )
        self._opened_s = now_s
        self._multiplexed = False
        self._wants: dict[str, list[Want]] = {}
        self._tier = "FULL"
        self._skeletons: Mapping[str, Skeleton | None] = {}
        self._ping_s = math.inf
        self._sample_s = now_s
        # Recent round trips, each with the session clock's lead over ours, in milliseconds.
        self._clock: deque[tuple[float, float]] = deque(maxlen=8)
        self._second_s, self._messages_this_second = now_s, 0

    def want(self, wants: Iterable[Want], tier: str, now_s: float) -> list[Event]:
        self._wants, self._tier = {}, tier
        for want in sorted(wants):
            self._wants.setdefault(want.peer, []).append(want)
        return [event for peer in self.peers.values() for event in self._subscribe(peer, now_s)]

    def use_skeletons(self, skeletons: Mapping[str, Skeleton | None]) -> list[Event]:
        """By the peers' names. The others have the stand-in."""
        self._skeletons = skeletons
        return [event for peer in self.peers.values() for event in self._fit(peer)]

    def receive(self, message: str | bytes, now_s: float) -> list[Event]:
        """Raises RelayError."""
        self._count(now_s)
        if isinstance(message, bytes):
            self._receive_frame(message, now_s)
            return []
        match messages.parse(message):
            case messages.Session() as session:
                return self._join(session, now_s)
            case messages.Peers() as change:
                return self._change_peers(change, now_s)
            case messages.Silence(uid, reason) if uid in self.peers:
                self.peers[uid].silence = reason if reason in _SILENCES else "other"
                return self.peers[uid].interrupt()
            case messages.Pong(sent_ms, session_ms) if 0 <= 1000 * now_s - sent_ms < 1000 * PING_S:
                self._clock.append((1000 * now_s - sent_ms, session_ms - (sent_ms + 1000 * now_s) / 2))
            case messages.Error(code, detail):
                self.error = printable(f"{code} ({detail})" if detail else f"{code}")[:200]
                if code in _REFUSALS:
                    raise RelayError(say("posy.trouble.refused", error=self.error))
        return []

    def poll(self, now_s: float) -> list[Event]:
        """Do what is due. Raises RelayError."""
        if not self.joined and now_s >= self._opened_s + HANDSHAKE_S:
            raise RelayError(say("posy.trouble.not_posy"))
        if now_s >= self._ping_s:
            self._ping_s = now_s + PING_S
            self.outgoing.append(messages.compose("ping", t1=int(1000 * now_s)))
        if now_s < self._sample_s:
            return []
        self._sample_s = now_s + SAMPLE_S
        return [event for peer in self.peers.values() if peer.wants for event in peer.sample(now_s)]

    def next_poll_s(self) -> float:
        playing = any(peer.playout.busy or peer.pose for peer in self.peers.values())
        due_s = self._ping_s if self.joined else self._opened_s + HANDSHAKE_S
        return min(due_s, self._sample_s) if playing else due_s

    def close(self) -> list[Event]:
        return [event for peer in self.peers.values() for event in peer.interrupt()]

    def delay_ms(self, peer: Peer) -> int | None:
        """How old the peer's newest frame was when it arrived, on the session clock."""
        clock = list(self._clock)
        if not clock or peer.pose is None:
            return None
        return frames.ahead(round(1000 * peer.playout.arrived_s + min(clock)[1]), peer.timestamp_ms, 32)

    def _count(self, now_s: float) -> None:
        if now_s >= self._second_s + 1:
            self._second_s, self._messages_this_second = now_s, 0
        self._messages_this_second += 1
        if self._messages_this_second > MAX_MESSAGES_PER_S:
            raise RelayError(say("posy.trouble.flood", limit=MAX_MESSAGES_PER_S))

    def _join(self, session: messages.Session, now_s: float) -> list[Event]:
        if session.transport != "websocket":
            raise RelayError(say("posy.trouble.webrtc"))
        self._multiplexed = bool(session.multiplexed)
        self.joined, self._ping_s = True, now_s
        # It may be a new session, with another clock and every peer back at the default tier.
        self._clock.clear()
        return [event for peer in self.peers.values() for event in self._subscribe(peer, now_s, again=True)]

    def _change_peers(self, change: messages.Peers, now_s: float) -> list[Event]:
        events: list[Event] = []
        for uid in change.remove or ():
            if isinstance(uid, str) and uid in self.peers:
                events += self.peers.pop(uid).interrupt()
        for listing in change.listings():
            if listing.uid not in self.peers:
                if len(self.peers) >= MAX_PEERS and peer_name(listing.uid) not in self._wants:
                    self.outgoing.append(messages.compose("subscribe", peer_uid=listing.uid, tier="OFF"))
                    continue
                self.peers[listing.uid] = Peer(listing.uid)
            peer = self.peers[listing.uid]
            peer.declaration.declare(listing.sends, listing.extra)
            events += self._fit(peer) + self._subscribe(peer, now_s, again=True)
        return events

    def _fit(self, peer: Peer) -> list[Event]:
        return peer.use_skeleton(self._skeletons.get(peer.name, STAND_IN))

    def _subscribe(self, peer: Peer, now_s: float, *, again: bool = False) -> list[Event]:
        peer.wants, peer.unanswered = self._wants.get(peer.name, ()), ()
        # A relay starts every peer at its default tier, so the others have to be turned off.
        tier = self._tier if peer.wants else "OFF"
        if self.joined and (again or tier != peer.tier):
            if tier != peer.tier:
                peer.tier, peer.subscribed_s = tier, now_s
            self.outgoing.append(messages.compose("subscribe", peer_uid=peer.uid, tier=tier))
        return [] if peer.wants else peer.interrupt()

    def _receive_frame(self, message: bytes, now_s: float) -> None:
        self.ambiguous = not self._multiplexed and len(self.peers) > 1
        if not self.joined or self.ambiguous:
            return
        try:
            uid, data = (
                frames.split_prefix(message) if self._multiplexed else (next(iter(self.peers), ""), message)
            )
        except frames.FrameError:
            return
        peer = self.peers.get(uid)
        if peer and peer.wants:
            peer.receive(data, now_s)
