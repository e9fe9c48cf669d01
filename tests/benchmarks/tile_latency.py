"""OSC datagram to serial write while 16 damaged tiles are being read, beside a 15 Hz polling loop.

python -m tests.benchmarks.tile_latency
"""

import statistics
import sys
import tempfile
from pathlib import Path

from sensa_tray.inputs.tiles.regions import Rect
from sensa_tray.inputs.tiles.registration import Registration, format_registration
from tests.benchmarks import latency
from tests.rigs.desktop import Desktop
from tests.rigs.needs import REPOSITORY
from tests.rigs.tile_screen import FILM_LAYOUTS, film_playing

_SIGNAL = '\n[signals.tile{0}]\nkind = "track"\npath = "Sensa/Shader/{0}"\nmetric = "z"\n'
# The last is the worst case: every tile is lost, so the whole desktop is searched too.
_DAMAGE = {"steady cover": "live", "moving cover": "live", "destroyed": "unreadable"}


def options_for(folder):
    profile, words = (REPOSITORY / "profiles" / "default.toml").read_text(encoding="utf-8"), []
    for producer, place in enumerate(FILM_LAYOUTS["together"], 1):
        profile += _SIGNAL.format(producer)
        file = folder / f"{producer}.json"
        file.write_text(format_registration(Registration(producer, Rect(*place, 196, 196))))
        words += ["--registration", file]
    (folder / "tiles.toml").write_text(profile, encoding="utf-8")
    return [*words, "--profile", folder / "tiles.toml"]


def main():
    polling, met = latency.polling_latency(), []
    print(f"{'polling':<14}{polling}")
    with latency.product() as (app, board):
        print(f"{'no tiles':<14}{latency.measure_latency(app.game, board)}")
    with (
        tempfile.TemporaryDirectory() as name,
        Desktop(Path(name), size=(1920, 1080)) as desktop,
        latency.product(*options_for(Path(name)), env={"DISPLAY": desktop.env["DISPLAY"]}) as (app, board),
    ):
        for damage, state in _DAMAGE.items():
            with film_playing(desktop.env["DISPLAY"], "together", damage):
                app.wait_status(lambda s, state=state: {t["state"] for t in s["tiles"]["tiles"]} == {state})
                ours = latency.measure_latency(app.game, board)
                rate_hz = statistics.mean(tile["rate_hz"] for tile in app.status()["tiles"]["tiles"])
            print(f"{damage:<14}{ours}   {rate_hz:.0f} frames a second from each tile")
            met.append(latency.report_against(polling, ours))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
