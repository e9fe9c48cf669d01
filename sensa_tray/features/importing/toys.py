"""The toys that an import can name: those saved here, those seen here, and those in backendData.json."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Protocol

from sensa_tray.config.settings_schema import Settings
from sensa_tray.features.devices.settings import DEVICES
from sensa_tray.features.importing.model import Toy


class Seen(Protocol):
    """What devices said of themselves when they were last connected."""

    def specs(self) -> list[str]: ...

    def recall(self, spec: str) -> Any:
        """Its `model` and `features`, or None."""


def is_intiface(spec: str) -> bool:
    return spec.strip().lower().startswith("buttplug:")


def known_toys(settings: Settings, seen: Seen | None, listed: Iterable[Toy]) -> list[Toy]:
    saved = {device.spec.strip(): name for name, device in DEVICES.of(settings).items()}
    unmet, toys = {toy.name: toy for toy in listed}, list[Toy]()
    offered = [spec for spec in seen.specs() if is_intiface(spec)] if seen else []
    for spec in dict.fromkeys([*saved, *offered]):
        name = spec.partition("#")[2].strip() if is_intiface(spec) else ""
        if not name and not spec.lower().startswith("ble:"):
            continue
        if spec not in saved and any(toy.name == name for toy in toys):
            continue
        toy = replace(unmet.pop(name, Toy(name=name)), saved_as=saved.get(spec, ""))
        if seen and (description := seen.recall(spec)):
            features = tuple(feature.name for feature in description.features)
            toy = replace(toy, model=description.model, features=features)
        toys.append(toy)
    return [*toys, *unmet.values()]


def old_names(toy: Toy) -> set[str]:
    """What config.txt may have called it: its name in lower case, without spaces."""
    names = (toy.model, unnumbered(toy.name or toy.saved_as))
    return {"".join(name.lower().split()) for name in names if name}


def unnumbered(name: str) -> str:
    return re.sub(r" \([0-9]+\)$", "", name)
