"""TOML files with a `format` number: parsing them, and changing values while keeping the comments."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from msgspec import json

from sensa_tray.config.schema import convert, folded
from sensa_tray.config.toml_keys import TABLES_OF_NAMES, rekeyed
from sensa_tray.config.toml_scan import MAX_DEPTH, scan
from sensa_tray.errors import BadInputError, FieldError, at_key
from sensa_tray.messages import say

T = TypeVar("T")

# Keys, and list positions from 0, leading to one value: ("mappings", 0, "input").
KeyPath = tuple[str | int, ...]

# The library that keeps comments takes time by the square of each of these.
MAX_EDITED_DOTTED_KEYS = 400
MAX_CHANGES = 2000


@dataclass(frozen=True)
class Renamed:
    """As a change's value: the key gets this name, and keeps its place, content and comments."""

    name: str


def tables_of(text: str, label: str) -> dict[str, Any]:
    """The file's keys and values as written, in order. `label` names the file in messages."""
    try:
        return tomllib.loads(scan(text, label).text)
    except ValueError as error:
        raise BadInputError(
            say("core.failed", label=label, error=str(error)[-300:], hint=_syntax_hint(text))
        ) from error


def parse(text: str, target: type[T], newest_format: int, label: str) -> T:
    """`label` names the file in messages."""
    raw = tables_of(text, label)
    # Checked first: a newer file is likely to have keys that would only give a misleading message.
    written = next((value for name, value in raw.items() if folded(name) == "format"), None)
    if isinstance(written, int | float) and written > newest_format:
        raise BadInputError(
            say("config.newer_format", label=label, written=written, newest=newest_format),
            "format",
        )
    try:
        return convert(raw, target)
    except FieldError as error:
        raise at_key(label, error) from error


def edited(text: str, changes: Mapping[KeyPath, object]) -> str:
    """The text with these values set. None removes a key; the position after a list's last appends."""
    import tomlkit

    scanned = scan(text, say("config.the_file"))
    if scanned.dotted_keys > MAX_EDITED_DOTTED_KEYS:
        raise BadInputError(say("config.too_many_dotted_keys", limit=MAX_EDITED_DOTTED_KEYS))
    if len(changes) > MAX_CHANGES or any(len(path) > MAX_DEPTH for path in changes):
        raise BadInputError(say("config.too_many_changes", keys=f"{MAX_CHANGES:,}", parts=MAX_DEPTH))
    by_name = {
        tuple(map(str, path)): value
        for path, value in changes.items()
        if all(isinstance(step, str) for step in path)
    }
    removed = [path for path, value in by_name.items() if value is None]
    renamed = {path: value.name for path, value in by_name.items() if isinstance(value, Renamed)}
    document = tomlkit.parse(rekeyed(scanned.text, removed, renamed) if removed or renamed else scanned.text)
    for path, value in changes.items():
        try:
            _set(document, path, value)
        except (TypeError, ValueError, LookupError, AttributeError, RecursionError) as error:
            key = ".".join(map(str, path))
            raise BadInputError(say("config.value_refused", key=key), key) from error
    return tomlkit.dumps(document)


def _set(table: Any, path: KeyPath, value: object, user_named: bool = False) -> None:
    import tomlkit

    step, rest = path[0], path[1:]
    if isinstance(step, str) and step not in table and not user_named:
        # The user may have written a key in another case.
        wanted = folded(step)
        step = next((str(name) for name in table if folded(name) == wanted), step)
    present = step in table if isinstance(step, str) else step < len(table)
    if (value is None or isinstance(value, Renamed)) and not present:
        return
    if rest:
        if not present:
            table[step] = tomlkit.aot() if isinstance(rest[0], int) else tomlkit.table()
        _set(table[step], rest, value, not user_named and path[0] in TABLES_OF_NAMES)
    elif value is None:
        del table[step]
    elif isinstance(value, Renamed):
        table[value.name] = table.pop(step)
    elif present:
        _replace(table, step, value)
    elif isinstance(step, int):
        table.append(value)
    else:
        table[step] = value


def _replace(parent: Any, step: str | int, value: object) -> None:
    """Changes only the parts that differ, since comments stand between them."""
    from tomlkit.items import Array, Table

    old = parent[step]
    if isinstance(old, Table) and isinstance(value, dict) and value:
        for key in [key for key in old if key not in value]:
            del old[key]
        for key, item in value.items():
            _set(old, (key,), item, user_named=True)
    elif isinstance(old, Array) and isinstance(value, list | tuple) and "#" in old.as_string():
        _replace_items(old, value)
    else:
        parent[step] = value


def _replace_items(array: Any, items: Sequence[object]) -> None:
    # Through JSON, so that tuples compare equal to the lists that were read.
    before, after = array.unwrap(), json.decode(json.encode(items))
    shared = min(len(before), len(after))
    same_end = next((count for count in range(shared) if before[-1 - count] != after[-1 - count]), shared)
    paired = shared - same_end
    for place in range(paired):
        if before[place] != after[place]:
            _replace(array, place, after[place])
    for _ in range(len(before) - shared):
        del array[paired]
    for place in range(paired, paired + len(after) - shared):
        array.insert(place, after[place])


def _syntax_hint(text: str) -> str:
    if re.search("=[ \t[]*[\u201c\u201d\u2018\u2019]", text):
        return say("config.hint.quotes")
    if re.search(r"=\s*\d+,\d", text):
        return say("config.hint.decimal")
    if re.search("[\u00a0\u3000\u200b]", text):
        return say("config.hint.space")
    return say("config.hint.syntax")
