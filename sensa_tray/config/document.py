"""TOML files with a `format` number: parsing them, and changing values while keeping the comments."""

import re
import tomllib
from collections.abc import Mapping
from typing import Any, TypeVar

from sensa_tray.config.schema import convert, folded
from sensa_tray.config.toml_scan import MAX_DEPTH, scan
from sensa_tray.errors import BadInputError, FieldError, at_key
from sensa_tray.messages import say

T = TypeVar("T")

# Keys, and list positions from 0, leading to one value: ("mappings", 0, "input").
KeyPath = tuple[str | int, ...]

# Their keys are the user's own names, in which case and punctuation count.
_TABLES_OF_NAMES = ("signals", "devices", "features")

# The library that keeps comments takes time by the square of each of these.
MAX_EDITED_DOTTED_KEYS = 400
MAX_CHANGES = 2000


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
    document = tomlkit.parse(scanned.text)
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
    if value is None and not present:
        return
    if rest:
        if not present:
            table[step] = tomlkit.aot() if isinstance(rest[0], int) else tomlkit.table()
        _set(table[step], rest, value, not user_named and path[0] in _TABLES_OF_NAMES)
    elif value is None:
        del table[step]
    elif isinstance(step, int) and not present:
        table.append(value)
    else:
        table[step] = value


def _syntax_hint(text: str) -> str:
    if re.search("=[ \t[]*[\u201c\u201d\u2018\u2019]", text):
        return say("config.hint.quotes")
    if re.search(r"=\s*\d+,\d", text):
        return say("config.hint.decimal")
    if re.search("[\u00a0\u3000\u200b]", text):
        return say("config.hint.space")
    return say("config.hint.syntax")
