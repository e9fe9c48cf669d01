import pytest
from click.testing import CliRunner

from sensa_tray.cli.devices import devices
from sensa_tray.config.home import Home

pytestmark = pytest.mark.portable

SETTINGS = """[devices.Toy]
spec = "virtual"

[devices.Toy.features.stroke]
speed = 0.5
acceleration = 4
"""


def run(words):
    Home().config.mkdir(parents=True, exist_ok=True)
    Home().settings.write_text(SETTINGS, encoding="utf-8")
    return CliRunner().invoke(devices, words.split()), Home().settings.read_text(encoding="utf-8")


@pytest.mark.parametrize("number", ["nan", "inf", "1e999", "0,5"])
@pytest.mark.parametrize(
    "words", ["limit Toy --speed", "limit Toy --acceleration", "limit Toy --range 0", "jog Toy stroke"]
)
def test_what_is_not_a_number_is_refused_and_removes_no_limit(words, number):
    result, saved = run(f"{words} {number}")
    assert (result.exit_code, saved) == (2, SETTINGS)
    assert "is not a number" in result.output


def test_off_removes_only_that_limit():
    result, saved = run("limit Toy --feature stroke --acceleration OFF")
    assert result.exit_code == 0, result.output
    assert "speed = 0.5" in saved and "acceleration" not in saved
