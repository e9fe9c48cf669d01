import contextlib
import itertools
import threading
from itertools import chain

import pytest

from sensa_tray.inputs.tiles import screen
from sensa_tray.inputs.tiles.feed import TileFeed
from sensa_tray.inputs.tiles.packet import Measurement
from sensa_tray.inputs.tiles.reader import Reader
from sensa_tray.inputs.tiles.regions import Rect
from sensa_tray.inputs.tiles.seeker import Seeker
from sensa_tray.signals.events import Received
from tests.rigs.tile_damage import tile
from tests.rigs.tile_screen import FakeScreen
from tests.rigs.waiting import wait_for

pytestmark = pytest.mark.portable

HERE, THERE = Rect(0, 0, 196, 196), Rect(250, 0, 196, 196)


class Game(FakeScreen):
    """Draws a new frame for every capture."""

    def __init__(self):
        super().__init__((0, 0, 450, 200))
        self.place = HERE
        self._frames, self._lock = itertools.count(), threading.Lock()

    def grab(self, rect):
        with self._lock:
            self.clear()
            self.show(tile(Measurement(42, next(self._frames))), *self.place[:2])
            return super().grab(rect)


@pytest.fixture
def game(monkeypatch):
    game = Game()
    monkeypatch.setattr(screen, "Desktop", lambda: game)
    return game


@pytest.mark.parametrize("part", [(Reader, "cycle"), (Seeker, "step")], ids=["reader", "search"])
def test_a_thread_that_an_error_ended_starts_again(game, monkeypatch, part):
    events, moves, failures = [], [], []
    monkeypatch.setattr(threading, "excepthook", failures.append)
    with contextlib.closing(
        TileFeed(lambda *batches: events.extend(chain(*batches)), lambda *move: moves.append(move))
    ) as feed:
        feed.follow({42: HERE})
        wait_for(lambda: events, "a sample")
        with monkeypatch.context() as broken:
            broken.setattr(*part, lambda *_: 1 / 0)
            wait_for(lambda: failures, "the error")[0].thread.join()
        game.place = THERE
        feed.follow({42: HERE})
        wait_for(lambda: moves == [(42, THERE)], "the move", 60)
    wait_for(lambda: events[-1] == Received("tiles", "Sensa/Shader/42/Valid", 0.0), "the last word")
