"""`sensa report`."""

from pathlib import Path

import click
import msgspec

from sensa_tray.cli import support
from sensa_tray.cli.doctor import seen_from_outside
from sensa_tray.config.home import Home
from sensa_tray.control.checks import Check, Stage
from sensa_tray.control.client import Client, NoAnswerError, NotRunningError
from sensa_tray.errors import BadInputError
from sensa_tray.features.report.api import MadeReport, MakeReport
from sensa_tray.messages import say

_PATIENCE_S = 15.0


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
def report(file: Path) -> None:
    """Save a zip to attach to a bug report. It holds nothing private, and is sent nowhere."""
    home = Home()
    try:
        made = msgspec.convert(Client(home).send(msgspec.json.encode(MakeReport()), _PATIENCE_S), MadeReport)
    except (NotRunningError, NoAnswerError) as error:
        made = _from_outside(home, str(error))
    try:
        with file.open("xb") as saved:
            saved.write(made.archive)
    except FileExistsError as error:
        raise BadInputError(say("report.exists", path=file)) from error
    except OSError as error:
        raise BadInputError(say("report.not_saved", path=file, cause=error.strerror)) from error
    for name, text in made.files.items():
        support.echo(f"== {name}", *text.splitlines(), "")
    support.echo(f"Saved {file}. It holds the text above, and was sent nowhere.")


def _from_outside(home: Home, reason: str) -> MadeReport:
    from sensa_tray.devices.member import driver_options
    from sensa_tray.features.devices.api import DeviceRecord
    from sensa_tray.features.devices.settings import DEVICES
    from sensa_tray.features.registry import open_settings
    from sensa_tray.features.report import contents

    checks = [Check(Stage.PROGRAM, "program", "broken", reason), *seen_from_outside(home, may_probe=False)]
    devices = [
        DeviceRecord(name=name, spec=saved.spec, options=driver_options(saved), state="saved")
        for name, saved in DEVICES.of(open_settings(home).current).items()
    ]
    return contents.make(home, checks, devices)
