"""Removes and renames keys in valid TOML text, where a TOML library would drop the comments near them."""

import tomllib
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from sensa_tray.config.schema import folded
from sensa_tray.config.toml_scan import tokens

Keys = tuple[str, ...]

# Their keys are the user's own names, in which case and punctuation count.
TABLES_OF_NAMES = ("signals", "devices", "features")


@dataclass
class _Statement:
    """A table's header, or a key with its value. The end is that of its last line."""

    start: int
    end: int = 0
    # The keys of the table that it stands in; none for a header.
    table: Keys = ()
    own: Keys = ()
    own_span: tuple[int, int] = (0, 0)
    comments: list[str] = field(default_factory=list)


def compared(keys: Keys) -> Keys:
    """Equal for all the spellings of one path."""
    result: list[str] = []
    is_name = False
    for key in keys:
        result.append(key if is_name else folded(key))
        is_name = not is_name and result[-1] in TABLES_OF_NAMES
    return tuple(result)


def rekeyed(text: str, removed: Collection[Keys], renamed: Mapping[Keys, str]) -> str:
    """What is removed leaves its comments behind. Keys inside an inline table are left as they are."""
    import tomlkit

    gone = {compared(keys) for keys in removed}
    new_names = {compared(keys): name for keys, name in renamed.items()}
    pieces, copied = [], 0
    for statement in _statements(text):
        path, depth = compared(statement.table + statement.own), len(statement.table)
        if any(path[: count + 1] in gone for count in range(len(path))):
            line_start = text.rfind("\n", 0, statement.start) + 1
            pieces += [text[copied:line_start], *(f"{comment}\n" for comment in statement.comments)]
            copied = statement.end
            continue
        own = tuple(new_names.get(path[: depth + place + 1], key) for place, key in enumerate(statement.own))
        if own != statement.own:
            pieces += text[copied : statement.own_span[0]], tomlkit.key(own).as_string()
            copied = statement.own_span[1]
    return "".join(pieces) + text[copied:]


def _statements(text: str) -> Iterator[_Statement]:
    table: Keys = ()
    current, depth, key_start, key_end = None, 0, None, 0
    for token in tokens(text + "\n"):
        mark = token[0][0]
        if current is None:
            if mark in "#\n":
                continue
            current, key_start = _Statement(token.start(), table=() if mark == "[" else table), None
        if mark == "#":
            current.comments.append(token[0])
        elif mark == "\n" and not depth:
            current.end = token.start() + 1
            yield current
            current = None
        elif not current.own and mark in "]=":
            assert key_start is not None
            current.own, current.own_span = _keys_of(text[key_start:key_end]), (key_start, key_end)
            table = current.own if mark == "]" else table
        elif not current.own and mark != "[":
            key_start, key_end = token.start() if key_start is None else key_start, token.end()
        depth += (mark in "[{") - (mark in "]}")


def _keys_of(written: str) -> Keys:
    keys = []
    inner: Any = tomllib.loads(f"{written} = 0")
    while inner:
        [(key, inner)] = inner.items()
        keys.append(key)
    return tuple(keys)
