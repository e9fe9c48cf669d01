"""What every part of the menu is built from."""

import textwrap
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from sensa_tray.control.checks import Fix
from sensa_tray.control.commands import Command
from sensa_tray.control.snapshot import Snapshot
from sensa_tray.desktop.actions import Actions
from sensa_tray.desktop.host import LoginState
from sensa_tray.desktop.menu_tasks import MenuTasks
from sensa_tray.desktop.view import Action, Item, one_line
from sensa_tray.messages import lines_of, say, worded

_MAX_LABEL_LENGTH = 80
_MAX_SENTENCE_LENGTH = 600


@dataclass(frozen=True)
class DesktopState:
    """What the menu shows that the snapshot does not hold."""

    stop_key: str
    login: LoginState
    language: str = "en"
    # What came of the user's latest choice.
    answer: tuple[str, ...] = ()


@dataclass(frozen=True)
class MenuParts:
    snapshot: Snapshot
    desktop: DesktopState
    actions: Actions
    tasks: MenuTasks

    @property
    def line_length(self) -> int:
        # Chinese and Japanese characters are about twice as wide.
        return 60 if self.desktop.language == "en" else 36

    def opening(self, view: str = "") -> Action:
        return self.actions.doing(partial(self.tasks.open_workbench, view))

    def option(self, key: str, label: str, command: Command[Any], checked: bool) -> Item:
        return Item(key, label, self.actions.sending(command), checked=checked, radio=True)

    def switch(self, setting: str, label: str, is_on: bool) -> Item:
        # The state is in the key, so that a click on a menu drawn earlier does what it showed.
        return Item(f"{setting} {is_on}", label, self.actions.setting(setting, not is_on), checked=is_on)

    def paragraph(self, key: str, text: str, view: str = "") -> list[Item]:
        """Each sentence starts a line. Not greyed out, which would make it the hardest text to read."""
        sentences = (one_line(each, _MAX_SENTENCE_LENGTH) for each in lines_of(text, self.desktop.language))
        rows = (row for sentence in sentences for row in _wrapped(sentence, self.line_length))
        return [Item(f"{key}.{number}", row, self.opening(view)) for number, row in enumerate(rows)]

    def explained(self, key: str, text: str, fix: Fix | None) -> list[Item]:
        """The text, and below it the click that mends it."""
        lines = self.paragraph(key, text)
        if fix is None:
            return lines
        action = self.actions.sending_data(fix.command) if fix.command else self.opening(fix.view)
        label = say("desktop.menu.fix", label=fix.label)
        # What it does is in the key, so that a click cannot reach another fix that has taken its place.
        return [*lines, Item(f"fix {key} {fix.command} {fix.view}", label, action)]

    def in_language(self, items: Iterable[Item]) -> tuple[Item, ...]:
        return tuple(
            replace(
                item,
                label=item.label and one_line(worded(item.label, self.desktop.language), _MAX_LABEL_LENGTH),
                children=self.in_language(item.children),
            )
            for item in items
        )


def separated(*groups: Iterable[Item]) -> tuple[Item, ...]:
    """With a line between each two groups that are not empty."""
    items: list[Item] = []
    for number, group in enumerate(map(list, groups)):
        items += [Item(f"separator {number}"), *group] if items and group else group
    return tuple(items)


def _wrapped(sentence: str, length: int) -> list[str]:
    # A last line of a character or two would be little more than the full stop.
    return [sentence] if len(sentence) <= length + 2 else textwrap.wrap(sentence, length)
