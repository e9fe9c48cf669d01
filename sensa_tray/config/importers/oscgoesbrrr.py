"""Finds OscGoesBrrr's settings, and imports them. Its files are only read."""

import contextlib
import itertools
import os
import sys
from dataclasses import dataclass
from pathlib import Path

from sensa_tray.config import files
from sensa_tray.config.importers.history import History
from sensa_tray.config.importers.json_config import load_json, read_json_config
from sensa_tray.config.importers.model import MAX_TOTAL_LINKS, Setup
from sensa_tray.config.importers.profile_text import ProfileText
from sensa_tray.config.importers.settings_changes import SettingsChanges, paired_toys
from sensa_tray.config.importers.text_config import read_text_config
from sensa_tray.config.library import ProfileLibrary
from sensa_tray.config.settings import SettingsFile
from sensa_tray.errors import BadInputError, SensaError

DEFAULT_NAME = "imported"
_FILE_NAMES = ("config.json", "config.txt")
_PORTABLE_FOLDER = "ogb-portable-data"
_MAX_HISTORY_BYTES = 8_000_000


@dataclass(frozen=True)
class Outcome:
    path: Path
    done: list[str]
    skipped: list[str]


def find_config(folder: Path | None = None) -> Path | None:
    """In this folder, or else where an installed OscGoesBrrr keeps it."""
    folders = [folder, folder / _PORTABLE_FOLDER] if folder else [_application_data() / "OscGoesBrrr"]
    with contextlib.suppress(OSError):
        return next(
            (each / name for each in folders for name in _FILE_NAMES if (each / name).is_file()), None
        )
    return None


def import_config(given: Path | None, name: str, library: ProfileLibrary, settings: SettingsFile) -> Outcome:
    """No profile is ever written over, and a failure leaves nothing behind."""
    source = given if given and not given.is_dir() else find_config(given)
    if source is None:
        raise BadInputError(
            f"OscGoesBrrr's settings are not in {given or _application_data() / 'OscGoesBrrr'}. "
            f"Name its config.json; a portable copy keeps it in {_PORTABLE_FOLDER}."
        )
    target = _free_path(library, name)
    setup = _read(source, list(paired_toys(settings.require())))
    if (links := sum(len(output.links) for output in setup.outputs)) > MAX_TOTAL_LINKS:
        raise BadInputError(
            f"{source} has {links} links; the limit is {MAX_TOTAL_LINKS}. Remove unused ones."
        )
    profile, changes = ProfileText(setup.skipped), SettingsChanges(settings.current, setup)
    _carry_over(setup, profile, changes)
    skipped = list(dict.fromkeys(setup.skipped))
    if profile.is_empty:
        raise BadInputError("\n".join([f"{source} has no link that can be carried over.", *skipped]))
    library.save(target, profile.render())
    try:
        if changes.changes:
            settings.change(changes.changes)
    except SensaError:
        target.unlink()
        raise
    return Outcome(target, changes.done, skipped)


def _read(path: Path, paired: list[str]) -> Setup:
    text, backend_data = files.read_text(path), None
    with contextlib.suppress(BadInputError, ValueError):
        backend_data = load_json(files.read_text(path.with_name("backendData.json"), _MAX_HISTORY_BYTES))
    is_json = path.suffix.lower() == ".json" or text.lstrip().startswith(("{", "["))
    return (read_json_config if is_json else read_text_config)(text, History(backend_data, paired), str(path))


def _carry_over(setup: Setup, profile: ProfileText, changes: SettingsChanges) -> None:
    has_default = any(output.is_default and output.links for output in setup.outputs)
    # General mappings reach every device, which is right only where no device has its own.
    all_nameless = not has_default and not any(output.toy for output in setup.outputs)
    for output in setup.outputs:
        is_off = not any(link.can_drive for link in output.links)
        if not output.channels:
            setup.skipped.append(f"{output.label}: the output {output.id} is of a kind that is not driven.")
        elif output.toy and not is_off:
            profile.add(output, changes.pair(output))
        elif output.toy and has_default:
            profile.silence(changes.pair(output))
        elif not output.toy and not output.is_default and (is_off or not all_nameless):
            follows = "follows the general mappings" if has_default or all_nameless else "follows nothing"
            setup.skipped.append(f"{output.id}: the name of this device is not known, so it {follows}.")
        elif not is_off:
            if not output.is_default:
                setup.skipped.append(
                    f"{output.id}: the name of this device is not known, so its links drive every device."
                )
            profile.add(output, None)
            changes.pair_server()
            changes.note_limits(output)
    changes.take_general()


def _free_path(library: ProfileLibrary, name: str) -> Path:
    taken = {other.casefold() for other in library.paths()}
    if name.casefold() in taken:
        raise BadInputError(f'There is already a profile "{name}". Choose another name.', "name")
    numbered = (DEFAULT_NAME if n == 1 else f"{DEFAULT_NAME}-{n}" for n in itertools.count(1))
    return library.user_path(name or next(each for each in numbered if each not in taken))


def _application_data() -> Path:
    if sys.platform == "win32":
        return Path(os.environ.get("APPDATA") or Path.home() / "AppData/Roaming")
    if sys.platform == "darwin":
        return Path.home() / "Library/Application Support"
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
