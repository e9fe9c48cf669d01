"""TOML files with a `format` number: parsing them, and changing values while keeping the comments."""

import re
import tomllib
from collections.abc import Mapping
from typing import Any, TypeVar

from sensa_tray.config.schema import convert, folded
from sensa_tray.errors import BadInputError
from sensa_tray.signals.spec import SpecError

T = TypeVar("T")

# Keys, and list positions from 0, leading to one value: ("mappings", 0, "input").
KeyPath = tuple[str | int, ...]

# Their keys are the user's own names, in which case and punctuation count.
_TABLES_OF_NAMES = ("signals", "devices", "features")

_TEXT_OR_COMMENT = r'''"""(?:\\.|[^\\])*?"""|\'\'\'.*?\'\'\'|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|\#[^\n]*'''
_BOOLEAN_VALUE = re.compile(rf"{_TEXT_OR_COMMENT}|=[ \t]*(?P<word>(?i:true|false))\b", re.DOTALL)


def parse(text: str, target: type[T], newest_format: int, label: str) -> T:
    """`label` names the file in messages."""
    try:
        raw = tomllib.loads(_lower_booleans(text))
    except RecursionError as error:
        raise BadInputError(f"{label}: lists or tables are nested too deeply.") from error
    except ValueError as error:
        raise BadInputError(f"{label}: {error}. {_syntax_hint(text)}") from error
    # Checked first: a newer file is likely to have keys that would only give a misleading message.
    written = next((value for name, value in raw.items() if folded(name) == "format"), None)
    if isinstance(written, int | float) and written > newest_format:
        raise BadInputError(
            f"{label}: format {written} is from a newer Sensa Tray; this one reads up to format "
            f"{newest_format}. Update the program. The file is left as it is.",
            "format",
        )
    try:
        return convert(raw, target)
    except SpecError as error:
        raise BadInputError(f"{label}: {error.key}: {error.fault}", error.key) from error


def edited(text: str, changes: Mapping[KeyPath, object]) -> str:
    """The text with these values set. None removes a key; the position after a list's last appends."""
    import tomlkit

    document = tomlkit.parse(_lower_booleans(text))
    for path, value in changes.items():
        try:
            _set(document, path, value)
        except (TypeError, ValueError, LookupError, AttributeError) as error:
            key = ".".join(map(str, path))
            raise BadInputError(f"{key} cannot take that value. Check the key and the value.", key) from error
    return tomlkit.dumps(document)


def _set(table: Any, path: KeyPath, value: object, user_named: bool = False) -> None:
    import tomlkit

    step, rest = path[0], path[1:]
    if isinstance(step, str) and step not in table and not user_named:
        # The user may have written a key in another case.
        step = next((str(name) for name in table if folded(name) == folded(str(step))), step)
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


def _lower_booleans(text: str) -> str:
    return _BOOLEAN_VALUE.sub(lambda match: match[0].lower() if match["word"] else match[0], text)


def _syntax_hint(text: str) -> str:
    if re.search("=[ \t[]*[\u201c\u201d\u2018\u2019]", text):
        return 'Use straight quotes ("), not curly ones.'
    if re.search(r"=\s*\d+,\d", text):
        return "Write decimals with a point, as in 0.5."
    if re.search("[\u00a0\u3000\u200b]", text):
        return "The file holds an unusual space character; type that line again."
    return 'Each line is key = value, with text in "quotes" and decimals written as 0.5.'
