"""The menu's first line, and the problems and fixes that unfold from it."""

from sensa_tray.control.checks import Check
from sensa_tray.control.profile_titles import title_of
from sensa_tray.control.snapshot import Snapshot
from sensa_tray.desktop.menu_parts import MenuParts, separated
from sensa_tray.desktop.view import Item, note, one_line
from sensa_tray.messages import code_of, lines_of, say

MAX_PROBLEMS = 5


def intensity_percent(snapshot: Snapshot) -> int:
    """In steps, as the avatar's menu can turn it smoothly. Only none reads as 0, and only all as 100."""
    if snapshot.intensity in (0, 1):
        return round(snapshot.intensity * 100)
    return min(95, max(5, round(snapshot.intensity * 20) * 5))


def first_line(parts: MenuParts) -> Item:
    answer = [
        line
        for number, text in enumerate(parts.desktop.answer)
        for line in parts.paragraph(f"answer {number}", text)
    ]
    checks = _worth_showing(parts.snapshot)
    lines = separated(
        answer, *(parts.explained(str(number), check.text, check.fix) for number, check in enumerate(checks))
    )
    headline = _headline(parts)
    return Item("problems", headline, children=lines) if lines else note("status", headline)


def _headline(parts: MenuParts) -> str:
    snapshot, summary = parts.snapshot, parts.snapshot.summary
    if code_of(summary) == "control.running":
        summary = say("desktop.menu.running", profile=title_of(snapshot.profile))
    sentence = next(iter(lines_of(summary, parts.desktop.language)), "")
    headline = one_line(sentence.removesuffix(".").removesuffix("。"), parts.line_length)
    percent = intensity_percent(snapshot)
    return headline if percent == 100 else say("desktop.menu.reduced", text=headline, percent=percent)


def _worth_showing(snapshot: Snapshot) -> list[Check]:
    broken = [check for check in snapshot.checks if check.state == "broken"]
    mendable = [check for check in snapshot.checks if check.fix and check.state != "broken"]
    return list({check.text: check for check in (*broken, *mendable)}.values())[:MAX_PROBLEMS]
