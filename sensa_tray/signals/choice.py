"""Wording for a path that must match one thing and matches several."""

from collections.abc import Sequence

AMBIGUOUS = "more than one target is valid"
_MOST_NAMED = 4


def ambiguity(path: str, targets: Sequence[tuple[str, str]]) -> str:
    """A sentence for the status. Each target is a name and its source."""
    names = sorted({name for name, _ in targets})
    if len(names) == 1:
        sources = " and ".join(sorted(source for _, source in targets)[:_MOST_NAMED])
        return f"{names[0]} comes from more than one sender ({sources}), so none is used. Close one."
    listed = ", ".join(names[:_MOST_NAMED]) + (" and more" if len(names) > _MOST_NAMED else "")
    return (
        f"{path} matches more than one valid target ({listed}), so none is used. "
        "Switch all but one off on the avatar, or name one in the profile."
    )
