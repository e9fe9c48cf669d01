"""What the commands share."""

import json
from typing import Any

import click
import msgspec

from sensa_tray.cli import LAUNCHED_S
from sensa_tray.cli.console import echo
from sensa_tray.config.home import Home
from sensa_tray.control.client import Client, NotRunningError
from sensa_tray.control.commands import Command
from sensa_tray.messages import as_english

__all__ = ["echo", "echo_json", "is_running", "json_option", "send", "status"]

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON and nothing else.")


def send(command: Command[Any]) -> Any:
    """The result comes as plain JSON values."""
    return Client(Home()).send(msgspec.json.encode(command.asked_at(LAUNCHED_S), enc_hook=as_english))


def status() -> dict[str, Any]:
    return Client(Home()).status()


def is_running() -> bool:
    try:
        status()
    except NotRunningError:
        return False
    return True


def echo_json(value: object) -> None:
    # Escaped to ASCII, which every console and pipe carries unchanged.
    print(json.dumps(msgspec.to_builtins(value, enc_hook=as_english)), flush=True)
