"""Commands that import OscGoesBrrr's settings."""

from msgspec import Struct

from sensa_tray.control.commands import Command


class Imported(Struct, frozen=True):
    profile: str
    path: str
    # Sentences: what was set up besides the profile, and what could not be carried over.
    done: list[str]
    skipped: list[str]


class FindImport(Command[str | None]):
    """Returns the path of OscGoesBrrr's settings, or None."""


class ImportProfile(Command[Imported]):
    """Makes a new profile from OscGoesBrrr's settings, pairs its devices, and returns `Imported`."""

    # Empty: the file that FindImport gives.
    path: str = ""
    name: str = ""
    use: bool = False


class ImportUpload(Command[Imported]):
    """As `ImportProfile`, for a file that the page has read."""

    file_name: str
    content: bytes
    # The backendData.json that lay beside it.
    history: bytes | None = None
