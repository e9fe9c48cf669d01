"""Who is sending, and which of them is the game. Pure.

Rules that this file keeps:
- Each sender is a source of its own. Its port is ephemeral, so only what it says tells who it is.
- A sender that repeats the game's datagrams is a mirror: a second route, which is not read.
- A mirror that goes on without the game was no mirror, and what it said is read after all.
- A rival is a second client of the game. Only its stops are heard. Once it has run beside the game, only the
  game's tree or the user can give it the game's place.
"""

import math
from collections import deque
from collections.abc import Callable, Collection, Sequence
from enum import IntEnum
from itertools import islice

from sensa_tray.inputs.vrchat.network import Address
from sensa_tray.inputs.vrchat.osc import OscDecoder
from sensa_tray.inputs.vrchat.sayings import Sayings
from sensa_tray.inputs.vrchat.stops import AFK
from sensa_tray.signals.events import AvatarChange, Event, Lost, Received, Traffic
from sensa_tray.signals.tags import TILES_SOURCE

MAX_SENDERS = 64
# The game keeps its place through a silence this long, whoever else is speaking.
TAKEOVER_S = 0.5
# How far apart two routes can deliver one datagram.
MIRROR_LAG_S = 0.2
_PROBATION_S = 1.0
# The game is asked four times in each timeout, so after this share of one it has missed an answer.
_MISSED_ANSWER_SHARE = 0.45
_MATCHES_THAT_PROVE = 8
_REMEMBERED_DATAGRAMS = 1024
_REMEMBERED_NAMES = 64
# Each launch of a program is a new sender, so those that have gone are forgotten after this long.
_REMEMBERED_S = 60

BUILT_INS = frozenset({
    "VelocityX", "VelocityY", "VelocityZ", "VelocityMagnitude", "AngularY", "Upright", "Voice", "Viseme",
    "GestureLeft", "GestureRight", "GestureLeftWeight", "GestureRightWeight", "AFK", "MuteSelf", "Grounded",
    "Seated", "InStation", "VRMode", "TrackingType", "ScaleFactor", "EyeHeightAsMeters",
})  # fmt: skip


class Likeness(IntEnum):
    """How much a sender's messages look like the game's."""

    NONE = 0
    OSC = 1
    # It sends a parameter that the game lists.
    LISTED = 2
    # It sends avatar changes or built-in parameters.
    CERTAIN = 3


class Sender:
    def __init__(self, address: Address, port: int, now_s: float) -> None:
        self.address = address
        # The port of ours that it sends to.
        self.port = port
        self.source = f"{address[0]}:{address[1]}"
        self.likeness = Likeness.NONE
        self.names: set[str] = set()
        self.first_s = self.heard_s = now_s
        # When the game last answered a question on its behalf.
        self.vouched_s = -math.inf
        # Hashes of its datagrams, newest first.
        self.recent: deque[int] = deque(maxlen=_REMEMBERED_DATAGRAMS)
        self.mirrors: Sender | None = None
        self.matches = 0
        self.said = Sayings()
        self.rival_since_s = math.inf
        # It is known not to be the game's successor.
        self.ran_beside = False
        self.unread: deque[tuple[float, bytes]] = deque(maxlen=_REMEMBERED_DATAGRAMS)

    @property
    def is_rival(self) -> bool:
        return self.rival_since_s < math.inf and self.mirrors is None

    def has_told(self, event: Event) -> bool:
        """Whether it adds nothing to what is known of this sender, as nearly all traffic does."""
        if type(event) is not Received or event.source == TILES_SOURCE:
            return False
        return event.name in self.names or (
            len(self.names) == _REMEMBERED_NAMES and event.name not in BUILT_INS
        )


