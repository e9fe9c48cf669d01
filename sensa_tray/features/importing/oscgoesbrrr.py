"""Finds OscGoesBrrr's settings, and imports them. Its files are only read."""

import contextlib
import itertools
import os
import sys
from dataclasses import dataclass
from pathlib import Path

from sensa_tray.config import files
from sensa_tray.config.library import ProfileLibrary
from sensa_tray.config.settings import SettingsFile
from sensa_tray.errors import BadInputError, SensaError
from sensa_tray.features.importing.assignment import assign
from sensa_tray.features.importing.device_changes import DeviceChanges
from sensa_tray.features.importing.history import History
from sensa_tray.features.importing.json_config import load_json, read_json_config
from sensa_tray.features.importing.model import DEFAULT_ID, MAX_TOTAL_LINKS, Aim, Setup
from sensa_tray.features.importing.profile_text import ProfileText
from sensa_tray.features.importing.settings_changes import SettingsChanges
from sensa_tray.features.importing.text_config import read_text_config
from sensa_tray.features.importing.toys import Seen, known_toys
from sensa_tray.messages import say

DEFAULT_NAME = "imported"
HISTORY_NAME = "backendData.json"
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


def import_config(
    given: Path | None, name: str, library: ProfileLibrary, settings: SettingsFile, seen: Seen | None = None
) -> Outcome:
    """No profile is ever written over, and a failure leaves nothing behind."""
    source = given if given and not given.is_dir() else find_config(given)
    if source is None:
        raise BadInputError(
            say(
                "importing.not_found",
                folder=given or _application_data() / "OscGoesBrrr",
                portable=_PORTABLE_FOLDER,
            )
        )
    target = _free_path(library, name)
    settings.refresh()
    current, setup = settings.require(), _read(source)
    _check_size(source, sum(len(output.links) for output in setup.outputs if output.id != DEFAULT_ID))
    history = _read_history(source.with_name(HISTORY_NAME), setup.skipped)
    toys = known_toys(current, seen, history.toys)
    aims = [aim for aim in assign(setup, history, toys) if aim.output.links and aim.channels]
    _check_size(source, sum(len(aim.output.links) for aim in aims))
    profile, general = ProfileText(setup.skipped), SettingsChanges(current, setup)
    devices = DeviceChanges(current, setup, toys, target.stem)
    for aim in aims:
        _carry_over(aim, profile, devices, setup.skipped)
    _carry_over_idle(setup, aims, devices)
    general.take_general()
    skipped = list(dict.fromkeys(setup.skipped))
    if profile.is_empty:
        raise BadInputError(" ".join([say("importing.no_links", source=source), *skipped]))
    library.save(target, profile.render())
    try:
        if changes := devices.changes | general.changes:
            settings.change(changes)
    except SensaError:
        target.unlink()
        raise
    return Outcome(target, [*devices.done, *general.done], skipped)


def _check_size(source: Path, links: int) -> None:
    if links > MAX_TOTAL_LINKS:
        raise BadInputError(
            say("importing.too_many_links", source=source, count=links, limit=MAX_TOTAL_LINKS)
        )


def _read(path: Path) -> Setup:
    text = files.read_text(path)
    is_json = path.suffix.lower() == ".json" or text.lstrip().startswith(("{", "["))
    return (read_json_config if is_json else read_text_config)(text, str(path))


def _read_history(path: Path, skipped: list[str]) -> History:
    try:
        return History(load_json(files.read_text(path, _MAX_HISTORY_BYTES)))
    except (BadInputError, ValueError):
        if path.exists():
            skipped.append(say("importing.history_unreadable", name=HISTORY_NAME))
        return History()


def _carry_over(aim: Aim, profile: ProfileText, devices: DeviceChanges, skipped: list[str]) -> None:
    """A feature that gets no mapping here follows the general ones, which are never stronger."""
    if aim.toy is None:
        devices.pair_server()
        profile.add(aim, "vibrate", None)
        profile.add(aim, "rotate", None)
        if aim.output.has_limits:
            skipped.append(say("importing.unknown_stroker"))
        else:
            profile.add(aim, "stroke", None)
    elif name := devices.pair(aim.toy):
        for channel in aim.channels:
            if channel == "thrust":
                skipped.append(say("importing.thrusts", label=aim.label))
            if channel != "stroke" or devices.limit_stroker(name, aim, aim.toy):
                profile.add(aim, channel, f"{name}/{aim.feature}" if aim.feature else name)


def _carry_over_idle(setup: Setup, aims: list[Aim], devices: DeviceChanges) -> None:
    carried = set()
    for aim in aims:
        if aim.output.idle and aim.toy and "vibrate" in aim.channels:
            name = devices.pair(aim.toy)
            if name and devices.set_idle(name, aim, aim.toy):
                carried.add(aim.output.id)
    left = (output for output in setup.outputs if output.idle and output.id not in carried)
    setup.skipped += [say("importing.no_idle_level", label=output.id) for output in left]


def _free_path(library: ProfileLibrary, name: str) -> Path:
    taken = {other.casefold() for other in library.paths()}
    if name.casefold() in taken:
        raise BadInputError(say("config.profile_name_taken", name=name), "name")
    numbered = (DEFAULT_NAME if n == 1 else f"{DEFAULT_NAME}-{n}" for n in itertools.count(1))
    return library.user_path(name or next(each for each in numbered if each not in taken))


def _application_data() -> Path:
    if sys.platform == "win32":
        return Path(os.environ.get("APPDATA") or Path.home() / "AppData/Roaming")
    if sys.platform == "darwin":
        return Path.home() / "Library/Application Support"
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
