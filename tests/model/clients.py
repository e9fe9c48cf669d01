"""The game's clients: the one that the user plays in, and at times a second."""

import contextlib
import math
import threading
import time

from sensa_tray.simulation.geometry import sps3_plug
from tests.rigs.app import Game


class Client(Game):
    def __init__(self, number):
        super().__init__()
        self.touching, self.afk = True, False
        self._number = number

    def say_afk(self, afk):
        self.afk = afk
        self.send("AFK", afk)

    def play(self, with_partner):
        """Contacts that ask for all the power and all the travel, so that only a limit holds them back."""
        wave = math.sin(9 * time.perf_counter() + self._number)
        touch, depth = (0.995 + 0.005 * wave, 0.51 + 0.49 * wave) if self.touching else (0.0, 0.0)
        # A built-in parameter first, which shows it to be a client, and no copy of the other.
        self.set({"Viseme": self._number, "OGB/Touch/Head/Others": touch, "OGB/Pen/P/PenOthers": depth})
        if with_partner:
            place_m = (0.02, 0.0, 0.09 + 0.02 * wave if self.touching else 9.0)
            self.set(sps3_plug("OGB/Plug/Head", 0.18, place_m))


class Clients(contextlib.ExitStack):
    def __init__(self):
        super().__init__()
        self.own, self.other = self._open(1), None
        self.with_partner = False
        self._opened = 1
        self._lock = threading.Lock()

    def send_to(self, osc_port):
        """With no tree to ask, a new program cannot know which of two is the user's, nor who is away."""
        with self._lock:
            self.own.osc_port, self.own.afk, self.other = osc_port, False, None
            self.own.play(self.with_partner)

    def start_other(self):
        self._opened += 1
        other = self._open(self._opened)
        other.osc_port = self.own.osc_port
        self.other = other
        self.play()

    def swap(self):
        with self._lock:
            self.own, self.other = self.other, self.own

    def play(self):
        # Together, since a client that starts while the user's is silent is taken for its restart.
        with self._lock:
            for client in filter(None, (self.own, self.other)):
                client.play(self.with_partner)

    def _open(self, number):
        return self.enter_context(contextlib.closing(Client(number)))
