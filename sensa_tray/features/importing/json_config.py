"""Reads config.json, versions 1 to 5."""

from typing import Annotated, Any

from msgspec import Meta, Struct, ValidationError, convert, field
from msgspec.structs import asdict

from sensa_tray import bounded_json
from sensa_tray.errors import BadInputError
from sensa_tray.features.importing import model
from sensa_tray.features.importing.model import (
    MAX_IDS,
    MAX_LINKS,
    MAX_OUTPUTS,
    Link,
    Output,
    Response,
    Setup,
    plain,
)
from sensa_tray.messages import say

NEWEST_VERSION = 5
_MEND = say("importing.mend")
_IMPORTED = "intiface.imported."
_KINDS = {"vrchat.sps.socket": "socket", "vrchat.sps.plug": "plug", "vrchat.sps.touch": "zone"}
_HANDS = {"ownHands": "touch_self", "otherHands": "touch_others"}
_SWITCHES = {
    "socket": _HANDS | {"myPlugs": "pen_self", "otherPlugs": "pen_others", "otherSockets": "frot_others"},
    "plug": _HANDS | {"mySockets": "pen_self", "otherSockets": "pen_others", "otherPlugs": "frot_others"},
    "zone": _HANDS,
}
# Version 1 and config.txt name the features themselves.
FEATURE_SWITCHES = {
    "touchSelf": "touch_self",
    "touchOthers": "touch_others",
    "penSelf": "pen_self",
    "penOthers": "pen_others",
    "frotOthers": "frot_others",
}

Number = Annotated[float, Meta(ge=-1e9, le=1e9)]
Ids = Annotated[list[str], Meta(max_length=MAX_IDS)]


class _Filter(Struct):
    include: Ids = field(default_factory=list)
    exclude: Ids = field(default_factory=list)


class _Mutator(Struct):
    kind: str
    level: Number = 0.0
    scale: Number | None = None


class _Group(Struct):
    mode: str = "off"
    self: bool = False
    others: bool = False


class _Link(Struct):
    kind: str = ""
    plugin: str = "vrchat"
    enabled: bool = True
    parameter: str = ""
    level: Number = 0.0
    filter: _Filter = field(default_factory=_Filter)
    mutators: list[_Mutator] = field(default_factory=list)
    hands: _Group = field(default_factory=_Group)
    plugs: _Group = field(default_factory=_Group)
    sockets: _Group = field(default_factory=_Group)


class _Output(Struct, rename="camel"):
    id: str
    plugin: str = "intiface"
    enabled: bool = True
    prefer_linear: bool = False
    links: Annotated[list[dict[str, Any]], Meta(max_length=MAX_LINKS)] = field(default_factory=list)
    linear: dict[str, Number] = field(default_factory=dict)


class _Options(Struct, rename="camel"):
    intiface_address: str = ""
    use_intiface_mdns: bool = False
    use_osc_query: bool = True
    osc_proxy: list[str] = field(default_factory=list)
    max_level_param: str = ""
    vrc_config_dir: str = ""


class _Plugins(Struct):
    vrchat: _Options = field(default_factory=_Options)
    intiface: _Options = field(default_factory=_Options)


class _Versioned(_Options):
    version: Annotated[int, Meta(ge=1)] = 1


class _Config(_Versioned):
    outputs: Annotated[list[_Output], Meta(max_length=MAX_OUTPUTS)] = field(default_factory=list)
    plugins: _Plugins = field(default_factory=_Plugins)


def load_json(text: str) -> Any:
    """A null is the same as a key that is left out. Raises ValueError."""
    try:
        return bounded_json.loads(
            text, object_hook=lambda table: {k: v for k, v in table.items() if v is not None}
        )
    except RecursionError as error:
        raise ValueError(say("core.nested_too_deeply")) from error


def read_json_config(text: str, label: str) -> Setup:
    config = _parse(text, label)
    vrchat, intiface = asdict(config.plugins).values() if config.version >= 5 else (config, config)
    setup = Setup(
        server=intiface.intiface_address,
        forward=vrchat.osc_proxy,
        level_parameter=vrchat.max_level_param,
        data_folder=vrchat.vrc_config_dir,
    )
    if intiface.use_intiface_mdns:
        setup.skipped.append(say("importing.no_server_search"))
    if not vrchat.use_osc_query:
        setup.skipped.append(say("importing.oscquery_off"))
    # Outputs from the old text file say nothing once OscGoesBrrr has its own.
    is_upgraded = config.version >= 5 or any(not raw.id.startswith(_IMPORTED) for raw in config.outputs)
    for index, raw in enumerate(config.outputs):
        output = Output(
            id=plain(raw.id).removeprefix(_IMPORTED),
            linear=raw.linear,
            has_old_id=raw.id.startswith(_IMPORTED),
            prefers_linear=raw.prefer_linear,
        )
        if output.has_old_id and is_upgraded:
            setup.skipped.append(say("importing.left_over", output=plain(raw.id)))
            continue
        if raw.plugin != "intiface":
            setup.skipped.append(
                say("importing.output_of_plugin", output=output.id, plugin=plain(raw.plugin))
            )
            continue
        if raw.links and not raw.enabled:
            setup.skipped.append(say("importing.output_off", output=output.id))
        for link in raw.links if raw.enabled else ():
            try:
                output.links += _links(link, config.version, output, setup.skipped)
            except (ValidationError, UnicodeError) as error:
                raise BadInputError(
                    say("importing.bad_link", label=label, number=index + 1, error=error, hint=_MEND)
                ) from error
        # One without links is kept too, so that nothing else is taken to apply to it.
        setup.outputs.append(output)
    return setup


