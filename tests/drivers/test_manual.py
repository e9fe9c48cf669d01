"""The manual's tables of models, settings and public names say what the code does."""

import re
import subprocess
import sys

import pytest
from msgspec import NODEFAULT, structs, toml

import sensa_drivers
from sensa_drivers.ble.families import FAMILIES
from sensa_tray.devices.settings import DeviceSettings, FeatureSettings, PairingSettings
from tests.rigs import ble_models_page
from tests.rigs.needs import REPOSITORY

pytestmark = pytest.mark.portable


def section(page, heading):
    text = (REPOSITORY / "docs" / page).read_text(encoding="utf-8")
    return re.split(r"(?m)^#+ ", text.split(f"# {heading}\n")[1])[0]


def rows(page, heading):
    """The cells of the section's first table, without its head."""
    table = re.search(r"(?m)(^\|.*\n)+", section(page, heading))[0]
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines()[2:]]


def quoted(cell):
    return re.findall(r"`([^`]+)`", cell)


def test_every_bluetooth_model_is_listed():
    assert ble_models_page.PAGE.read_text(encoding="utf-8") == ble_models_page.page_text()


def test_what_every_family_does_on_link_loss_is_listed():
    table = rows("bluetooth.md", "When the link is lost or the program is killed")
    patterns = [pattern for row in table for pattern in quoted(row[0])]
    for name in FAMILIES:
        assert any(re.fullmatch(pattern.replace("*", ".*"), name) for pattern in patterns), name


def test_every_family_that_moves_on_connecting_is_listed():
    listed = {name for row in rows("bluetooth.md", "Pairing") for name in quoted(row[0])}
    assert listed == {name for name, family in FAMILIES.items() if family.warning}


@pytest.mark.parametrize(
    ("heading", "schema"),
    [
        ("`[pairing]`", PairingSettings),
        ("`[devices.NAME]`", DeviceSettings),
        ("`[devices.NAME.features.FEATURE]`", FeatureSettings),
    ],
)
def test_every_setting_is_listed_with_its_default(heading, schema):
    listed = {
        key.strip("`"): toml.decode(f"value = {quoted(default)[0]}")["value"] if quoted(default) else None
        for key, default, _ in rows("devices.md", heading)
    }
    # These are on a page of their own. They have no default here, since each feel has its own.
    of_feels = {row[0].strip("`") for row in rows("feel.md", "Settings")}
    fields = [field for field in structs.fields(schema) if field.name not in of_feels]
    assert listed == {f.name: None if f.default is NODEFAULT else f.default for f in fields}


def test_every_public_name_is_listed():
    listed = [name for row in rows("adding-a-driver.md", "Public names") for name in quoted(row[0])]
    assert sorted(name.partition("(")[0] for name in listed) == sensa_drivers.__all__


def test_the_example_of_the_public_names_runs():
    example = re.search(r"(?s)```python\n(.*?)```", section("adding-a-driver.md", "Public names"))[1]
    result = subprocess.run(
        [sys.executable, "-c", example], capture_output=True, text=True, stdin=subprocess.DEVNULL, timeout=60
    )
    assert result.stdout.split() == ["stroke", "motor1", "motor2"], result.stderr