class Senders:
    def __init__(self, decoder: OscDecoder, timeout_s: float) -> None:
        self.timeout_s = timeout_s
        self.game: Sender | None = None
        self.listed_names: Collection[str] = ()
        # Only a client that is not the user's answers, so a newcomer is taken to be that one.
        self.expects_rival = False
        # Gives a new sender a source that was waiting for it, or "".
        self.source_for: Callable[[Sender], str] = lambda sender: ""
        self.forward: Callable[[bytes], None] | None = None
        # By our port, and then by the sender's address.
        self.known: dict[int, dict[Address, Sender]] = {}
        self._decoder = decoder
        self._on_probation: list[Sender] = []

    def all(self) -> list[Sender]:
        """Safe to call from any thread."""
        return [sender for senders in list(self.known.values()) for sender in list(senders.values())]

    def meet(self, address: Address, port: int, now_s: float) -> Sender:
        if len(everyone := self.all()) >= MAX_SENDERS:
            self._forget(min(everyone, key=lambda sender: (sender is self.game, sender.heard_s)))
        sender = self.known.setdefault(port, {})[address] = Sender(address, port, now_s)
        return sender

    def take(self, sender: Sender, datagrams: Sequence[bytes], now_s: float, events: list[Event]) -> None:
        """They came from it one after another."""
        sender.heard_s = now_s
        said: list[Event] = []
        if sender is self.game and sender.likeness is Likeness.CERTAIN:
            self._decoder.decode(datagrams, sender.source, said)
        elif not self._decode_if_no_news(sender, datagrams, now_s, said):
            for datagram in datagrams:
                self._take_one(sender, datagram, now_s, events)
            return
        events += said
        sender.said.note(said, now_s)
        sender.recent.extendleft(map(hash, datagrams))
        if self.forward and sender is self.game:
            for datagram in datagrams:
                self.forward(datagram)

    def _decode_if_no_news(
        self, sender: Sender, datagrams: Sequence[bytes], now_s: float, said: list[Event]
    ) -> bool:
        """Whether they tell nothing new of who this is, so that they can be taken all at once."""
        is_settled = (
            sender.recent and not sender.mirrors and Likeness.NONE < sender.likeness < Likeness.CERTAIN
        )
        if not is_settled or sender.is_rival or not self._decoder.are_plain(datagrams):
            return False
        self._decoder.decode(datagrams, sender.source, said)
        if not all(map(sender.has_told, said)):
            return False
        self._consider(sender, now_s)
        return True

    def _take_one(self, sender: Sender, datagram: bytes, now_s: float, events: list[Event]) -> None:
        if self._is_copy(sender, datagram, now_s):
            self._hold(sender, datagram, now_s, events)
            return
        self._read(sender, datagram, now_s, events)
        sender.recent.appendleft(hash(datagram))
        if self.forward and sender is self.game:
            self.forward(datagram)

    def end_batch(self, now_s: float, events: list[Event]) -> None:
        """Find the mirrors that run ahead of the game, which shows only when it has caught up."""
        if not self._on_probation:
            return
        game = self.game
        self._on_probation = [
            s for s in self._on_probation if now_s - s.first_s < _PROBATION_S and s is not game
        ]
        for sender in list(self._on_probation):
            together = game and abs(game.heard_s - sender.heard_s) < MIRROR_LAG_S
            if game and together and all(datagram in game.recent for datagram in sender.recent):
                self._on_probation.remove(sender)
                sender.mirrors, sender.matches = game, len(sender.recent)
                if sender.source != game.source:
                    events.append(Lost(sender.source))

    def review(self, now_s: float, events: list[Event]) -> None:
        """What only time can show. Call it a few times a second."""
        for sender in self.all():
            if sender.is_rival:
                self._review_rival(sender)
            if sender.mirrors:
                self._check_mirror(sender, now_s, events)
            # A rival can succeed the game only as it speaks, or its last values would outlive their timeout.
            if not sender.mirrors and not sender.is_rival and sender is not self.game:
                self._rate(sender, [])
                self._consider(sender, now_s)
            is_kept = sender is self.game or sender.ran_beside
            if not is_kept and not self.is_alive(sender, now_s - _REMEMBERED_S):
                self._forget(sender)

    def rivals(self, heard_since_s: float) -> list[Sender]:
        """The one that has waited longest comes first. Safe to call from any thread."""
        found = [s for s in self.all() if s.is_rival and s.heard_s >= max(heard_since_s, s.rival_since_s)]
        return sorted(found, key=lambda sender: sender.rival_since_s)

    def crown(self, sender: Sender, now_s: float, events: list[Event]) -> None:
        """What it has just said as a rival counts after all."""
        if sender.is_rival:
            events += sender.said.since(max(sender.rival_since_s, now_s - self.timeout_s), sender.source)
            # The game says this only once, however long it holds.
            said = sender.said.since(-math.inf, sender.source)
            self._decoder.noticed += [e for e in said if isinstance(e, Received) and e.name == AFK]
        self.game, sender.rival_since_s, sender.ran_beside = sender, math.inf, False

    def depose(self, now_s: float, events: list[Event]) -> None:
        if game := self.game:
            events.append(Lost(game.source))
            self.game, game.rival_since_s, game.ran_beside, game.vouched_s = None, now_s, True, -math.inf

    def _review_rival(self, rival: Sender) -> None:
        game = self.game
        if game is None:
            return
        latest = list(islice(rival.recent, _MATCHES_THAT_PROVE))
        if len(set(latest)) == _MATCHES_THAT_PROVE and all(datagram in game.recent for datagram in latest):
            # A second route that had fallen behind.
            rival.mirrors, rival.matches = game, _MATCHES_THAT_PROVE
        elif max(game.heard_s, game.vouched_s) > rival.rival_since_s + MIRROR_LAG_S:
            rival.ran_beside = True

    def close_port(self, port: int, now_s: float, events: list[Event]) -> None:
        """If the game has another route, its source goes on there."""
        game = self.game
        heir = next((s for s in self.all() if game and s.mirrors is game and s.port != port), None)
        for sender in list(self.known.get(port, {}).values()):
            self._forget(sender)
        if game and heir and game.port == port:
            heir.source, heir.likeness, heir.recent = game.source, game.likeness, game.recent
            heir.vouched_s, heir.matches, self.game = game.vouched_s, _MATCHES_THAT_PROVE, heir
            heir.said, heir.ran_beside = game.said, False
            self._drop_matched(heir)
            self._set_free(heir, now_s, events)
            for sender in self.all():
                if sender.mirrors is game:
                    sender.mirrors = heir

    def is_alive(self, sender: Sender, now_s: float) -> bool:
        return now_s - max(sender.heard_s, sender.vouched_s) < self.timeout_s

    def _is_copy(self, sender: Sender, datagram: bytes, now_s: float) -> bool:
        game = self.game
        if not sender.recent and not sender.mirrors and game and game is not sender:
            if now_s - game.heard_s < MIRROR_LAG_S and hash(datagram) in game.recent:
                sender.mirrors = game
            else:
                self._on_probation = [*self._on_probation[-3:], sender]
        return sender.mirrors is not None

    def _hold(self, sender: Sender, datagram: bytes, now_s: float, events: list[Event]) -> None:
        sender.unread.append((now_s, datagram))
        self._check_mirror(sender, now_s, events)

    def _check_mirror(self, sender: Sender, now_s: float, events: list[Event]) -> None:
        self._drop_matched(sender)
        waiting = next(islice(sender.unread, self._kept_matches(sender), None), None)
        if waiting and now_s - waiting[0] > MIRROR_LAG_S:
            self._set_free(sender, now_s, events)

    def _drop_matched(self, sender: Sender) -> None:
        """The first few matches may be chance, so they are kept until more have followed."""
        original = sender.mirrors
        while original and (kept := self._kept_matches(sender)) < len(sender.unread):
            heard_s, datagram = sender.unread[kept]
            if heard_s - original.heard_s > MIRROR_LAG_S or hash(datagram) not in original.recent:
                return
            sender.matches += 1
            if sender.matches >= _MATCHES_THAT_PROVE:
                for _ in range(kept + 1):
                    sender.unread.popleft()

    def _kept_matches(self, sender: Sender) -> int:
        return 0 if sender.matches >= _MATCHES_THAT_PROVE else max(sender.matches - len(sender.recent), 0)

    def _set_free(self, sender: Sender, now_s: float, events: list[Event]) -> None:
        sender.mirrors = None
        if not sender.ran_beside:
            sender.rival_since_s = math.inf
        while sender.unread:
            datagram = sender.unread.popleft()[1]
            self._read(sender, datagram, now_s, events)
            sender.recent.appendleft(hash(datagram))

    def _read(self, sender: Sender, datagram: bytes, now_s: float, events: list[Event]) -> None:
        start, noticed = len(events), len(self._decoder.noticed)
        self._decoder.decode((datagram,), sender.source, events)
        sender.said.note(events[start:], now_s)
        self._place(sender, events, start, now_s)
        if sender is self.game:
            self.crown(sender, now_s, events)
        elif sender.is_rival or ((self.game or self.expects_rival) and sender.likeness is Likeness.CERTAIN):
            events[start:] = [e for e in events[start:] if getattr(e, "source", "") == TILES_SOURCE]
            notices = self._decoder.noticed
            notices[noticed:] = [e for e in notices[noticed:] if isinstance(e, Received) and e.name != AFK]
            if not sender.is_rival:
                sender.rival_since_s = now_s
                events.append(Lost(sender.source))

    def _place(self, sender: Sender, events: list[Event], start: int, now_s: float) -> None:
        is_new = not sender.likeness
        if len(events) == start + 1 and sender.has_told(events[start]):
            self._consider(sender, now_s)
            return
        said = [
            event
            for event in events[start:]
            if isinstance(event, Received | Traffic | AvatarChange) and event.source != TILES_SOURCE
        ]
        if not said:
            return
        self._rate(sender, said)
        self._consider(sender, now_s)
        if is_new and sender is self.game and (source := self.source_for(sender)):
            sender.source = source
            for event in said:
                event.source = source

    def _rate(self, sender: Sender, said: list[Received | Traffic | AvatarChange]) -> None:
        for event in said:
            if isinstance(event, AvatarChange) or (isinstance(event, Received) and event.name in BUILT_INS):
                sender.likeness = Likeness.CERTAIN
            elif isinstance(event, Received) and len(sender.names) < _REMEMBERED_NAMES:
                sender.names.add(event.name)
            sender.likeness = max(sender.likeness, Likeness.OSC)
        if not said or len(sender.names) < _REMEMBERED_NAMES:
            self.compare_with_list(sender)

    def compare_with_list(self, sender: Sender) -> None:
        if sender.likeness is Likeness.OSC and self.listed_names:
            listed = any(name in self.listed_names for name in sender.names)
            sender.likeness = Likeness.LISTED if listed else Likeness.OSC

    def _consider(self, sender: Sender, now_s: float) -> None:
        game = self.game
        if sender is game or not sender.likeness or now_s - sender.heard_s >= self.timeout_s:
            return
        if sender.ran_beside or (self.expects_rival and sender.likeness is Likeness.CERTAIN):
            return
        is_vouched = game is not None and now_s - game.vouched_s < self.timeout_s * _MISSED_ANSWER_SHARE
        if game and is_vouched and game.likeness >= Likeness.LISTED:
            return
        if game is None or sender.likeness > game.likeness:
            self.game = sender
        elif sender.heard_s > game.heard_s:
            as_likely = sender.likeness == game.likeness > Likeness.OSC and sender.first_s > game.heard_s
            if not self.is_alive(game, now_s) or (as_likely and now_s - game.heard_s > TAKEOVER_S):
                self.game = sender

    def _forget(self, sender: Sender) -> None:
        del self.known[sender.port][sender.address]
        if sender is self.game:
            self.game = None