def _parse(text: str, label: str) -> _Config:
    try:
        raw = load_json(text)
    except ValueError as error:
        raise BadInputError(say("importing.not_json", label=label, error=error, hint=_MEND)) from error
    wrong_file = say("importing.not_a_config", label=label)
    if not isinstance(raw, dict) or "version" not in raw:
        raise BadInputError(wrong_file)
    try:
        # First, since a newer layout would only give a misleading message.
        version = convert(raw, _Versioned, strict=False).version
        if version > NEWEST_VERSION:
            raise BadInputError(
                say("importing.newer_version", label=label, version=version, newest=NEWEST_VERSION)
            )
        if "outputs" not in raw:
            raise BadInputError(wrong_file)
        return convert(raw, _Config, strict=False)
    except (ValidationError, UnicodeError) as error:
        raise BadInputError(say("core.failed", label=label, error=error, hint=_MEND)) from error


def _links(raw: dict[str, Any], version: int, output: Output, skipped: list[str]) -> list[Link]:
    name, label = raw.get("kind"), output.id
    if name not in (*_KINDS, "vrchat.avatarParameter", "constant"):
        unknown = say("importing.unknown_link", label=label, kind=plain(str(name), 60))
        skipped.append(model.audio_note(label) if name == "systemAudio" else unknown)
        return []
    link = convert(raw, _Link, strict=False)
    if not link.enabled:
        skipped.append(say("importing.link_off", label=label, kind=link.kind))
        return []
    if link.plugin not in ("vrchat", "constant"):
        skipped.append(say("importing.unknown_plugin", label=label, plugin=plain(link.plugin, 60)))
        return []
    if link.kind == "constant":
        output.idle = max(output.idle, min(link.level, 1.0))
        return []
    # The first of each kind applies.
    mutators = {mutator.kind: mutator for mutator in reversed(link.mutators)}
    for unknown in sorted(mutators.keys() - {"deadZone", "scale", "motionBased"}):
        # It may have made the link weaker.
        skipped.append(say("importing.unknown_mutator", label=label, name=plain(unknown, 60)))
        return []
    if "scale" in mutators and mutators["scale"].scale is None:
        skipped.append(say("importing.empty_scale", label=label))
        return []
    shape: dict[str, Any] = {
        "dead_zone": mutators["deadZone"].level if "deadZone" in mutators else 0.0,
        "scale": mutators["scale"].scale if "scale" in mutators else 1.0,
    }
    response: Response = "motion" if "motionBased" in mutators else "level"
    if link.kind not in _KINDS:
        return [Link(parameter=link.parameter, response=response, **shape)]
    kind = _KINDS[link.kind]
    shape |= {"kind": kind, "include": tuple(link.filter.include), "exclude": tuple(link.filter.exclude)}
    if version >= 5:
        return _grouped_links(link, shape, label, skipped)
    if version <= 1 and kind == "zone":
        features: tuple[str, ...] = ("touch_others",)
    else:
        switches = FEATURE_SWITCHES if version <= 1 else _SWITCHES[kind]
        features = tuple(f for key, f in switches.items() if convert(raw.get(key, False), bool, strict=False))
    return [Link(features=features, response=response, **shape)] if features else []


def _grouped_links(link: _Link, shape: dict[str, Any], label: str, skipped: list[str]) -> list[Link]:
    depth, frot = (link.plugs, link.sockets) if shape["kind"] == "socket" else (link.sockets, link.plugs)
    groups = {"touch": link.hands}
    if shape["kind"] != "zone":
        groups |= {"pen": depth, "frot": _Group(frot.mode, others=True)}
    links = []
    for stem, group in groups.items():
        features = tuple(f"{stem}_{party}" for party in ("self", "others") if getattr(group, party))
        if group.mode not in ("off", "proximity", "movement"):
            skipped.append(say("importing.unknown_mode", label=label, mode=plain(group.mode, 60)))
        elif group.mode != "off" and features:
            response: Response = "movement" if group.mode == "movement" else "level"
            links.append(Link(features=features, response=response, moves_strokers=stem == "pen", **shape))
    return links
