"""A feature's table of the settings, and which edits of it could allow more. Pure."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from msgspec import Struct, structs

from sensa_tray.config.keys import Key
from sensa_tray.errors import FieldError

T = TypeVar("T")
S = TypeVar("S", bound=Struct)

# Given a setting's value in force and its edited one, returns the one that applies at once.
Rule = Callable[[Any, Any], Any]
# Given a device's spec, or "" for all of them: whether it may be widened now.
MayWiden = Callable[[str], bool]

_OFF = ("", "off", "none", "false", "no", "0")


def is_on(value: object) -> bool:
    return str(value).strip().lower() not in _OFF


def harmless(before: T, after: T) -> T:
    """It cannot make output stronger or take a stop away."""
    return after


def lower_is_safer(before: Any, after: Any) -> Any:
    return min(before, after)


def on_is_safer(before: T, after: T) -> T:
    return after if is_on(after) or not is_on(before) else before


def empty_is_safer(before: T, after: T) -> T:
    return before if after else after


@dataclass(frozen=True)
class Edit:
    """What is known of a file that another program has saved."""

    may_widen: MayWiden = lambda spec: False
    # It lacks its end, so a setting that has its default may only have been left out.
    partial: bool = False
    # More of it may still come.
    growing: bool = False
    # It is not a file at all, but a command that could not be saved.
    unsaved: bool = False


@dataclass(frozen=True, eq=False)
class Table(Key[T]):
    # A setting with no rule counts as loosened by any change.
    rules: Mapping[str, Rule] = field(default_factory=dict)
    # Settings that the status hides, since people paste it into bug reports.
    secrets: tuple[str, ...] = ()

    def review(self, before: T, after: T, edit: Edit) -> tuple[T, list[str]]:
        """What applies at once, and the keys that have to wait."""
        assert isinstance(before, Struct) and isinstance(after, Struct)
        allowed = after if edit.may_widen("") else narrowest(before, after, self.rules, edit.partial)
        waiting = [name for name in after.__struct_fields__ if getattr(allowed, name) != getattr(after, name)]
        return allowed, [f"{self.name}.{name}" for name in waiting]

    def shown(self, table: T) -> T:
        hidden = {name: "(hidden)" for name in self.secrets if getattr(table, name)}
        return structs.replace(table, **hidden) if hidden and isinstance(table, Struct) else table


def narrowest(old: S, new: S, rules: Mapping[str, Rule], partial: bool) -> S:
    """`new`, but for what it loosens."""
    values, defaults = {}, type(old)()
    for name in old.__struct_fields__:
        before, after, rule = getattr(old, name), getattr(new, name), rules.get(name)
        is_ordered = rule is lower_is_safer or (rule is on_is_safer and isinstance(before, bool))
        left_out = partial and not is_ordered and after == getattr(defaults, name)
        values[name] = before if left_out or rule is None else rule(before, after)
    try:
        return type(old)(**values)
    except FieldError:
        return old
