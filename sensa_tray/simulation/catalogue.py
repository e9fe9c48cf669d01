"""The demo's scenes by name. Each is imported only when it is chosen."""

import pkgutil

from sensa_tray.simulation.scene import Scene

SCENES = {
    "contacts": "contacts:ContactsScene",
    "partner": "spatial:PartnerScene",
    "hands": "spatial:HandsScene",
    "evening": "evening:EveningScene",
    "four-anchor": "spatial:FourAnchorScene",
    "contact-position": "spatial:ContactPositionScene",
    "contact-speed": "spatial:ContactSpeedScene",
    "native-contact": "spatial:NativeContactScene",
    "raycast": "spatial:RaycastScene",
    "physbone": "spatial:PhysBoneScene",
    "six-axis": "spatial:SixAxisScene",
    "point": "spatial:PointScene",
    "handle": "spatial:HandleScene",
    "paired-pose": "spatial:PairedPoseScene",
    "shader": "tiles:ShaderScene",
    "posy": "posy:PosyScene",
}


def make_scene(name: str) -> Scene:
    scene: Scene = pkgutil.resolve_name(f"{__package__}.{SCENES[name]}")()
    return scene
