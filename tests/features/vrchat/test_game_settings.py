"""The doctor's reading of the game's own settings."""

from sensa_tray.config.home import Home
from sensa_tray.features.registry import SERVICES
from sensa_tray.features.vrchat.ports import Ports
from sensa_tray.inputs.vrchat import installation, local_game, query, system
from sensa_tray.messages import code_of
from sensa_tray.runtime.app import Runtime
from sensa_tray.runtime.options import Options
from tests.rigs.vrchat import VRChat
from tests.rigs.waiting import wait_for


def test_a_setting_that_is_changed_while_the_game_answers_is_seen(monkeypatch):
    everyone = [False]
    monkeypatch.setattr(system, "preferences", lambda: system.Preferences(True, everyone[0], True))
    monkeypatch.setattr(installation, "data_folder", lambda chosen: None)
    monkeypatch.setattr(local_game, "LOOK_EVERY_S", 0.0)
    monkeypatch.setattr(query, "_SURVEY_S", 0.05)
    # The game is looked for on this computer, but no port is opened and nothing is announced.
    monkeypatch.setattr(Ports, "discovers", True)
    monkeypatch.setattr(Ports, "arrange", lambda self, **_: None)
    with VRChat({}) as game:
        options = Options(osc_port=0, game_port=game.port, discovery=False, vrchat_url=game.url)
        runtime = Runtime(Home(), options, SERVICES)

        def says(code):
            snapshot = runtime.snapshot()
            return snapshot.game.url and code in [code_of(check.text) for check in snapshot.checks]

        try:
            runtime.start()
            wait_for(lambda: says("vrchat.few_may_touch"))
            everyone[0] = True
            wait_for(lambda: says("vrchat.everyone_may_touch"))
        finally:
            runtime.close()
