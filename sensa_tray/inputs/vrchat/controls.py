"""What the user tells us from inside the game. Pure: it answers with stops, pauses and menu choices."""

import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field

from sensa_tray.inputs.vrchat import stops
from sensa_tray.inputs.vrchat.menu import Choice, Menu
from sensa_tray.messages import say
from sensa_tray.signals.events import Received, Value
from sensa_tray.signals.patterns import canonical

AFK_PAUSE = say("vrchat.pause.afk")
LOAD_PAUSE = say("vrchat.pause.loaded")
_MAX_SOURCES = 32
# How long after a datagram the tree is sure to have followed it.
_TREE_LAG_S = 0.5


@dataclass(frozen=True, kw_only=True)
class Wishes:
    # From a parameter's canonical name to its control: stop, resume, activate, intensity or profile.
    menu: Mapping[str, str] = field(default_factory=dict)
    stop_on_mute: bool = True
    stop_gesture: str = "off"
    stop_gesture_s: float = 2.0
    pause_when_afk: bool = True
    pause_after_load: bool = False

    @property
    def names(self) -> Collection[str]:
        return {stops.MUTE, stops.VOICE, stops.AFK, stops.LEFT_HAND, stops.RIGHT_HAND, *self.menu}


class Controls:
    """A stop counts from any source. Whatever can start output counts only from the game."""

    def __init__(self, stop: Callable[[str], None], tell: Callable[[str], None]) -> None:
        """`stop` is given what completes "Stopped by ...", and `tell` a notice."""
        self._tell = tell
        # When the game last said so, if its tree can be trusted to show the return.
        self._away_s = math.inf
        # Whether the tree has lately shown that the user is away.
        self.afk_is_confirmed = False
        self.wishes = Wishes()
        self.menu = Menu()
        # The source that last said so.
        self.afk_source = ""
        self._stop = stop
        self._mutes: dict[str, stops.MuteStop] = {}
        self._gesture = stops.GestureStop()
        self._awaits_resume = False
        # What the tree says of these is no news.
        self._known: set[str] = set()

    def hear(self, write: Received, from_game: bool, now_s: float) -> None:
        name, value = write.name, write.value
        control = self.wishes.menu.get(canonical(name))
        if from_game:
            self._known.add(control or name)
        if control == "stop":
            # Even one that a load replays; and going false does nothing, since a load does that too.
            if value:
                self._stop(say("vrchat.by.menu"))
        elif control and from_game:
            self.menu.hear(Choice(control, value, now_s))
        if name == stops.MUTE:
            if write.source not in self._mutes and len(self._mutes) >= _MAX_SOURCES:
                self._mutes.clear()
            mute = self._mutes.setdefault(write.source, stops.MuteStop())
            if mute.hear(bool(value), now_s) and self.wishes.stop_on_mute:
                self._stop(say("vrchat.by.mute"))
                if mute.had_speech:
                    self._tell(say("vrchat.push_to_talk"))
        elif name == stops.VOICE and write.source in self._mutes:
            self._mutes[write.source].hear_voice(value)
        elif name == stops.AFK and (value or from_game or write.source == self.afk_source):
            self.afk_source = write.source if value else ""
            # After a load the tree reads false until the value next changes.
            self._away_s = now_s if from_game and not self.menu.is_loading(now_s) else math.inf
            self.afk_is_confirmed = False
        elif name in (stops.LEFT_HAND, stops.RIGHT_HAND):
            # A hold that was long enough counts, even if its end is the first that we hear of that.
            self.check_hands(now_s)
            self._gesture.hear(name, value, now_s)

    def take_listed(self, source: str, values: Mapping[str, Value], asked_s: float) -> None:
        """After a start in mid-game, only the tree tells that the user is away or has asked for a stop."""
        for name, value in values.items():
            key = self.wishes.menu.get(canonical(name), name)
            if key == stops.AFK:
                self._take_listed_afk(source, bool(value), asked_s)
            elif key == "stop" and value and key not in self._known:
                self._known.add(key)
                self._stop(say("vrchat.by.menu"))

    def _take_listed_afk(self, source: str, away: bool, asked_s: float) -> None:
        if stops.AFK not in self._known:
            self.afk_source = source if away else ""
        elif self.afk_source == source and not away and asked_s > self._away_s + _TREE_LAG_S:
            # The closing false was lost.
            self.afk_source = ""
        self.afk_is_confirmed = away and self.afk_source == source
        if self.afk_is_confirmed:
            self._away_s = min(self._away_s, asked_s)

    def came_back(self) -> None:
        """The user says so, where the game has not."""
        self.afk_source = ""
        self._known.add(stops.AFK)

    def new_game(self, now_s: float) -> None:
        """Its first values are those of a load, whether or not /avatar/change follows soon."""
        self._known.discard(stops.AFK)
        self.menu.load(now_s)

    def avatar_loaded(self, now_s: float) -> None:
        self.menu.load(now_s)
        self._away_s, self.afk_is_confirmed = math.inf, False
        self._awaits_resume = self.wishes.pause_after_load

    def resumed(self) -> None:
        self._awaits_resume = False
        self._known.add("stop")

    @property
    def hands_due_s(self) -> float:
        return self._gesture.due_s(self.wishes.stop_gesture, self.wishes.stop_gesture_s)

    def check_hands(self, now_s: float) -> None:
        if self._gesture.is_held(self.wishes.stop_gesture, self.wishes.stop_gesture_s, now_s):
            self._stop(say("vrchat.by.gesture"))

    def pauses(self, is_alive: Callable[[str], bool]) -> set[str]:
        """A game that ended while its player was away must not hold back other inputs for ever."""
        away = self.wishes.pause_when_afk and self.afk_source and is_alive(self.afk_source)
        loaded = self.wishes.pause_after_load and self._awaits_resume
        return {reason for reason, holds in ((AFK_PAUSE, away), (LOAD_PAUSE, loaded)) if holds}
