"""Compares the ends of two versions of a profile.

What is left of a file that was cut short is often valid, and stronger: `output`, `gate` and `max_speed` come
last in a mapping, and a device that loses its own mappings follows the general ones.
"""

import re
from typing import Any

from sensa_tray.config import document
from sensa_tray.config.profile import PROFILE_FORMAT, LoadedProfile, Profile
from sensa_tray.config.schema import folded
from sensa_tray.config.toml_scan import header_spans
from sensa_tray.errors import BadInputError


def lost_its_end(old_text: str, new: LoadedProfile) -> bool:
    """Whether it stops where the old version went on, in a way that can make it stronger."""
    if old_text == new.text:
        return False
    try:
        old = document.parse(old_text, Profile, PROFILE_FORMAT, "")
    except BadInputError:
        return False
    if old == new.profile:
        return False
    kept, was = new.profile.mappings, old.mappings
    aimed = {mapping.device for mapping in kept}
    if kept and any(mapping.device and mapping.device not in aimed for mapping in was[len(kept) :]):
        return True
    if is_start_of(old_text, new.text):
        same_signals = all(old.signals.get(name) == spec for name, spec in new.profile.signals.items())
        return not (
            same_signals and kept == was[: len(kept)] and (kept or old.avatars == new.profile.avatars)
        )
    # Edited as well as cut.
    return _ends_within_a_number(old_text, new.text) or _last_table_lost_its_last_key(old_text, new.text)


def is_start_of(old_text: str, new_text: str) -> bool:
    return old_text.rstrip() != new_text.rstrip() and old_text.startswith(new_text.rstrip())


def ends_in_a_new_mapping(old: Profile, new: Profile) -> bool:
    """Its limits may be still to come, and there is no earlier version to say so."""
    return any(mapping not in old.mappings for mapping in new.mappings[-1:]) and (
        len(new.mappings) != len(old.mappings) or new.mappings[-1].route != old.mappings[-1].route
    )


def _ends_within_a_number(old_text: str, new_text: str) -> bool:
    last_line = new_text.rpartition("\n")[2]
    return last_line[-1:].isdigit() and any(
        line.startswith(last_line) and re.match(r"[\d._e]", line[len(last_line) :])
        for line in old_text.split("\n")
    )


def _last_table_lost_its_last_key(old_text: str, new_text: str) -> bool:
    headers = list(header_spans(new_text))
    is_mapping = not headers or new_text.startswith("[[", headers[-1][0])
    old, new = (_tables(text, "mappings" if is_mapping else "signals") for text in (old_text, new_text))
    if not new:
        return False
    name, table = new.popitem()
    if not is_mapping:
        earlier = [old[name]] if name in old else []
    else:
        # Mappings have no names: those that it could be the start of, unless they are still in the file.
        rest = {repr(each) for each in new.values()}
        alike = (each for each in old.values() if each["channel"] == table["channel"])
        earlier = [each for each in alike if repr(each) not in rest]
    return bool(earlier) and all(list(each)[-1] not in table for each in earlier)


def _tables(text: str, section: str) -> dict[object, dict[str, Any]]:
    sections = {folded(key): value for key, value in document.tables_of(text, "").items()}
    found: Any = sections.get(section, {})
    named = found.items() if isinstance(found, dict) else enumerate(found)
    return {name: {folded(key): value for key, value in table.items()} for name, table in named}
