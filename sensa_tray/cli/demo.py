"""`sensa demo`: the real engine, a simulated avatar and a virtual device."""

import contextlib
import tempfile
import threading
from pathlib import Path

import click

from sensa_tray.cli import support
from sensa_tray.cli.bars import draw_bars
from sensa_tray.cli.run import device_option, started
from sensa_tray.config.home import Home
from sensa_tray.runtime.options import Options
from sensa_tray.simulation.catalogue import SCENES, make_scene
from sensa_tray.simulation.scene import play


@click.command()
@click.option("--scene", "scene_name", type=click.Choice(list(SCENES)), default="contacts", show_default=True)
@click.option("--seconds", type=click.FloatRange(0, 1e6), metavar="N", help="End after this long.")
@click.option("--headless", is_flag=True, help="Show no tray icon.")
@device_option
@click.option("--activate", is_flag=True, help="Let a spatial scene drive the devices given with --device.")
def demo(
    scene_name: str, seconds: float | None, headless: bool, devices: tuple[str, ...], activate: bool
) -> None:
    """Watch it work, with no VRChat and no hardware."""
    from sensa_tray.desktop import session

    scene = make_scene(scene_name)
    harmless = set(devices) <= {"virtual"}
    with contextlib.ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        # Real devices need the user's own limits and stop; a virtual one can run beside the real program.
        home = Home(scratch / "home") if harmless and support.is_running() else Home()
        stack.callback(scene.close)
        scene.start(scratch)
        options = Options(
            demo=True,
            discovery=False,
            profile=scene.profile,
            devices=devices or ("virtual",),
            activate=activate or harmless,
            registrations=scene.registrations,
            posy_url=scene.posy_url,
        )
        runtime = stack.enter_context(started(home, options))
        threads = [
            threading.Thread(target=play, args=(scene, runtime.context.engine.post, runtime.done)),
            threading.Thread(target=draw_bars, args=(runtime, runtime.done, seconds)),
        ]
        for thread in threads:
            thread.start()
            stack.callback(thread.join)
        stack.callback(runtime.done.set)
        session.run(runtime, runtime.done, headless=headless)
