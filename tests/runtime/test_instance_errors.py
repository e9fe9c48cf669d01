"""An error on any thread is logged, for as long as the program runs."""

import threading

from sensa_tray.config.home import Home
from sensa_tray.features.registry import SERVICES
from sensa_tray.runtime import instance
from sensa_tray.runtime.app import Runtime
from sensa_tray.runtime.options import Options
from tests.rigs.app import Game


def test_a_thread_that_fails_during_the_quit_is_logged(home, monkeypatch):
    close = Runtime.close

    def close_and_fail(runtime):
        close(runtime)
        thread = threading.Thread(target=lambda: 1 / 0, name="late")
        thread.start()
        thread.join()

    monkeypatch.setattr(Runtime, "close", close_and_fail)
    game = Game()
    with instance.running(Home(), Options(osc_port=0, game_port=game.port, discovery=False), SERVICES):
        pass
    game.close()
    assert "Unhandled error in late" in Home().log_file.read_text(encoding="utf-8")
