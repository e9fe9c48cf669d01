"""What can be told of the game while the program is not running."""

import time

from sensa_tray.config.settings_schema import Settings
from sensa_tray.features.vrchat.api import GameStatus
from sensa_tray.features.vrchat.settings import GAME
from sensa_tray.inputs.vrchat import network
from sensa_tray.inputs.vrchat.local_game import LocalGame


def status_from_outside(settings: Settings, may_probe: bool) -> GameStatus:
    chosen, local_game = GAME.of(settings), LocalGame()
    if chosen.discovery:
        local_game.look(chosen.data_folder, time.perf_counter())
    preferences, log = local_game.preferences, local_game.log
    is_on = preferences.osc or (local_game.running and log.http_port)
    failed = local_game.running and log.osc_failed
    port = chosen.osc_port or (None if chosen.discovery else network.GAME_OUTPUT_PORT)
    return GameStatus(
        running=local_game.running,
        osc="failed" if failed else "off" if preferences.osc is False else "on" if is_on else "unknown",
        busy_port=port if port and may_probe and not _is_free(port) else None,
        spare_port=network.spare_port(port),
        game_port=chosen.game_port or network.GAME_INPUT_PORT,
        everyone_may_touch=preferences.everyone_may_touch,
        self_touch=preferences.self_touch,
    )


def _is_free(port: int) -> bool:
    try:
        network.listen(network.LOOPBACK, port).close()
    except OSError:
        return False
    return True
