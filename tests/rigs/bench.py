"""The engine on a virtual clock, with a profile given as text."""

from pathlib import Path

from sensa_tray.config.library import BUILT_IN
from sensa_tray.config.profile import load_profile, parse_profile
from sensa_tray.motion.engine import Engine
from sensa_tray.signals.events import Received, Traffic


def plan_of(text):
    """`text` is TOML, or the name of a built-in profile."""
    if "=" not in text:
        return load_profile(BUILT_IN / f"{text}.toml").plan
    return parse_profile(text, Path("test.toml")).plan


class Bench:
    def __init__(self, text, source_timeout_s=2.0):
        self.engine = Engine(plan_of(text), source_timeout_s)
        self.now_s = 0.0
        self.output = None

    def at(self, now_s, values=None, *events, source="game"):
        """One step. `values`, even if empty, counts as traffic; it can be a list of pairs."""
        self.now_s = now_s
        pairs = values.items() if isinstance(values, dict) else values or ()
        heard = [] if values is None else [Traffic(source), *(Received(source, *pair) for pair in pairs)]
        self.output = self.engine.step([*events, *heard], now_s)
        return self

    def idle_until(self, end_s):
        """Step only when the engine asks to be woken, as the live loop does."""
        while (deadline_s := self.engine.next_deadline_s()) <= end_s:
            self.at(max(deadline_s, self.now_s))
        self.now_s = end_s
        return self

    @property
    def signals(self):
        return self.engine.signal_values()

    @property
    def channels(self):
        return self.engine.channel_values()
