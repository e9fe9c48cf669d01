"""How well an avatar and a profile fit."""

import difflib
import re
from collections.abc import Collection, Mapping

from sensa_tray.config.profile import LoadedProfile
from sensa_tray.features.vrchat.api import MAX_AVATAR_NAMES, AvatarStatus
from sensa_tray.signals.events import Value
from sensa_tray.signals.name_index import NameIndex
from sensa_tray.signals.ogb import names as ogb_names
from sensa_tray.signals.ogb.signal import OgbSpec
from sensa_tray.signals.patterns import canonical, lasting

HAPTICS_DISABLED = "OGB/HapticsDisabled"
_VERSION_MARKER = re.compile(r"OGB/Version/(\d{1,6})")
# Kinds of signal that read avatar parameters by name. Tiles come from the screen.
_NAMING_KINDS = ("parameter", "contact", "raycast", "track")
_NOT_FROM_THE_AVATAR = ("Sensa/Shader/", "Sensa/Diagnostics/")


def reads_contacts(loaded: LoadedProfile) -> bool:
    return any(isinstance(spec, OgbSpec) for spec in loaded.profile.signals.values())


def needs_switches(loaded: LoadedProfile) -> bool:
    """The receivers are off until switched on, whichever kind of signal reads them."""
    names = (name for named in loaded.plan.named.values() for name in named)
    return reads_contacts(loaded) or any(name.startswith(("OGB/", "*")) for name in names)


def assess_avatar(
    loaded: LoadedProfile,
    *,
    in_tree: Collection[str] | None,
    in_file: Collection[str] | None,
    heard: Collection[str],
    values: Mapping[str, Value],
) -> AvatarStatus:
    """`in_tree` and `in_file` are whole lists of its parameters, or None. `heard` came over UDP."""
    listed = in_tree or in_file
    names = {*(listed or ()), *heard, *values}
    parts = {name: part[0] for name in names if (part := ogb_names.parse(name))}
    wanted = _wanted(loaded)
    index = NameIndex(wanted.values())
    needed = reads_contacts(loaded)
    unconfigured: list[str] = []
    if in_tree and in_file:
        sent = {canonical(name) for name in (*in_file, *heard)}
        unconfigured = [
            name
            for name in in_tree
            if canonical(name) not in sent and ((needed and name in parts) or index.matching(name))
        ]
    found_numbers: set[int] = set().union(*{index.matching(name) for name in names})
    lacking = [path for number, path in enumerate(wanted) if number not in found_numbers]
    # It exists only on such avatars, and the tree may misreport its value.
    disabled = bool(values.get(HAPTICS_DISABLED)) or (
        HAPTICS_DISABLED in names
        and HAPTICS_DISABLED not in heard
        and all(part.kind == "zone" for part in parts.values())
    )
    return AvatarStatus(
        listed=bool(listed),
        parts=tuple(sorted({f"{part.kind}/{part.id}" for part in parts.values()})[:MAX_AVATAR_NAMES]),
        parts_needed=needed,
        haptics_disabled=disabled,
        sps_version=max((int(found[1]) for n in names if (found := _VERSION_MARKER.fullmatch(n))), default=0),
        missing=tuple(lacking[:MAX_AVATAR_NAMES]) if listed else (),
        unconfigured=tuple(sorted(unconfigured)[:MAX_AVATAR_NAMES]),
        near_match=_near_match(wanted[lacking[0]], names) if listed and lacking else "",
    )


def _near_match(paths: Collection[str], names: Collection[str]) -> str:
    def loose(name: str) -> str:
        return lasting(canonical(name)).lower().replace("vf*_", "")

    by_loose = {loose(name): name for name in sorted(names)}
    found = (near for path in paths for near in difflib.get_close_matches(loose(path), by_loose, 1, 0.8))
    return by_loose.get(next(found, ""), "")


def _wanted(loaded: LoadedProfile) -> dict[str, tuple[str, ...]]:
    """For each path in the profile, what would satisfy it."""
    wanted = {}
    for name, spec in loaded.profile.signals.items():
        named = loaded.plan.named.get(name, ())
        by_name = spec.__struct_config__.tag in _NAMING_KINDS
        if by_name and named and not any(each.startswith(_NOT_FROM_THE_AVATAR) for each in named):
            path = getattr(spec, "path", name)
            wanted[path if isinstance(path, str) else " or ".join(path)] = named
    return wanted
