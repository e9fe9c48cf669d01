"""The models in models.json, which docs/bluetooth.md describes."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import msgspec

# What its bytes were compared with: Buttplug's server, its family's test cases, or protocol notes alone.
Tested = Literal["server", "cases", "notes"]

# The edition of the list. A release that adds models raises it, and a pairing keeps the one it was made with.
EDITION = 2


@dataclass(frozen=True, slots=True)
class Model:
    name: str
    # Each one's role, as `features_for` takes it, its highest step, and its slot in the protocol.
    features: tuple[tuple[str, int, int], ...]
    family: str = ""
    # The names that it advertises, or the codes that it gives when asked.
    keys: tuple[str, ...] = ()
    # The first edition in which it was driven.
    since: int = EDITION
    # For a family whose models word their commands differently.
    commands: tuple[str, ...] = ()
    tested: Tested = "notes"
    # An unrelated gadget could advertise the same name.
    generic: bool = False
    # Unless it is paired with the system, it connects and ignores every write.
    needs_pairing: bool = False

    @property
    def roles(self) -> tuple[tuple[str, int], ...]:
        return tuple((role, steps) for role, steps, _ in self.features)


class _File(msgspec.Struct):
    models: list[Model]


_MODELS = msgspec.json.decode(Path(__file__).with_name("models.json").read_bytes(), type=_File).models


def models_of(family: str) -> dict[str, Model]:
    return {key: model for model in _MODELS if model.family == family for key in model.keys}
