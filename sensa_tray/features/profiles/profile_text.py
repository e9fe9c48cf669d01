"""Writes a draft back into its file's text, changing only what differs.

A TOML library ties the comment above a table to the table before it. So the text is cut into blocks, each
a table with the comments above it, and a block is edited, moved or removed whole.
"""

import contextlib
import itertools
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import msgspec

from sensa_tray.config import document, files
from sensa_tray.config.drafts import Draft, Values, chosen, profile_of
from sensa_tray.config.profile import PROFILE_FORMAT, Profile
from sensa_tray.config.schema import folded
from sensa_tray.config.toml_scan import header_spans
from sensa_tray.errors import BadInputError
from sensa_tray.messages import say

_TABLES = ("signals", "mappings")
# Among scattered tables, the library looks through all of them for each change.
_MAX_CHANGES_TIMES_TABLES = 20_000


@dataclass
class _Block:
    comments: str
    header: str
    # From the end of the header, so it starts with the rest of that line.
    body: str


def rewritten(base: str, draft: Draft) -> str:
    """`base` is the valid profile that the draft was made from."""
    from tomlkit.exceptions import TOMLKitError

    old, new = _parse(base), profile_of(draft)
    with contextlib.suppress(ValueError, LookupError, BadInputError):
        text = _by_blocks(base, old, new, draft)
        if _parse(text) == new:
            return text
    # Inline tables, dotted keys and the like: their comments stay in place, but do not move with a table.
    # Among dotted keys, a new table's header would capture the keys that follow it.
    for new_table in (dict, _inline_table):
        with contextlib.suppress(ValueError, LookupError, TypeError, TOMLKitError, BadInputError):
            text = _by_keys(base, old, new, new_table)
            if _parse(text) == new:
                return text
    raise BadInputError(say("profiles.layout_needs_text"))


def _by_blocks(base: str, old: Profile, new: Profile, draft: Draft) -> str:
    head, blocks = _split(base)
    names = [_signal_name(block.header) for block in blocks]
    old_signals = {name: block for name, block in zip(names, blocks, strict=True) if name is not None}
    old_mappings = [block for name, block in zip(names, blocks, strict=True) if name is None]
    # A draft can name one block many times.
    used = [old_signals[signal.was] for signal in draft.signals if signal.was is not None]
    used += [old_mappings[mapping.was] for mapping in draft.mappings if mapping.was is not None]
    if sum(len(block.comments) + len(block.body) for block in used) > files.MAX_FILE_BYTES:
        raise ValueError("too long")
    signals, mappings = [], []
    for signal in draft.signals:
        block = _Block("", "", "\n") if signal.was is None else old_signals[signal.was]
        header = block.header if signal.was == signal.name else _signal_header(signal.name)
        before = None if signal.was is None else old.signals[signal.was]
        signals.append(_edited(block, header, _changes(before, new.signals[signal.name])))
    for mapping, spec in zip(draft.mappings, new.mappings, strict=True):
        block = _Block("", "[[mappings]]", "\n") if mapping.was is None else old_mappings[mapping.was]
        earlier = None if mapping.was is None else old.mappings[mapping.was]
        mappings.append(_edited(block, block.header, _changes(earlier, spec)))
    # Files that alternate signals and mappings keep doing so.
    left = {True: iter(mappings), False: iter(signals)}
    turns = [name is None for name in names]
    place = max((index + 1 for index, is_mapping in enumerate(turns) if not is_mapping), default=0)
    turns[place:place] = [False] * (len(signals) - len(old_signals))
    ordered = [*(next(left[is_mapping], "") for is_mapping in turns), *left[True]]
    pieces = [_edited(_Block("", "", head), "", _changes(old, new)), *ordered]
    return "\n\n".join(piece.strip("\n") for piece in pieces if piece.strip()) + "\n"


def _by_keys(base: str, old: Profile, new: Profile, new_table: Callable[[Values], object]) -> str:
    changes: dict[document.KeyPath, object] = {(key,): value for key, value in _changes(old, new).items()}
    tables: list[tuple[document.KeyPath, Any, Any]] = [
        (("signals", name), old.signals.get(name), new.signals.get(name))
        for name in old.signals | new.signals
    ]
    pairs = list(enumerate(itertools.zip_longest(old.mappings, new.mappings)))
    # Removed from the end, so that the other positions hold.
    for index, (before, after) in reversed(pairs) if len(new.mappings) < len(old.mappings) else pairs:
        tables.append((("mappings", index), before, after))
    for path, before, after in tables:
        if before is None or after is None:
            changes[path] = None if after is None else new_table(chosen(after))
        else:
            changes |= {(*path, key): value for key, value in _changes(before, after).items()}
    if len(changes) * len(tables) > _MAX_CHANGES_TIMES_TABLES:
        raise ValueError("too many changes")
    return document.edited(base, changes)


def _inline_table(values: Values) -> object:
    import tomlkit

    table = tomlkit.inline_table()
    table.update(values)
    return table


def _changes(before: msgspec.Struct | None, after: msgspec.Struct) -> Values:
    """A key that returns to its default is set, not removed, so that its comment stays."""
    if before is None:
        return chosen(after)
    was, now = msgspec.to_builtins(before), msgspec.to_builtins(after)
    keys = [*chosen(after), *chosen(before), *(key for key in was if key not in now)]
    return {key: now.get(key) for key in keys if key not in _TABLES and was.get(key) != now.get(key)}


def _edited(block: _Block, header: str, changes: Values) -> str:
    body = block.body.rstrip("\n") + "\n"
    # The rest of the header's line is kept out, or a first key would be written on it.
    start = body.index("\n") + 1 if header else 0
    if changes:
        keys = document.edited(body[start:], {(key,): value for key, value in changes.items()})
        body = body[:start] + keys
    return block.comments + header + body


def _split(text: str) -> tuple[str, list[_Block]]:
    head = _Block("", "", "")
    blocks, end = [head], 0
    for start, header_end in header_spans(text):
        lines = text[end:start].splitlines(keepends=True)
        count = _count_heading(lines[1:])
        blocks[-1].body = "".join(lines[: len(lines) - count])
        blocks.append(_Block("".join(lines[len(lines) - count :]), text[start:header_end], ""))
        end = header_end
    blocks[-1].body = text[end:]
    return head.body, blocks[1:]


def _count_heading(lines: list[str]) -> int:
    """How many of a table's last lines belong to the next: its comments, from the first blank line on."""
    marks = [line.lstrip()[:1] for line in reversed(lines)]
    trailing = list(itertools.takewhile(lambda mark: mark in ("#", ""), marks))
    return len(trailing) - (trailing[::-1].index("") if "" in trailing else 0)


def _signal_name(header: str) -> str | None:
    """None for a mapping. Raises ValueError for any other table."""
    [(key, inner)] = tomllib.loads(header).items()
    if folded(key) == "mappings" and inner == [{}]:
        return None
    [(name, keys)] = dict(inner).items()
    if keys:
        raise ValueError(header)
    return str(name)


def _signal_header(name: str) -> str:
    import tomlkit

    return f"[signals.{tomlkit.key(name).as_string()}]"


def _parse(text: str) -> Profile:
    return document.parse(text, Profile, PROFILE_FORMAT, say("profiles.the_profile"))
