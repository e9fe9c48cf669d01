"""Wording for a path that must match one thing and matches several."""

from collections.abc import Sequence

from sensa_tray.messages import say

AMBIGUOUS = say("signals.several_targets")
_MOST_NAMED = 4


def ambiguity(path: str, targets: Sequence[tuple[str, str]]) -> str:
    """A sentence for the status. Each target is a name and its source."""
    names = sorted({name for name, _ in targets})
    if len(names) == 1:
        sources = " and ".join(sorted(source for _, source in targets)[:_MOST_NAMED])
        return say("signals.several_senders", name=names[0], sources=sources)
    listed = ", ".join(names[:_MOST_NAMED])
    if len(names) > _MOST_NAMED:
        listed = say("core.and_more", names=listed)
    return say("signals.ambiguous", path=path, names=listed)
