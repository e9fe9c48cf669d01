"""The manual's tables of models, settings and public names say what the code does."""

import re
import subprocess
import sys

import pytest
from msgspec import NODEFAULT, structs, toml

import sensa_drivers
from sensa_drivers.ble.families import FAMILIES
from sensa_drivers.ble.family import Setup
from sensa_tray.devices.settings import DeviceSettings, FeatureSettings, PairingSettings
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


def feature_names(family, key):
    return [feature.name for feature in family.encoder(Setup(family.model(key), {})).features]


def test_every_lovense_model_is_listed_with_its_name_and_features():
    listed = {
        code: (f"Lovense {name}", quoted(features))
        for models, features in rows("bluetooth.md", "Lovense")
        for code, name in re.findall(r"`(\w+)` ([^,]+)", models)
    }
    family = FAMILIES["lovense"]
    assert listed == {key: (model.name, feature_names(family, key)) for key, model in family.models.items()}


def test_every_satisfyer_with_more_than_one_motor_is_listed():
    *several, (_, otherwise) = rows("bluetooth.md", "Satisfyer")
    listed = {
        str(number): quoted(features)
        for numbers, features in several
        for span in numbers.split(", ")
        for number in range(int(span[:5]), int(span[-5:]) + 1)
    }
    for key in {*listed, *FAMILIES["satisfyer"].models}:
        assert listed.get(key, quoted(otherwise)) == feature_names(FAMILIES["satisfyer"], key), key


def test_every_other_model_is_listed_under_its_family_with_its_features():
    listed, name = {}, None
    for family, names, features in rows("bluetooth.md", "Other families"):
        name = family.strip("`") or name
        listed |= {(name, key): quoted(features) for key in quoted(names)}
    assert listed.pop(("tcode", "TCODE-ESP32")) == ["axes"]
    assert listed == {
        (name, key): feature_names(family, key)
        for name, family in FAMILIES.items()
        for key in family.models
        if name not in ("lovense", "satisfyer", "tcode")
    }


@pytest.mark.parametrize("heading", ["When the link is lost or the program is killed", "How it was tested"])
def test_every_family_is_accounted_for(heading):
    patterns = [pattern for row in rows("bluetooth.md", heading) for pattern in quoted(row[0])]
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
    assert listed == {f.name: None if f.default is NODEFAULT else f.default for f in structs.fields(schema)}


def test_every_public_name_is_listed():
    listed = [name for row in rows("adding-a-driver.md", "Public names") for name in quoted(row[0])]
    assert sorted(name.partition("(")[0] for name in listed) == sensa_drivers.__all__


def test_the_example_of_the_public_names_runs():
    example = re.search(r"(?s)```python\n(.*?)```", section("adding-a-driver.md", "Public names"))[1]
    result = subprocess.run(
        [sys.executable, "-c", example], capture_output=True, text=True, stdin=subprocess.DEVNULL, timeout=60
    )
    assert result.stdout.split() == ["stroke", "motor1", "motor2"], result.stderr
