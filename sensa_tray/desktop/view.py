"""What a tray shows, as plain values that compare equal while nothing has changed."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

Look = Literal["waiting", "running", "stopped", "problem"]
Action = Callable[[], object]


@dataclass(frozen=True)
class Item:
    # Unique among its siblings. An item keeps its key, and its meaning, while its label changes.
    key: str
    label: str = ""
    action: Action | None = field(default=None, compare=False)
    children: tuple["Item", ...] = ()
    enabled: bool = True
    # None for an item that has no mark.
    checked: bool | None = None
    radio: bool = False

    @property
    def is_separator(self) -> bool:
        return not self.label


@dataclass(frozen=True)
class View:
    look: Look
    spatial: bool
    tooltip: str
    menu: tuple[Item, ...]


def note(key: str, label: str) -> Item:
    return Item(key, label, enabled=False)


def one_line(text: str, limit: int = 60) -> str:
    """Other people's text, made fit for a menu: no control characters, and not too long."""
    shown = "".join(" " if unicodedata.category(c) in ("Cc", "Cf", "Cs") else c for c in text[: limit * 4])
    shown = " ".join(shown.split()) or "?"
    return shown if len(shown) <= limit else shown[: limit - 1].rstrip() + "…"
