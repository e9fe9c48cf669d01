"""Keeps the stop key in step with the settings."""

from collections.abc import Callable

from sensa_tray.chord import DEFAULT_CHORD, Chord, parse_chord
from sensa_tray.desktop.host import Host, Hotkey
from sensa_tray.errors import BadInputError
from sensa_tray.messages import say


class StopKey:
    def __init__(self, host: Host, stop: Callable[[], object]) -> None:
        self._host, self._stop = host, stop
        self._setting: str | None = None
        self._misspelt = ""
        self._hotkey: Hotkey | None = None
        self.chord: Chord | None = None
        self.presses = 0

    @property
    def problem(self) -> str:
        return self._misspelt or (self._hotkey.problem if self._hotkey else "")

    @property
    def label(self) -> str:
        return self._hotkey.label if self._hotkey else ""

    def update(self, setting: str, output_live: bool) -> None:
        if setting != self._setting:
            self._setting = setting
            self._listen_for(self._read(setting))
        if self._hotkey:
            self._hotkey.vigilant = output_live

    def close(self) -> None:
        self._listen_for(None)

    def _pressed(self) -> None:
        self._stop()
        self.presses += 1

    def _read(self, setting: str) -> Chord | None:
        self._misspelt = ""
        try:
            return parse_chord(setting)
        except BadInputError as error:
            # A slip of the pen must not leave the user without a stop key.
            kept = self.chord or DEFAULT_CHORD
            self._misspelt = say("desktop.stop_key.misspelt", key=kept, error=error)
            return kept

    def _listen_for(self, chord: Chord | None) -> None:
        if chord == self.chord:
            return
        # The old one goes first: with their extra modifiers, two chords on one key overlap.
        if self._hotkey:
            self._hotkey.close()
        self.chord = chord
        self._hotkey = self._host.open_hotkey(chord, self._pressed) if chord else None
