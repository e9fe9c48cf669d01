"""Messages are a code and its arguments, worded from the one catalogue that the page reads too.

The code AREA.key is `key` in the messages.toml of a folder named AREA. Its value lists the text in each of
LANGUAGES, with `{name}` for an argument and a line break between sentences.
"""

import functools
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

LANGUAGES = ("en", "zh", "ja")
PLACEHOLDER = re.compile(r"\{(\w+)\}")
_ROOT = Path(__file__).parent
_FILE = "messages.toml"


class Message(str):
    """As text it is the English, so that logs, terminals and the API need not know of codes."""

    code: str
    args: Mapping[str, str]

    def __str__(self) -> str:
        # Keeps the code through `str(error)`.
        return self


def say(code: str, /, **args: object) -> str:
    """An argument that is a message, or an error that holds one, is worded in turn. Others stay as is."""
    return _message(code, {name: str(value) for name, value in args.items()}) if args else _constant(code)


def is_known(code: str) -> bool:
    return code in _area(code.partition(".")[0])


def codes_under(prefix: str) -> list[str]:
    """In the order of their file."""
    return [code for code in _area(prefix.partition(".")[0]) if code.startswith(prefix)]


def constant_or(code: str, text: str) -> str:
    """The message of a code that came from outside, if it has one that needs no arguments."""
    texts = _area(code.partition(".")[0]).get(code)
    return _constant(code) if texts and not PLACEHOLDER.search(texts[0]) else text


def code_of(text: str) -> str:
    """Empty for other people's text. The drivers' messages are of their own class, with the same fields."""
    return getattr(text, "code", "")


def lines_of(text: str, language: str = "en") -> list[str]:
    """Its sentences, for the tray or the headset. The first says what has happened, and can stand alone."""
    lines = _render(text, LANGUAGES.index(language)).split("\n")
    return [line for line in lines if line and not line.startswith("In a terminal: ")]


def worded(text: str, language: str) -> str:
    return (" " if language == "en" else "").join(lines_of(text, language))


def with_renamed(text: str, old: str, new: str) -> str:
    """The same message about another name, as when the file was only a copy of the user's."""
    if not isinstance(text, Message):
        return text.replace(old, new) if not code_of(text) else text
    return _message(text.code, {name: with_renamed(value, old, new) for name, value in text.args.items()})


def as_english(message: Any) -> str:
    """An `enc_hook` for msgspec."""
    return str.__str__(message)


def as_data(message: Any) -> dict[str, Any]:
    """An `enc_hook` for msgspec."""
    return {"code": message.code, "args": dict(message.args)}


@functools.cache
def catalogue() -> dict[str, list[str]]:
    """Every message, read now, so that no later one has to wait for a file."""
    folders = (path.parent for pattern in ("*/", "*/*/") for path in _ROOT.glob(pattern + _FILE))
    areas = sorted({"core", "drivers", *(folder.name for folder in folders)})
    return {code: texts for area in areas for code, texts in _area(area).items()}


def read_texts(path: Path, area: str) -> dict[str, list[str]]:
    # Not at the top, where it would slow `sensa stop`.
    import tomllib

    return dict(_flat(tomllib.loads(path.read_text(encoding="utf-8")), area))


def files_of(area: str) -> list[Path]:
    if area == "drivers":
        from importlib.util import find_spec

        spec = find_spec("sensa_drivers")
        assert spec and spec.origin
        return [Path(spec.origin).with_name(_FILE)]
    folders = (
        [_ROOT] if area == "core" else [_ROOT / area, _ROOT / "features" / area, _ROOT / "inputs" / area]
    )
    return [folder / _FILE for folder in folders if area.isidentifier() and (folder / _FILE).is_file()]


@functools.lru_cache(256)
def _area(area: str) -> dict[str, list[str]]:
    return {code: texts for path in files_of(area) for code, texts in read_texts(path, area).items()}


def _flat(table: dict[str, Any], prefix: str) -> Iterator[tuple[str, list[str]]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}.{key}")
        else:
            yield f"{prefix}.{key}", value


@functools.cache
def _constant(code: str) -> Message:
    return _message(code, {})


def _message(code: str, args: Mapping[str, str]) -> Message:
    message = Message(_fill(code, args, 0).replace("\n", " ").strip())
    message.code, message.args = code, args
    return message


def _render(text: Any, column: int) -> str:
    return _fill(text.code, text.args, column) if code_of(text) else " ".join(text.splitlines())


def _fill(code: str, args: Mapping[str, str], column: int) -> str:
    template = _area(code.partition(".")[0])[code][column]
    return PLACEHOLDER.sub(lambda found: _render(args[found[1]], column), template)
