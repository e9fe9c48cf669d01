"""The parameter names that are known. Their explanations are in catalogue/glossary.toml.

To renew the manual's page: python -m sensa_tray.workbench.glossary docs/parameters.md
"""

import re
import sys
from pathlib import Path
from typing import NamedTuple

from sensa_tray.workbench import texts


class Known(NamedTuple):
    # Apart by spaces. <id> is one segment, <name> and <tag> are any text, {A,B} is either.
    names: str
    unit: str = "share"
    range: str = "0 to 1"


def _switch(names: str) -> Known:
    return Known(names, "bool", "0, 1")


_WHO = "{Self,Others}"
_SHADER, _CONTACT = "Sensa/Shader/<id>/", "Sensa/Contact/<id>/"

# The first match wins, so the endings that any name can have come last.
FAMILIES: dict[str, dict[str, Known]] = {
    "sps3": {
        "socket_depth": Known(f"OGB/Socket/<id>/Depth{_WHO}"),
        "socket_radius": Known("OGB/Socket/<id>/DepthRadius", "metres", "0.2, 1"),
        "socket_touch": Known(f"OGB/Socket/<id>/Touch{_WHO}"),
        "plug_depth": Known(f"OGB/Plug/<id>/Depth{_WHO}"),
        "plug_scale": Known("OGB/Plug/<id>/LengthMult1", "factor", "> 0"),
        "plug_length": Known("OGB/Plug/<id>/LengthMult2", "centimetres", "> 0"),
        "plug_touch": Known(f"OGB/Plug/<id>/Touch{_WHO}"),
        "plug_frot": Known("OGB/Plug/<id>/FrotOthers"),
        "position": Known(
            f"OGB/{{Socket,Plug}}/<id>/Depth{_WHO}_SenderLocalPosition{{X,Y,Z}}", "metres", "any"
        ),
        "zone": Known(f"OGB/Touch/<id>/{_WHO}"),
        "enabled": _switch("OGB/Enabled"),
        "disabled": _switch("OGB/HapticsDisabled"),
        "version": _switch("OGB/Version/<id>"),
    },
    "classic": {
        "root": Known(f"OGB/Orf/<id>/Pen{_WHO}NewRoot"),
        "tip": Known(f"OGB/Orf/<id>/Pen{_WHO}NewTip"),
        "socket_legacy": Known(f"OGB/Orf/<id>/Pen{_WHO}"),
        "socket_touch": Known(f"OGB/Orf/<id>/Touch{_WHO}"),
        "socket_frot": Known("OGB/Orf/<id>/FrotOthers"),
        "plug_depth": Known(f"OGB/Pen/<id>/Pen{_WHO}"),
        "plug_touch": Known(f"OGB/Pen/<id>/Touch{_WHO}"),
        "plug_frot": Known("OGB/Pen/<id>/FrotOthers"),
        "close": _switch(
            f"OGB/{{Orf,Pen}}/<id>/Touch{_WHO}Close OGB/Orf/<id>/PenOthersClose OGB/Pen/<id>/FrotOthersClose"
        ),
        "zone": Known(f"VFH/Zone/Touch/<id>/{_WHO}"),
        "enabled": _switch("OGB_ENABLED"),
        "version": _switch("VFH/Version/<id> OGB/{Orf,Pen}/<id>/Version/<id>"),
    },
    "tps": {
        "socket": Known("TPS_Internal/Orf/<id>/Depth_In"),
        "plug": Known("TPS_Internal/Pen/<id>/RootRoot"),
    },
    "anchors": {
        "reading": Known("Sensa/SPS/<id>/P{0,1,2,3}"),
        "sample": Known("Sensa/SPS/<id>/Sample", "steps", "0 to 1"),
        "raw": Known("Sensa/SPS/<id>/RawP{0,1,2,3}"),
    },
    "direct": {
        "proximity": Known(_CONTACT + "Proximity"),
        "sender": Known(_CONTACT + "Proximity_SenderType", "code", "0 to 4"),
        "position": Known(_CONTACT + "Proximity_SenderLocalPosition{X,Y,Z}", "metres", "-3 to 3"),
        "velocity": Known(_CONTACT + "Proximity_SenderVelocity{X,Y,Z,Magnitude}", "speed", "any"),
        "rate": Known(_CONTACT + "Proximity_ProximitySpeed", "rate", "any"),
        "radius": Known(_CONTACT + "Radius", "metres", "0 to 3"),
        "sample": Known(_CONTACT + "Sample", "steps", "0 to 1"),
    },
    "shader": {
        "frame": Known(_SHADER + "Frame", "count", "0 to 65535"),
        "position": Known(_SHADER + "{X,Y,Z}", "avatar", "X, Z: -2 to 2; Y: -1 to 3"),
        "axes": Known(_SHADER + "{Right,Forward}{X,Y,Z}", "avatar", "-8 to 8"),
        "scale": Known(_SHADER + "AvatarScale", "factor", "0 to 8"),
        "valid": _switch(_SHADER + "Valid"),
        "pattern": Known("Sensa/Diagnostics/Shader/0/{Frame,X,Y,Z,Valid}", "none", "X, Y, Z: -1 to 1"),
    },
    "reference": {
        "point": Known("Sensa/{Point,Handle}/v1/<id>/Self/Root/A{0,1,2,3}"),
        "grabbed": _switch("Sensa/Handle/v1/<id>/Self/Handle_IsGrabbed"),
        "stretch": Known("Sensa/Handle/v1/<id>/Self/Handle_Stretch"),
        "pose": Known(f"Sensa/Pose/v1/<id>/{_WHO}/{{Root,Tip,Side}}/A{{0,1,2,3,4,5,6,7}}"),
    },
    "menu": {
        "tile": Known("Sensa/Select/ShaderCapture_<id>", "code", "0, 1"),
        "target": Known("Sensa/Select/<id>", "code", "0 to 255"),
        "internal": Known("Sensa/Internal/<name>", "none", "any"),
    },
    "game": {
        "height": Known("EyeHeightAsMeters", "metres", "> 0"),
        "scale": Known("ScaleFactor", "factor", "> 0"),
        "velocity": Known("Velocity{X,Y,Z,Magnitude}", "speed", "any"),
        "upright": Known("Upright"),
        "voice": Known("Voice"),
        "gesture": Known("Gesture{Left,Right}", "code", "0 to 7"),
        "trigger": Known("Gesture{Left,Right}Weight"),
        "away": _switch("AFK"),
        "mute": _switch("MuteSelf"),
    },
    "reports": {
        "tag": _switch("<name>_CollisionTag_<tag>"),
        "sender": Known("<name>_SenderType", "code", "0 to 4"),
        "position": Known("<name>_SenderLocalPosition{X,Y,Z}", "metres", "any"),
        "velocity": Known("<name>_SenderVelocity{X,Y,Z}", "speed", "any"),
        "speed": Known("<name>_SenderVelocityMagnitude", "speed", ">= 0"),
        "scale": Known("<name>_SenderLossyScale{X,Y,Z}", "factor", "> 0"),
        "separation": Known("<name>_PointSeparation", "metres", "-1, >= 0"),
        "rate": Known("<name>_ProximitySpeed", "rate", "any"),
    },
    "raycast": {
        "hit": _switch("<name>_Hit"),
        "distance": Known("<name>_Distance", "metres", "0 to 1000"),
        "ratio": Known("<name>_Ratio"),
    },
}

