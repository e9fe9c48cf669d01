"""The demo's scenes by name. Each is imported only when it is chosen."""

import pkgutil

from sensa_tray.simulation.scene import Scene

SCENES = {
    "contacts": "contacts:ContactsScene",
}


def make_scene(name: str) -> Scene:
    scene: Scene = pkgutil.resolve_name(f"{__package__}.{SCENES[name]}")()
    return scene
