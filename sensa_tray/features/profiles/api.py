"""Profiles: their status, and the workbench's commands for editing them."""

from collections.abc import Iterable
from typing import Any, Literal

from msgspec import Struct, field

from sensa_tray.config.drafts import Draft
from sensa_tray.config.keys import Key
from sensa_tray.config.profile_warnings import ProfileWarning
from sensa_tray.control.commands import Command, Session
from sensa_tray.control.profile_titles import title_codes
from sensa_tray.control.snapshot import MappingStatus

# The key of the error that SaveProfile raises when the file is no longer `base`.
CHANGED_ELSEWHERE = "base"


PROFILE_NAMES: Key[list[str]] = Key("profiles", list[str], list)
PROFILES_FOLDER = Key("profiles_folder", str, str)

# "special" profiles need an avatar or a source that was made for them.
Group = Literal["everyday", "own", "special"]


class ProfileSummary(Struct, frozen=True):
    name: str
    description: str
    built_in: bool
    # The user's file has the name of a built-in profile, which comes back if it is deleted.
    hides_built_in: bool
    problem: str
    # Changes whenever the file does.
    revision: str
    title: str = ""
    group: Group = "own"


class OpenedProfile(Struct, frozen=True):
    name: str
    text: str
    # None for a file that is not a valid profile; `problem` says why.
    draft: Draft | None
    problem: str = ""


class CheckedDraft(Struct, frozen=True):
    warnings: list[ProfileWarning]
    # For each mapping, its curve at evenly spaced inputs from 0 to 1.
    curves: list[list[float]]
    # What a mapping can follow: signals, and the parts of those that hold several numbers.
    readings: list[str]


class MappingPreview(Struct, frozen=True):
    status: MappingStatus
    # Where the reading lies on the curve, each from 0 to 1.
    point: tuple[float, float] | None
    # The lowest and highest reading since the last look.
    extremes: tuple[float, float] | None


class Preview(Struct, frozen=True):
    signals: dict[str, float | None]
    # For each signal with no value, why.
    reasons: dict[str, str]
    mappings: list[MappingPreview]
    channels: dict[str, float | None]


class Uploaded(Struct, frozen=True):
    profile: str
    # From another program's settings: what was carried over, and what was not.
    done: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)


class DescribeForms(Command[dict[str, Any]]):
    """Returns what `forms.describe` does."""


class ListProfiles(Command[list[ProfileSummary]]):
    """Returns a list of `ProfileSummary`."""


class OpenProfile(Command[OpenedProfile]):
    """Returns `OpenedProfile`."""

    name: str


class CreateProfile(Command[None]):
    """An empty profile, or a copy."""

    name: str
    copy_of: str = ""


class RenameProfile(Command[None]):
    name: str
    new_name: str


class DeleteProfile(Command[None]):
    """The file stays behind as its own backup."""

    name: str


class UploadProfile(Command[Uploaded]):
    """A profile's file, or another program's settings. Nothing is replaced. Returns `Uploaded`."""

    file_name: str
    content: bytes


class SaveProfile(Command[OpenedProfile]):
    """Returns `OpenedProfile`. `base` is the text that was opened, and `edit` a draft of it or a new text."""

    name: str
    base: str
    edit: Draft | str
    # Save under a name that is not yet taken, whatever has happened to the original.
    as_new: bool = False


class PreviewDraft(Command[CheckedDraft]):
    """Check a draft and run it on the live input, driving nothing. Returns `CheckedDraft`."""

    session: Session
    draft: Draft


class ReadPreview(Command[Preview | None]):
    """Returns `Preview`, or None if it has ended because nobody read it for two seconds."""

    session: Session


def group_of(name: str) -> Group:
    code = title_codes().get(name)
    return "own" if code is None else "everyday" if code.startswith("profiles.title.everyday.") else "special"


def in_menu_order(names: Iterable[str]) -> list[str]:
    ranks = {name: rank for rank, name in enumerate(title_codes())}
    return sorted(names, key=lambda name: ranks.get(name, -1))
