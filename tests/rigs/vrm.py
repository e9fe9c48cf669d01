"""VRM files of a small avatar, made without the product's code."""

import base64
import gzip
import json
import struct

HIPS_M = 0.6
# Each bone's parent and offset, facing +Z. It has no upper chest, neck, shoulders, toes or eyes.
_TRUNK = {
    "hips": ("root", (0, HIPS_M, 0)),
    "spine": ("hips", (0, 0.08, 0)),
    "chest": ("spine", (0, 0.1, 0)),
    "head": ("chest", (0, 0.2, 0.01)),
    "Tail": ("hips", (0, 0, -0.06)),
    "Tail end": ("Tail", (0, -0.1, -0.3)),
}
_LEFT = {
    "UpperLeg": ("hips", (0.07, -0.04, 0)),
    "LowerLeg": ("UpperLeg", (0, -0.26, 0)),
    "Foot": ("LowerLeg", (0, -0.24, 0)),
    "UpperArm": ("chest", (0.11, 0.12, 0)),
    "LowerArm": ("UpperArm", (0.18, 0, 0)),
    "Hand": ("LowerArm", (0.16, 0, 0)),
    "ThumbMetacarpal": ("Hand", (0.01, 0, 0.02)),
    "ThumbProximal": ("ThumbMetacarpal", (0.01664268, -0.00477688, 0.01001012)),
    "ThumbDistal": ("ThumbProximal", (0.01664268, -0.00477688, 0.01001012)),
}


def document(version="1.0"):
    links = {"root": (None, (0, 0, 0))} | _TRUNK
    for side, sign in (("left", 1), ("right", -1)):
        for bone, (parent, (x, y, z)) in _LEFT.items():
            links[side + bone] = side + parent if parent in _LEFT else parent, (sign * x, y, z)
    index, facing = {name: at for at, name in enumerate(links)}, 1 if version == "1.0" else -1
    nodes = [
        {
            "name": name,
            "translation": [facing * x, y, facing * z],
            "children": [index[child] for child in links if links[child][0] == name],
        }
        for name, (_, (x, y, z)) in links.items()
    ]
    human = {name: at for name, at in index.items() if name != "root" and "Tail" not in name}
    if version == "1.0":
        bound = {"morphTargetBinds": [{"node": 0, "index": 0, "weight": 1}]}
        vrm = {
            "meta": {"name": "Mini"},
            "humanoid": {"humanBones": {name: {"node": at} for name, at in human.items()}},
            "expressions": {
                "preset": {"aa": bound, "blink": bound},
                "custom": {"Hearts": bound, "Unbound": {}},
            },
        }
    else:
        old = {
            n.replace("Proximal", "Intermediate").replace("Metacarpal", "Proximal"): at
            for n, at in human.items()
        }
        groups = [("A", "a"), ("Blink", "blink"), ("Hearts", "unknown")]
        bound = [{"name": name, "presetName": preset, "binds": [{"mesh": 0}]} for name, preset in groups]
        vrm = {
            "meta": {"title": "Mini"},
            "humanoid": {
                "humanBones": [{"bone": name, "node": at} for name, at in (old | {"jaw": -1}).items()]
            },
            "blendShapeMaster": {"blendShapeGroups": [*bound, {"name": "Unbound", "binds": []}]},
        }
    extensions = {"VRMC_vrm" if version == "1.0" else "VRM": vrm}
    return {"asset": {"version": "2.0"}, "nodes": nodes, "extensions": extensions}


def glb(content, mesh_bytes=0):
    text = content if isinstance(content, bytes) else json.dumps(content).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", mesh_bytes, b"BIN\0")
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks) + mesh_bytes) + chunks + bytes(mesh_bytes)


def as_given(file):
    return base64.b64encode(gzip.compress(file)).decode()
