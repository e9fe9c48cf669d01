"""Toys of a server have no address, so one can be taken for another. Each gets the narrowest limits. Pure."""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import reduce

from sensa_drivers.specs import Spec
from sensa_tray.devices.member import Entry
from sensa_tray.devices.narrowest import narrowest_device, same_device

_NUMBER = re.compile(r" \(\d+\)$")


def unnumbered(spec: Spec) -> str:
    return _NUMBER.sub("", spec.toy)


class Lookalikes:
    def __init__(self) -> None:
        # For each toy, those that it may be.
        self._kin: dict[Spec, set[Spec]] = {}
        # A toy, and one with a display name that was present at the same time.
        self._seen_apart: set[tuple[Spec, Spec]] = set()

    def of(self, spec: Spec) -> set[Spec]:
        return self._kin.get(spec, set())

    def reconsider(self, spec: Spec) -> None:
        """After a command, which may widen a toy that is running."""
        self._kin.pop(spec, None)

    def bind(
        self,
        entries: Sequence[Entry],
        models: Mapping[Spec, str],
        present: Collection[Spec],
        busy: Collection[Spec],
    ) -> list[Entry]:
        toys = {entry.spec: entry for entry in entries if entry.spec.toy}
        model_of = {spec: models.get(spec) or unnumbered(spec) for spec in toys}
        kin = {}
        for spec, toy in toys.items():
            # What binds a running toy is not lifted until it has rested.
            found = self.of(spec) & toys.keys() if spec in busy else set()
            for other in toys.keys() - {spec} - found:
                if spec in present and other in present and unnumbered(other) != model_of[other]:
                    self._seen_apart.add((spec, other))
                if self._may_be(toy, toys[other], model_of):
                    found.add(other)
            kin[spec] = found
        self._kin = kin
        return [_bound(e, [toy for toy in toys.values() if toy.spec in self.of(e.spec)]) for e in entries]

    def _may_be(self, toy: Entry, other: Entry, model_of: Mapping[Spec, str]) -> bool:
        same_server = toy.spec.address == other.spec.address
        # They are numbered in the order in which they appear.
        if same_server and unnumbered(toy.spec) == unnumbered(other.spec):
            return True
        if not other.saved or model_of[toy.spec] != model_of[other.spec]:
            return False
        if (toy.spec, other.spec) in self._seen_apart:
            return False
        # It may have gained, changed or lost a display name, or its server may have a new address.
        return not toy.saved or (same_server and unnumbered(toy.spec) == model_of[toy.spec])


def _bound(entry: Entry, kin: Sequence[Entry]) -> Entry:
    if not kin:
        return entry
    own = entry.settings
    limiting = tuple(o.name for o in kin if not same_device(narrowest_device(own, o.settings), own))
    narrowest = reduce(narrowest_device, (other.settings for other in kin), own)
    return entry._replace(settings=narrowest, limited_as=limiting, may_be=tuple(other.name for other in kin))
