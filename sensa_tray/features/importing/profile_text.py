"""Writes imported outputs as the signals and mappings of a profile."""

from collections.abc import Iterator
from typing import Any

import tomlkit

from sensa_tray.config.profile import PROFILE_FORMAT
from sensa_tray.features.importing.model import LINEAR_LIMITS, Aim, Link, Output, as_named, plain
from sensa_tray.signals.patterns import bare

_REST_AFTER_S = 3.0
# Above this, a scale would leave no room between 0% and 100%.
_MAX_SCALE = 1000.0
_SIGNAL_STEMS = {"ogb": "contact", "parameter": "parameter", "computed": "past_dead_zone"}

Table = dict[str, Any]


class ProfileText:
    def __init__(self, skipped: list[str]) -> None:
        self._skipped = skipped
        self._signals: dict[str, Table] = {}
        self._mappings: list[Table] = []

    @property
    def is_empty(self) -> bool:
        return not self._mappings

    def add(self, aim: Aim, channel: str, device: str | None) -> None:
        """`device` is what its mappings are aimed at; None is every device."""
        found = list(self._readings(aim, channel))
        if channel == "stroke" and len(found) > 1:
            self._skipped.append(
                f"{aim.label}: of its links, the stroke follows the first in contact, not the largest."
            )
        for signal, shape in found:
            name = self._named(signal)
            mapping = {"signal": name, "channel": channel, **({"device": device} if device else {}), **shape}
            if "gate" in shape:
                mapping["gate"] = self._named(
                    {"kind": "computed", "op": "sum", "inputs": [name, shape["gate"]]}
                )
            self._mappings += [] if mapping in self._mappings else [mapping]

    def render(self) -> str:
        head = {"format": PROFILE_FORMAT, "description": "Imported from OscGoesBrrr"}
        body = tomlkit.dumps({**head, "signals": self._signals, "mappings": self._mappings})
        # The tray has room for only the first few.
        notes = [f"# Not carried over: {plain(note, 400)}\n" for note in dict.fromkeys(self._skipped)]
        return f"# Made by: sensa profile import. Edits apply as soon as you save.\n{''.join(notes)}{body}"

    def _readings(self, aim: Aim, channel: str) -> Iterator[tuple[Table, Table]]:
        """Links that differ only in their parts become one signal, which takes the largest of them."""
        found: list[tuple[Table, Table]] = []
        for link in aim.output.links:
            if not link.can_drive or (channel == "stroke" and not link.moves_strokers):
                continue
            signal, shape = self._signal(link, aim.label), _shape(link, channel, aim.output)
            if signal is None:
                continue
            twin = next((s for s, other in found if other == shape and _can_join(s, signal)), None)
            if twin is None:
                found.append((signal, shape))
            else:
                twin["path"] = list(dict.fromkeys([*twin["path"], *signal["path"]]))
        yield from found

    def _signal(self, link: Link, label: str) -> Table | None:
        if link.kind:
            # These matched no part there. Here they would match some, or all.
            ids = tuple(each for each in link.include if as_named(each) not in ("", "*") and "/" not in each)
            if ids != link.include:
                self._skipped.append(f"{label}: an id that is empty, is * or holds a slash names no part.")
                if not ids:
                    return None
            include, exclude = _paths(link.kind, ids), _paths(link.kind, link.exclude)
            signal = {"kind": "ogb", "path": include or [f"{link.kind}/*"], "features": list(link.features)}
            return signal | ({"exclude": exclude} if exclude else {})
        name = as_named(link.parameter)
        if not bare(name) or ";" in name or {"*", "**"} & set(name.split("/")):
            self._skipped.append(
                f'{label}: the parameter name "{plain(name, 60)}" is empty, or would be a pattern.'
            )
            return None
        return {"kind": "parameter", "path": name}

    def _named(self, signal: Table) -> str:
        name = next((name for name, other in self._signals.items() if other == signal), None)
        if name is None:
            name = f"{_SIGNAL_STEMS[signal['kind']]}{len(self._signals) + 1}"
            self._signals[name] = signal
        return name


def _paths(kind: str, ids: tuple[str, ...]) -> list[str]:
    # VRCFury turns a slash in an id into an underscore.
    return [f"{kind}/{as_named(part_id).replace('/', '_')}" for part_id in ids if as_named(part_id)]


def _can_join(first: Table, second: Table) -> bool:
    if first["kind"] != "ogb" or second["kind"] != "ogb" or first.get("exclude") != second.get("exclude"):
        return False
    # A zone has nothing but touch, so further features change nothing for it.
    zones = all(path.startswith("zone/") for path in second["path"])
    wanted = [name for name in first["features"] if not zones or name.startswith("touch")]
    return bool(wanted == second["features"])


def _shape(link: Link, channel: str, output: Output) -> Table:
    """OscGoesBrrr takes scale * (x - dead zone) / (1 - dead zone), and cuts it off at 1."""
    dead_zone, scale = max(link.dead_zone, 0.0), min(link.scale, _MAX_SCALE)
    shape: Table = {"response": "speed"} if link.response != "level" and channel != "stroke" else {}
    if shape and link.response == "motion" and dead_zone:
        # What is added to the level so that it opens a gate, at 0.5, where it leaves the dead zone.
        shape["gate"], dead_zone = round(0.5 - dead_zone, 7), 0.0
    full_at = round(dead_zone + (1 - dead_zone) / max(scale, 1.0), 7)
    top = round(min(scale, 1.0), 6)
    if full_at < 1:
        shape["input"] = [0.0, full_at]
    if dead_zone:
        shape["dead_zone"] = round(dead_zone / full_at, 7)
    if channel == "stroke":
        rest_s = max(output.linear.get("restingTime", _REST_AFTER_S), 0.0)
        # For a stroker that has no limits saved by the import.
        speed = {} if "maxv" in output.linear else {"max_speed": LINEAR_LIMITS["maxv"]}
        return shape | {"output": [1.0, round(1 - top, 6)], "idle_s": rest_s} | speed
    return shape | ({"output": [0.0, top]} if top < 1 else {})
