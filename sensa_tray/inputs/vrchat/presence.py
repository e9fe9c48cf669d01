"""What the game's OSCQuery answers mean for the store: held still, gone, or restarted. Pure.

Rules that this file keeps:
- An answer vouches for one source only: that of the sender which is this launch of the game.
- Until that sender is heard, a source of its own holds the tree's values, and the sender inherits it.
- A tree that was asked for before the latest avatar load is of no use.
- The tree says which of several clients answers: the sender whose values it holds.
"""

import math

from sensa_tray.inputs.vrchat.listed import ListedValues
from sensa_tray.inputs.vrchat.senders import BUILT_INS, Likeness, Sender, Senders
from sensa_tray.inputs.vrchat.tree import Tree
from sensa_tray.signals.events import Alive, AvatarChange, Event, Listed, Lost

# The tree fills up over several seconds of a load.
READS_AFTER_LOAD_S = (0.25, 1.0, 4.0, 10.0)
# Without UDP, nothing else would tell that a contact has begun.
UNHEARD_READ_S = 2.0
_DOUBT_READ_S = 0.75
# Datagrams that come this long after the last answer show that the game outlived its server.
_OUTLIVED_S = 1.5
_OLD_TREE_LINGERS_S = 3.0


class Presence:
    def __init__(self, senders: Senders) -> None:
        # The name of the launch that last answered, and the source that its answers vouch for.
        self.launch = ""
        self.source = ""
        self.answered_s = -math.inf
        self.avatar_id = ""
        self.tree: Tree | None = None
        self._senders = senders
        self._is_heard = False
        self._stand_ins = 0
        self._launched_s = self._loaded_s = -math.inf
        self._former_avatar_id = ""
        self.listed = ListedValues()
        self._read_s = self._silence_s = -math.inf
        self._reads_s: list[float] = []
        senders.source_for = self._source_for

    @property
    def is_heard(self) -> bool:
        """Whether the launch that answers has also reached us over UDP."""
        return self._is_heard

    def is_answering(self, now_s: float) -> bool:
        return now_s - self.answered_s < self._senders.timeout_s

    def answered(self, launch: str, now_s: float, events: list[Event]) -> None:
        if launch != self.launch:
            self._meet(launch, now_s, events)
        elif not self.is_answering(now_s):
            self._reads_s = [now_s]
        self.answered_s = now_s
        self.follow_sender(now_s, events)
        game = self._senders.game
        if game and game.source == self.source:
            game.vouched_s = now_s
        events.append(Alive(self.source))

    def follow_sender(self, now_s: float, events: list[Event]) -> None:
        game = self._senders.game
        if not self.is_answering(now_s):
            return
        if game and game.source != self.source and self._fits(game, now_s):
            self._move_to(game.source, now_s, events)
            self._is_heard = True
        elif not self.source or (game and game.source == self.source and self._is_stranger(game)):
            self._stand_in(now_s, events)

    def closed(self, events: list[Event]) -> None:
        """Its server refuses connections, so the game has ended and no timeout need be awaited."""
        game = self._senders.game
        if self.source and not (game and game.heard_s > self.answered_s + _OUTLIVED_S):
            events.append(Lost(self.source))

    def check_silence(self, now_s: float, events: list[Event]) -> None:
        """During a loading screen the game still answers, but sends no closing zero."""
        game = self._senders.game
        if game and game.heard_s != self._silence_s and now_s - game.heard_s >= self._senders.timeout_s:
            self._silence_s = game.heard_s
            if game.said.broke_off(game.heard_s):
                events.append(Lost(game.source))

    def change_client(self, rival: Sender | None, now_s: float, events: list[Event]) -> None:
        """The user says that this client is not theirs."""
        self._senders.depose(now_s, events)
        self._move_to("", now_s, events)
        self.launch, self.answered_s, self.avatar_id, self.tree = "", -math.inf, "", None
        self._is_heard, self._senders.listed_names = False, ()
        if rival:
            self._senders.crown(rival, now_s, events)

    def read_soon(self, now_s: float, every_s: float = _DOUBT_READ_S) -> None:
        """For as long as something is in doubt that the tree can settle."""
        due_s = max(now_s, self._read_s + every_s)
        if not self._reads_s or due_s < self._reads_s[0]:
            self._reads_s.insert(0, due_s)

    def _stand_in(self, now_s: float, events: list[Event]) -> None:
        self._stand_ins += 1
        self._move_to("VRChat" + (f" {self._stand_ins}" if self._stand_ins > 1 else ""), now_s, events)
        self._is_heard = False

    def _find_own_sender(self, tree: Tree, asked_s: float, now_s: float, events: list[Event]) -> None:
        senders, game = self._senders, self._senders.game
        own = game.said.compare(tree, asked_s) if game else None
        scores = {rival: rival.said.compare(tree, asked_s).score for rival in senders.rivals(-math.inf)}
        best = max(scores, key=scores.__getitem__, default=None)
        # Two clients in one avatar agree on much, so one that the tree bears out keeps its place.
        is_borne_out = game and game.likeness is Likeness.CERTAIN and own and not own.differed
        if best and not is_borne_out and scores[best] > max(own.score if own else 0, 0):
            senders.depose(now_s, events)
            self._move_to(best.source, now_s, events)
            senders.crown(best, now_s, events)
            self._is_heard, self.avatar_id = True, tree.avatar_id
        # One difference may be a lost datagram.
        elif game and game.likeness is Likeness.CERTAIN and own and not own.agreed and own.differed > 1:
            senders.depose(now_s, events)
            self._stand_in(now_s, events)

    def avatar_loaded(self, change: AvatarChange, now_s: float) -> None:
        self._former_avatar_id = self.avatar_id if change.avatar_id != self.avatar_id else ""
        if change.avatar_id != self.avatar_id:
            self.tree = None
        self.avatar_id, self._loaded_s = change.avatar_id, now_s
        self.listed.clear()
        self._reads_s = [now_s + delay_s for delay_s in READS_AFTER_LOAD_S]

    def tree_is_due(self, now_s: float) -> bool:
        if not self.is_answering(now_s) or not self._reads_s or self._reads_s[0] > now_s:
            return False
        self._read_s = now_s
        self._reads_s = [read_s for read_s in self._reads_s if read_s > now_s]
        if not self._reads_s and not (self._is_heard and self.tree):
            self._reads_s = [now_s + UNHEARD_READ_S]
        return True

    def take_tree(self, tree: Tree, asked_s: float, now_s: float, events: list[Event]) -> bool:
        """Whether it is of use."""
        lingers = (
            now_s - self._loaded_s < _OLD_TREE_LINGERS_S and tree.avatar_id == self._former_avatar_id != ""
        )
        if asked_s < max(self._loaded_s, self._launched_s) or lingers or not self.is_answering(now_s):
            return False
        self.tree = tree
        self._find_own_sender(tree, asked_s, now_s, events)
        if self._loaded_s < self._launched_s or not self._is_heard:
            self.avatar_id = tree.avatar_id or self.avatar_id
        self._senders.listed_names = tree.types
        for sender in self._senders.all():
            self._senders.compare_with_list(sender)
        self._senders.review(now_s, events)
        self.follow_sender(now_s, events)
        values = self.listed.take(tree.values, asked_s, now_s)
        # A path with a * means the parameter of that very name, if there is one.
        starred = tuple(name for name in tree.types if "*" in name and name not in values)
        events.append(Listed(self.source, values, self.avatar_id, starred))
        return True

    def _meet(self, launch: str, now_s: float, events: list[Event]) -> None:
        senders = [sender for sender in self._senders.all() if sender.source == self.source]
        # A sender that began after the last answer is the new launch, heard before it answered.
        is_successor = not self.listed.names and any(sender.first_s > self.answered_s for sender in senders)
        if self.source and not is_successor:
            events.append(Lost(self.source))
            for sender in senders:
                self._retire(sender)
        if self._loaded_s < self.answered_s:
            self.avatar_id = ""
        self.source, self._is_heard = "", False
        self.launch, self._launched_s, self.tree = launch, now_s, None
        self._senders.listed_names = ()
        self._senders.review(now_s, events)

    def _retire(self, sender: Sender) -> None:
        """Or it would keep the game's place from its successor until it had timed out."""
        sender.heard_s = sender.vouched_s = -math.inf
        if sender is self._senders.game:
            self._senders.game = None

    def _move_to(self, source: str, now_s: float, events: list[Event]) -> None:
        if self.source:
            events.append(Lost(self.source))
        self.source = source
        self.listed.clear()
        self._read_again(now_s)

    def _read_again(self, now_s: float) -> None:
        self._reads_s = [now_s, *(now_s + delay_s for delay_s in READS_AFTER_LOAD_S[1:])]

    def _source_for(self, sender: Sender) -> str:
        if self._is_heard or not self.is_answering(sender.heard_s) or self._is_stranger(sender):
            return ""
        self._is_heard = True
        # A listed contact may have ended just before UDP began.
        self._read_again(sender.heard_s)
        return self.source

    def _fits(self, sender: Sender, now_s: float) -> bool:
        return now_s - sender.heard_s < self._senders.timeout_s and not self._is_stranger(sender)

    def _is_stranger(self, sender: Sender) -> bool:
        """The game lists all that it sends. A tree without the built-in parameters proves nothing."""
        tree = self.tree
        complete = tree is not None and tree.whole and not BUILT_INS.isdisjoint(tree.types)
        return complete and sender.likeness < Likeness.LISTED and bool(sender.names)
