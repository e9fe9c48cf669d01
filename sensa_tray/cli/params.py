"""`sensa params`."""

import contextlib
import sys
import time
from typing import Any

import click

from sensa_tray.cli import support
from sensa_tray.cli.keys import typed_keys
from sensa_tray.features.parameters.api import ListParameters
from sensa_tray.features.vrchat.api import ListAvatarParameters
from sensa_tray.plain_text import printable
from sensa_tray.signals.patterns import bare, canonical

Row = dict[str, Any]

_HEADINGS = ("Name", "Value", "Type", "Changed", "Source", "")
_FRAME_S = 0.1
_REFRESH_S = 0.25
# What changed this lately is shown first, so that touching a contact reveals its name.
_RECENT_S = 3.0
_ESCAPE, _BACKSPACES = "\x1b", "\b\x7f"


@click.command()
@click.argument("pattern", default="")
@click.option("--once", is_flag=True, help="Print the table once, as it is when the output is piped.")
@support.json_option
def params(pattern: str, once: bool, as_json: bool) -> None:
    """Show the avatar's parameters, live.

    PATTERN is part of a name, in which * is any text. While the table is shown, type to change it.
    """
    rows = matching(_fetch(), pattern)
    if as_json:
        support.echo_json(rows)
    elif once or not sys.stdout.isatty():
        _print(rows, pattern)
    else:
        with contextlib.suppress(KeyboardInterrupt):
            _show_live(pattern)


def matching(rows: list[Row], search: str) -> list[Row]:
    """In any letter case. Looser than a profile's path: * crosses a /, and a part of a name is enough."""
    alternatives = [bare(each.strip()) for each in search.split(";") if each.strip()] or [""]
    wanted = [canonical(each).lower().replace("**/", "*").split("*") for each in alternatives]
    return [
        row for row in rows if any(_holds_in_order(canonical(row["name"]).lower(), each) for each in wanted)
    ]


def _holds_in_order(name: str, pieces: list[str]) -> bool:
    for piece in pieces:
        if piece not in name:
            return False
        name = name[name.index(piece) + len(piece) :]
    return True


def _fetch() -> list[Row]:
    rows: list[Row] = support.send(ListParameters())
    heard = {canonical(row["name"]) for row in rows}
    unheard = {"value": None, "source": "", "age_s": None, "stale": False, "used": False}
    rows += [
        row | unheard for row in support.send(ListAvatarParameters()) if canonical(row["name"]) not in heard
    ]
    return sorted(rows, key=lambda row: (row["name"].lower(), row["source"]))


def _cells(row: Row) -> tuple[str, ...]:
    value, age_s = row["value"], row["age_s"]
    shown = "-" if value is None else f"{value:.4f}" if row["type"] == "float" else str(value).lower()
    notes = ", ".join(note for note in ("used", "stale") if row[note])
    changed = "not heard" if age_s is None else f"{age_s:.0f} s ago"
    return (
        printable(row["name"]),
        shown,
        row["type"],
        changed,
        printable(row["source"]),
        notes,
    )


def _nothing(search: str) -> str:
    return f'No parameter matches "{search}".' if search else "No parameter has been heard. Run: sensa doctor"


def _print(rows: list[Row], search: str) -> None:
    if not rows:
        support.echo(_nothing(search))
        return
    lines = [_HEADINGS, *map(_cells, rows)]
    widths = [min(max(map(len, column)), 70) for column in zip(*lines, strict=True)]
    support.echo(*("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines))


def _show_live(search: str) -> None:
    from rich.live import Live

    fetched_s = 0.0
    with typed_keys() as read_keys, Live(screen=True, auto_refresh=False) as live:
        while (keys := read_keys()) != _ESCAPE:
            # Arrow keys come as a sequence that starts with Escape.
            for key in keys.partition(_ESCAPE)[0]:
                search = search[:-1] if key in _BACKSPACES else search + key * key.isprintable()
            if keys or time.perf_counter() > fetched_s + _REFRESH_S:
                fetched_s = time.perf_counter()
                rows = matching(_fetch(), search)
                live.update(_picture(rows, search, live.console.height), refresh=True)
            time.sleep(_FRAME_S)


def _picture(rows: list[Row], search: str, height: int) -> Any:
    from rich.console import Group
    from rich.table import Column, Table
    from rich.text import Text

    def is_recent(row: Row) -> bool:
        return row["age_s"] is not None and row["age_s"] < _RECENT_S

    shown = sorted(rows, key=lambda row: not is_recent(row))[: max(height - 3, 1)]
    names = Column(_HEADINGS[0], no_wrap=True, ratio=1)
    table = Table(names, *(Column(title, no_wrap=True) for title in _HEADINGS[1:]), box=None, expand=True)
    for row in shown:
        style = "bold" if is_recent(row) else "dim" if row["stale"] or row["value"] is None else ""
        table.add_row(*map(Text, _cells(row)), style=style)
    return Group(
        Text(f"Search: {printable(search)}_", "bold"),
        table if rows else Text(printable(_nothing(search))),
        Text(f"{len(shown)} of {len(rows)} shown. Type to search. Esc ends.", "dim"),
    )
