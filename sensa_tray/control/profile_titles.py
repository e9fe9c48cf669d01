"""What a profile is called wherever a user reads of it."""

import functools

from sensa_tray.messages import codes_under, say


@functools.cache
def title_codes() -> dict[str, str]:
    """The message of each built-in profile's title, by the profile's name, in the order of menus."""
    return {code.rpartition(".")[2].replace("_", "-"): code for code in codes_under("profiles.title.")}


def title_of(name: str) -> str:
    """A customised copy of a built-in profile keeps its title; any other goes by its name."""
    code = title_codes().get(name)
    return say(code) if code else name
