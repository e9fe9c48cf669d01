"""Whole samples of each kind of tracker, and small profiles that read them."""

import json

from sensa_tray.simulation import geometry
from tests.rigs.bench import Bench

TIP = "Sensa/SPS/Tip"
CONTACT = "Sensa/Contact/Tip"
TILE = "Sensa/Shader/1"


def step(count):
    return (count % 32 + 1) / 32


def anchors(z, count=0, prefix=TIP):
    return geometry.four_anchor(prefix, (0.1, 0.9, z), step(count))


def contact(z, count=0, prefix=CONTACT):
    return geometry.contact_direct(prefix, (0.1, 0.9, z), (0.3, 0.0, 0.4), step(count))


def tile(z, count=0, prefix=TILE, **changes):
    fields = {"Frame": count, "X": 0.1, "Y": 0.9, "Z": z, "RightX": 1, "RightY": 0, "RightZ": 0}
    fields |= {"ForwardX": 0, "ForwardY": 0, "ForwardZ": 1, "AvatarScale": 1.5, "Valid": 1}
    return {f"{prefix}/{name}": float(value) for name, value in (fields | changes).items()}


def table(**keys):
    return "{ " + ", ".join(f"{key} = {json.dumps(value)}" for key, value in keys.items()) + " }"


def track(path=TIP, metric="z", **keys):
    return table(kind="track", path=path, metric=metric, **keys)


def computed(op, *inputs, **keys):
    return table(kind="computed", op=op, inputs=inputs, **keys)


def parameter(path):
    return table(kind="parameter", path=path)


def profile(*mappings, **signals):
    lines = ["allow_spatial = true", f"mappings = [{', '.join(mappings)}]"]
    return "\n".join(lines + [f"signals.{name} = {keys}" for name, keys in signals.items()]) + "\n"


def bench_of(*mappings, **signals):
    """Its sources never time out, so that only the rule under test ends a value."""
    return Bench(profile(*mappings, **signals), source_timeout_s=1e6)
