"""What the game's OSCQuery answers mean for the store: held still, gone, or restarted. Pure.

Rules that this file keeps:
- An answer vouches for one source only: that of the sender which is this launch of the game.
- Until that sender is heard, a source of its own holds the tree's values, and the sender inherits it.
- A tree that was asked for before the latest avatar load is of no use.
"""

import math

from sensa_tray.inputs.vrchat.senders import BUILT_INS, Likeness, Sender, Senders
from sensa_tray.inputs.vrchat.tree import Tree
from sensa_tray.signals.events import Alive, AvatarChange, Event, Listed, Lost, Value
from sensa_tray.signals.ogb import names as ogb_names

# The tree fills up over several seconds of a load.
READS_AFTER_LOAD_S = (0.25, 1.0, 4.0, 10.0)
# Without UDP, nothing else would tell that a listed contact has ended.
UNHEARD_READ_S = 2.0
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
        self._listed: set[str] = set()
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
            self._stand_ins += 1
            self._move_to("VRChat" + (f" {self._stand_ins}" if self._stand_ins > 1 else ""), now_s, events)
            self._is_heard = False

    def avatar_loaded(self, change: AvatarChange, now_s: float) -> None:
        self._former_avatar_id = self.avatar_id if change.avatar_id != self.avatar_id else ""
        if change.avatar_id != self.avatar_id:
            self.tree = None
        self.avatar_id, self._loaded_s = change.avatar_id, now_s
        self._listed.clear()
        self._reads_s = [now_s + delay_s for delay_s in READS_AFTER_LOAD_S]

    def tree_is_due(self, now_s: float) -> bool:
        if not self.is_answering(now_s) or not self._reads_s or self._reads_s[0] > now_s:
            return False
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
        if self._loaded_s < self._launched_s or not self._is_heard:
            self.avatar_id = tree.avatar_id or self.avatar_id
        self._senders.listed_names = tree.types
        for sender in self._senders.all():
            self._senders.compare_with_list(sender)
        self._senders.review(now_s, events)
        self.follow_sender(now_s, events)
        values = {name: value for name, value in tree.values.items() if self._is_telling(name, value)}
        self._listed.update(values)
        events.append(Listed(self.source, values, self.avatar_id))
        return True

    def _is_telling(self, name: str, value: Value) -> bool:
        """The tree reads 0 until a parameter first changes. Only a contact at 0 is sure to be at rest."""
        if value or name in self._listed:
            return True
        # A separation of 0 would be full depth.
        return ogb_names.parse(name) is not None and not name.endswith("_PointSeparation")

    def _meet(self, launch: str, now_s: float, events: list[Event]) -> None:
        senders = [sender for sender in self._senders.all() if sender.source == self.source]
        # A sender that began after the last answer is the new launch, heard before it answered.
        is_successor = not self._listed and any(sender.first_s > self.answered_s for sender in senders)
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
        self._listed.clear()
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
