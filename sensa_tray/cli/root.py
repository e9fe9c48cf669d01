"""The table of commands. Each is imported only when it is used."""

import importlib
import sys

import click

from sensa_tray import __version__

# Command, and the module under `cli` that defines it under the same name.
_COMMANDS = {
    "run": "run",
    "demo": "demo",
    "status": "status",
    "stop": "control",
    "pause": "control",
    "intensity": "control",
    "resume": "control",
    "activate": "control",
    "deactivate": "control",
    "quit": "control",
    "profile": "profile",
    "devices": "devices",
    "game": "game",
    "settings": "settings",
    "calibrate": "calibrate",
    "centre": "centre",
    "params": "params",
    "doctor": "doctor",
    "report": "report",
    "replay": "replay",
    "shader": "shader",
    "autostart": "desktop",
    "remote": "remote",
    "workbench": "workbench",
}
_OWN_OPTIONS = ("-h", "--help", "--version")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = getattr(
            importlib.import_module(f"{__package__}.{_COMMANDS[cmd_name]}"), cmd_name
        )
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="Sensa Tray")
def sensa() -> None:
    """Turns VRChat avatar contacts into device motion. With no command, it starts."""


def run_command_line() -> int:
    words = sys.argv[1:]
    if not words or (words[0].startswith("-") and words[0] not in _OWN_OPTIONS):
        words = ["run", *words]
    try:
        # No expansion on Windows: a pattern such as OGB/* is not a file name.
        result = sensa.main(words, "sensa", standalone_mode=False, windows_expand_args=False)
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except click.Abort:
        return 1
    return result if isinstance(result, int) else 0
