"""What of an edit made by another program applies at once, and what has to wait. Pure."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from msgspec.structs import replace

from sensa_tray.config.settings_schema import CORE_RULES, Settings
from sensa_tray.config.tables import Edit, Table, narrowest


class Review(NamedTuple):
    allowed: Settings
    # The keys whose new values are not in `allowed`, such as "devices.Lush".
    waiting: tuple[str, ...]


def review(old: Settings, new: Settings, edit: Edit) -> Review:
    tables: Sequence[Table[Any]] = new.keys
    core = new if edit.may_widen("") else narrowest(old, new, CORE_RULES, edit.partial)
    in_tables = {table.name for table in tables}
    waiting = [n for n in new.__struct_fields__ if n not in in_tables and getattr(core, n) != getattr(new, n)]
    allowed = {}
    for table in tables:
        allowed[table.name], held = table.review(table.of(old), table.of(new), edit)
        waiting += held
    return Review(replace(core, **allowed), tuple(waiting))


def lacks_the_end(whole_text: str, text: str) -> bool:
    """Whether the last setting of the earlier text is gone, or ends early."""
    whole, now = _settings_in(whole_text), _settings_in(text)
    if not whole:
        return False
    key, value = whole.popitem()
    return key not in now or (now[key] != value and whole_text.startswith(text) and "#" not in value)


def _settings_in(text: str) -> dict[tuple[str, str], str]:
    found, table = {}, ""
    for line in text.splitlines():
        key, equals, value = "".join(line.split()).casefold().partition("=")
        if key.startswith("["):
            table = key.partition("#")[0]
        elif equals and not key.startswith("#") and key != "format":
            found[table, key] = value
    return found
