"""Keeps signals that read plain parameters from reading a tracker without activation."""

from functools import lru_cache

from sensa_tray.signals.patterns import Pattern
from sensa_tray.signals.tracking.family import DIAGNOSTICS_PREFIX
from sensa_tray.signals.tracking.target import FAMILIES


class PlainPattern(Pattern):
    """One that names a tracker's fields is spatial. Any other passes over them, however wide it is."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.spatial = any(_names_field(each, wildcards=("*", "**")) for each in self.alternatives)

    def admits(self, name: str) -> bool:
        return super().admits(name) and self._may_read(name)

    def matches(self, name: str) -> bool:
        return super().matches(name) and self._may_read(name)

    def _may_read(self, name: str) -> bool:
        return not name.startswith(DIAGNOSTICS_PREFIX) and (self.spatial or not _names_field(name))


@lru_cache(maxsize=64)
def _names_field(path: str, wildcards: tuple[str, ...] = ()) -> bool:
    segments = path.split("/")
    family = FAMILIES.get("/".join(segments[:2]))
    if family is None:
        return False
    return segments[-1] in (*wildcards, *(field.rpartition("/")[2] for field in family.fields))
