"""Reading the options that are saved with a device."""

from collections.abc import Collection, Mapping
from urllib.parse import SplitResult, urlsplit

from sensa_drivers.errors import SpecError
from sensa_drivers.messages import say

Options = Mapping[str, str]

_SWITCH_WORDS = {"on": True, "true": True, "1": True, "off": False, "false": False, "0": False}


def check_known(options: Options, known: Collection[str]) -> None:
    for name in options:
        if name not in known:
            choices = (
                say("drivers.choose_from", names=", ".join(known)) if known else say("drivers.no_options")
            )
            raise SpecError(say("drivers.no_such_option", name=f"{name!r}", hint=choices))


def switch(options: Options, name: str, *, default: bool) -> bool:
    if name not in options:
        return default
    try:
        return _SWITCH_WORDS[options[name].lower()]
    except KeyError:
        raise SpecError(say("drivers.bad_switch", name=name, value=f"{options[name]!r}")) from None


def split_url(url: str, example: str) -> SplitResult:
    try:
        parts = urlsplit(url)
        usable = parts.hostname and parts.hostname.encode("idna") and parts.port != 0 and not parts.username
    except ValueError:
        usable = False
    if not usable or any(character.isspace() for character in url) or "#" in url:
        raise SpecError(say("drivers.bad_address", url=f"{url!r}", example=example))
    return parts
