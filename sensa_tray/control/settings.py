"""Edits of the settings file that wait for the user: commands and status."""

from msgspec import Struct, field

from sensa_tray.config.keys import Key
from sensa_tray.control.commands import Command


class SettingsEdit(Struct, kw_only=True):
    # The keys that the file would widen, and that are not in force yet, such as "devices.Lush".
    waiting: list[str] = field(default_factory=list)
    # The file's end is missing, so nothing is widened until it is confirmed.
    cut_short: bool = False
    can_restore: bool = False
    # The file is missing or empty, so confirming starts afresh.
    missing: bool = False
    # Names this version of the file.
    revision: str = ""


SETTINGS_EDIT = Key("settings_edit", SettingsEdit, SettingsEdit)


class ConfirmSettings(Command[None]):
    """Put the settings file in force as it is. With a `revision`, only if it is still that version."""

    revision: str = ""


class RestoreSettings(Command[None]):
    """Put back the last whole settings file, in place of one that is missing, cut short or faulty."""
