"""Every model that is driven directly, as a user looks it up."""

from msgspec import Struct

from sensa_drivers.ble.families import FAMILIES
from sensa_drivers.ble.family import Setup
from sensa_drivers.ble.models import Tested


class ListedModel(Struct, frozen=True):
    name: str
    family: str
    # The values of the `model` option: advertised names, or a Lovense's or Satisfyer's code.
    keys: list[str]
    features: list[str]
    tested: Tested
    generic: bool


def listed_models() -> list[ListedModel]:
    listed = []
    for family in FAMILIES.values():
        for model in dict.fromkeys(family.models.values()):
            features = [feature.name for feature in family.encoder(Setup(model, {})).features]
            listed.append(
                ListedModel(model.name, family.name, list(model.keys), features, model.tested, model.generic)
            )
    return sorted(listed, key=lambda model: (model.name.casefold(), model.family, model.keys))