_INTRODUCTION = """\
# Parameters

What the names that an avatar sends mean. The workbench's Parameters view shows the same text beside each
live value. Names omit `/avatar/parameters/`; `<id>`, `<name>` and `<tag>` are chosen by the avatar's author,
and `{A,B}` stands for either. `Self` is your own avatar and `Others` is anyone else. These descriptions come
from the sources named below, and have not been checked in a live VRChat client.

This page is generated from `sensa_tray/workbench/catalogue/glossary.toml` by
`python -m sensa_tray.workbench.glossary docs/parameters.md`.
"""


def pattern_of(known: Known) -> str:
    """A regular expression that Python and JavaScript read alike."""
    text = re.sub(r"\{(.*?)\}", lambda match: f"(?:{match[1].replace(',', '|')})", known.names)
    return "^(?:{})$".format(re.sub("<name>|<tag>", ".+", text.replace("<id>", "[^/]+")).replace(" ", "|"))


def for_page() -> list[dict[str, str]]:
    return [
        {"family": family, "key": key, "pattern": pattern_of(known), **known._asdict()}
        for family, members in FAMILIES.items()
        for key, known in members.items()
    ]


def markdown() -> str:
    def english(key: str) -> str:
        return texts.page_texts()[f"glossary.{key}"][0]

    lines = [_INTRODUCTION]
    for family, members in FAMILIES.items():
        lines += [f"## {english(f'{family}.title')}\n", f"{english(f'{family}.about')}\n"]
        lines += ["| Name | What it measures | Unit | Range | Good use |", "|---|---|---|---|---|"]
        for key, known in members.items():
            title, what, use = (english(f"{family}.{key}.{part}") for part in ("title", "what", "use"))
            names = ", ".join(f"`{name}`" for name in known.names.split())
            unit = english(f"unit.{known.unit}")
            lines.append(f"| {names} | **{title}.** {what} | {unit} | {known.range} | {use} |")
        lines.append(f"\nSource: {english(f'{family}.source')}\n")
    return "\n".join(lines)


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(markdown(), encoding="utf-8", newline="\n")
