"""Reads config.txt, which older installs have."""

import math
from typing import NamedTuple

from sensa_tray.errors import BadInputError
from sensa_tray.features.importing import model
from sensa_tray.features.importing.json_config import FEATURE_SWITCHES
from sensa_tray.features.importing.model import (
    DEFAULT_ID,
    MAX_IDS,
    MAX_LINKS,
    MAX_OUTPUTS,
    Link,
    Output,
    Setup,
    plain,
)
from sensa_tray.messages import say

_LINEAR = ("maxv", "maxa", "durationMult", "restingPos", "restingTime", "min", "max")
_OPTIONS = {
    name.lower() for name in ("type", "id", "key", "scale", "linear", "idle", *FEATURE_SWITCHES, *_LINEAR)
}
_GLOBALS = ("bio.port", "bio.wss", "osc.proxy", "maxlevelparam", "vrcconfigdir", "audio")
_KINDS = {"all": ("socket", "plug"), "pen": ("plug",), "orf": ("socket",)}
_TRUTHS = {"true": True, "1": True, "false": False, "0": False}


class _Line(NamedTuple):
    value: str
    # The file, line and key, for messages.
    place: str

    def fault(self, wanted: str) -> BadInputError:
        return BadInputError(
            say("importing.bad_value", place=self.place, wanted=wanted, value=plain(self.value, 60))
        )


class _Options(dict[str, _Line]):
    def text(self, key: str) -> str:
        return self[key].value if key in self else ""

    def items_of(self, key: str) -> tuple[str, ...]:
        return tuple(item.strip() for item in self.text(key).split(",") if item.strip())

    def truth(self, key: str, default: bool) -> bool:
        if key in self and self[key].value.lower() not in _TRUTHS:
            raise self[key].fault(say("config.shape.bool"))
        return _TRUTHS.get(self.text(key).lower(), default)

    def number(self, key: str, default: float) -> float:
        try:
            number = float(self.text(key) or default)
        except ValueError:
            number = math.nan
        if not abs(number) <= 1e9:
            raise self[key].fault(say("importing.a_number"))
        return number


def read_text_config(text: str, label: str) -> Setup:
    setup = Setup()
    general, devices = _split(text, label, setup.skipped)
    port = general.text("bio.port")
    if port or general.truth("bio.wss", False):
        address = port if ":" in port else f"127.0.0.1:{port or 12345}"
        setup.server = f"{'wss' if general.truth('bio.wss', False) else 'ws'}://{address}"
    setup.forward = list(general.items_of("osc.proxy"))
    setup.level_parameter, setup.data_folder = general.text("maxlevelparam"), general.text("vrcconfigdir")
    if general.number("audio", 0.0) > 0:
        setup.skipped.append(model.audio_note("audio"))
    defaults = devices.pop(DEFAULT_ID, _Options())
    for device_id, own in {DEFAULT_ID: defaults, **devices}.items():
        options = _Options(defaults | own)
        output = Output(id=plain(device_id), has_old_id=True)
        output.linear = {key: options.number(key.lower(), 0.0) for key in _LINEAR if key.lower() in options}
        output.links = _links(options, output, setup.skipped)
        setup.outputs.append(output)
    return setup


def _split(text: str, label: str, skipped: list[str]) -> tuple[_Options, dict[str, _Options]]:
    general, devices = _Options(), dict[str, _Options]()
    understood = False
    for number, line in enumerate(text.split("\n"), 1):
        key, is_pair, value = (part.strip() for part in line.partition("="))
        if not line.strip() or key.startswith(("#", "/")):
            continue
        device_id, _, option = key.rpartition(".")
        if not is_pair or not (key.lower() in _GLOBALS or (device_id and option.lower() in _OPTIONS)):
            skipped += (
                [say("importing.unknown_setting", line=number, key=plain(key, 60))]
                if len(skipped) < 50
                else []
            )
            continue
        understood = True
        entry = _Line(value, say("core.at_line", label=label, line=number, fault=plain(key, 60)))
        if value and key.lower() in _GLOBALS:
            general[key.lower()] = entry
        # An empty value is the same as none, except that it can take away the default's parameters.
        elif key.lower() not in _GLOBALS and (value or option.lower() == "key"):
            devices.setdefault(device_id.lower(), _Options())[option.lower()] = entry
    if not understood:
        raise BadInputError(say("importing.no_settings", label=label))
    if len(devices) > MAX_OUTPUTS:
        raise BadInputError(
            say("importing.too_many_devices", label=label, count=len(devices), limit=MAX_OUTPUTS)
        )
    return general, devices


def _links(options: _Options, output: Output, skipped: list[str]) -> list[Link]:
    label = output.id
    scale, idle = options.number("scale", 1.0), options.number("idle", 0.0)
    kinds = _KINDS.get(options.text("type").lower() or "all", ())
    if not kinds and options.text("type").lower() != "none":
        skipped.append(say("importing.unknown_type", label=label))
    if len(options.items_of("key")) > MAX_LINKS:
        raise options["key"].fault(say("importing.parameter_list", limit=MAX_LINKS))
    include = options.items_of("id")
    if len(include) > MAX_IDS:
        raise options["id"].fault(say("importing.id_list", limit=MAX_IDS))
    if idle > 0 and scale > 0:
        output.idle = min(idle, 1.0) * min(scale, 1.0)
    switches = FEATURE_SWITCHES.items()
    features = tuple(name for key, name in switches if options.truth(key.lower(), name.endswith("others")))

    def link(parameter: str = "", kind: str = "", features: tuple[str, ...] = ()) -> Link:
        return Link(
            parameter=parameter,
            kind=kind,
            features=features,
            include=include if kind else (),
            response="level" if options.truth("linear", True) else "motion",
            dead_zone=-idle / (1 - idle) if idle < 0 else 0.0,
            scale=scale,
        )

    by_kind = dict.fromkeys(kinds, features) | {"zone": tuple(f for f in features if f.startswith("touch"))}
    links = [link(kind=kind, features=chosen) for kind, chosen in by_kind.items() if chosen]
    return links + [link(parameter=name) for name in options.items_of("key")]
