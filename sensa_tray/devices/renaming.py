"""Moving the mappings that are aimed at a device to its new name, so that no failure parts them.

A device with no mappings of its own follows the general ones, which may be stronger. So every profile
first gains copies for the new name, then the device is renamed, and only then do the old ones go.
"""

import contextlib
import logging
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Protocol

from msgspec.structs import replace

from sensa_tray.config import files
from sensa_tray.config.document import KeyPath
from sensa_tray.config.library import ProfileLibrary
from sensa_tray.config.profile import LoadedProfile, Profile
from sensa_tray.devices import reactions
from sensa_tray.errors import BadInputError, SensaError
from sensa_tray.messages import say
from sensa_tray.motion.mapping_spec import MappingSpec

log = logging.getLogger(__name__)

Changes = Mapping[KeyPath, object]
Edit = Callable[[Changes], LoadedProfile]


class ProfileInUse(Protocol):
    library: ProfileLibrary
    choice: str
    current: LoadedProfile

    def edit(self, changes: Changes) -> LoadedProfile: ...


@contextlib.contextmanager
def aimed_at_both(in_use: ProfileInUse, old_name: str, new_name: str) -> Iterator[None]:
    """Rename the device inside this block."""
    prepared: list[tuple[Edit, Profile, Changes]] = []
    try:
        for edit, profile in list(_profiles(in_use, old_name)):
            if reactions.changes_for_rename(profile, old_name, new_name):
                prepared.append((edit, profile, _add_copies(edit, profile, old_name, new_name)))
        yield
    except BaseException:
        for edit, _, removal in prepared:
            _tidy(edit, removal)
        raise
    for edit, profile, removal in prepared:
        _tidy(edit, {**removal, **reactions.changes_for_rename(profile, old_name, new_name)})


def drop_copied_parts(in_use: ProfileInUse, name: str) -> None:
    """For a forgotten device, so that the next one of its name does not take over its parts."""
    with contextlib.suppress(BadInputError):
        for edit, profile in list(_profiles(in_use, name)):
            aims = [m.device for m in profile.mappings if m.device]
            own = [aim for aim in aims if aim.partition("/")[0].casefold() == name.casefold()]
            _tidy(edit, reactions.changes_for_removal(profile, own))


def _profiles(in_use: ProfileInUse, old_name: str) -> Iterator[tuple[Edit, Profile]]:
    library, current = in_use.library, in_use.current
    if current.text:
        try:
            yield in_use.edit, library.load(in_use.choice).profile
        except BadInputError:
            if reactions.changes_for_rename(current.profile, old_name, old_name):
                raise
    for name, path in library.paths().items():
        if path == current.path and current.text:
            continue
        try:
            yield partial(library.edit, name), library.load(name).profile
        except BadInputError as error:
            if old_name.casefold() in files.read_text(path).casefold():
                raise BadInputError(say("devices.not_renamed", name=old_name, error=error)) from error


def _add_copies(edit: Edit, profile: Profile, old_name: str, new_name: str) -> Changes:
    """Returns the changes that remove them."""
    if old_name.casefold() == new_name.casefold():
        return {}
    copies: list[MappingSpec] = []
    for path, target in reactions.changes_for_rename(profile, old_name, new_name).items():
        copies.append(replace(profile.mappings[int(path[1])], device=str(target)))
    places = range(len(profile.mappings), len(profile.mappings) + len(copies))
    edit({("mappings", place): reactions.table_of(copy) for place, copy in zip(places, copies, strict=True)})
    return {("mappings", place): None for place in reversed(places)}


def _tidy(edit: Edit, changes: Changes) -> None:
    try:
        if changes:
            edit(changes)
    except SensaError as error:
        log.warning("A profile keeps mappings for a name that no device has: %s", error)
