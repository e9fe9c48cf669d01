"""Writes the manual's list of Bluetooth models: python -m tests.rigs.ble_models_page"""

from sensa_drivers.ble.listing import listed_models
from tests.rigs.needs import REPOSITORY

PAGE = REPOSITORY / "docs" / "bluetooth-models.md"
HEAD = """# Bluetooth models

Sensa Tray drives these with no Intiface; `sensa devices models` lists them too. **None has been tried on a
real device.** [Bluetooth devices](bluetooth.md#how-it-was-tested) explains the last column. *Known as* is
the name that it advertises (`*` is any ending), or a Lovense's or Satisfyer's code. The list is derived from
the device configuration of [Buttplug](https://github.com/buttplugio/buttplug) (BSD-3-Clause, Nonpolynomial
Labs, LLC).

| Model | Family | Known as | Features | Tested |
|---|---|---|---|---|
"""


def page_text():
    def line(model):
        keys = " ".join(f"`{key}`" for key in model.keys)
        cells = model.name.replace("|", r"\|"), model.family, keys, " ".join(model.features), model.tested
        return f"| {' | '.join(cells)} |\n"

    return HEAD + "".join(map(line, listed_models()))


if __name__ == "__main__":
    PAGE.write_text(page_text(), encoding="utf-8", newline="\n")
