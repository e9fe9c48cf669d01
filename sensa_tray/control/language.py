"""Which language the tray, the headset and the remote speak."""

from collections.abc import Iterable

from sensa_tray.messages import LANGUAGES


def chosen_language(setting: str, system_tags: Iterable[str]) -> str:
    """The setting, or else the first of the system's tags, such as "ja_JP.UTF-8", that has a catalogue."""
    codes = (tag.replace("-", "_").split("_")[0].split(".")[0].lower() for tag in (setting, *system_tags))
    return next((code for code in codes if code in LANGUAGES), LANGUAGES[0])
