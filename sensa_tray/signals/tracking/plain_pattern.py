"""Keeps signals that read plain parameters from reading a tracker without activation."""

from sensa_tray.signals.patterns import Pattern
from sensa_tray.signals.tracking.family import DIAGNOSTICS_PREFIX
from sensa_tray.signals.tracking.target import FAMILIES


class PlainPattern(Pattern):
    """One that names a tracker's fields is spatial. Any other passes over them, however wide it is."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.spatial = any(_names_field(each, wildcards=("*", "**")) for each in self.alternatives)

    def matches(self, name: str) -> bool:
        return (
            super().matches(name)
            and not name.startswith(DIAGNOSTICS_PREFIX)
            and (self.spatial or not _names_field(name))
        )


def _names_field(path: str, wildcards: tuple[str, ...] = ()) -> bool:
    segments = path.split("/")
    family = FAMILIES.get("/".join(segments[:2]))
    return family is not None and segments[-1] in (*family.fields, *wildcards)
