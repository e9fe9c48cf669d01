"""One pass over TOML text, which refuses what would cost a parser more than its length suggests."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sensa_tray.errors import BadInputError
from sensa_tray.messages import say

MAX_DEPTH = 16
MAX_TABLES = 50_000
MAX_NUMBER_CHARACTERS = 1000

# No alternative can fail once begun, since closing quotes are optional. So no character is read twice.
_TOKEN = re.compile(
    r'''"""(?:[^"\\]++|\\.|"(?!""))*+"{0,5}'''
    r"""|'''(?:[^']++|'(?!''))*+'{0,5}"""
    r"""|"(?:[^"\\\n]++|\\[^\n])*+"?"""
    r"""|'[^'\n]*+'?"""
    r"|#[^\n]*+|[\w+-]++|\n\s*+|[][{}=,.]",
    re.DOTALL,
)
_SEPARATORS = frozenset("[]{}=,\n")


class Scanned(NamedTuple):
    # With True and FALSE in the lower case that TOML requires.
    text: str
    dotted_keys: int


def scan(text: str, label: str) -> Scanned:
    """`label` names the file in messages."""
    pieces: list[str] = []
    copied = depth = dots = tables = dotted_keys = 0
    before, in_header = "\n", False
    for token in _TOKEN.finditer(text):
        word = token[0]
        mark = word[0]
        if mark == ".":
            dots += 1
        elif mark in _SEPARATORS:
            if mark == "=" or (mark == "]" and in_header):
                tables += dots + in_header
                dotted_keys += bool(dots) and not in_header
            in_header = mark == "[" and (in_header or (before == "\n" and not depth))
            depth = max(depth + (mark in "[{") - (mark in "]}"), 0)
            tables += mark == "{"
            dots = 0
        elif before == "=" and word.lower() in ("true", "false"):
            pieces += text[copied : token.start()], word.lower()
            copied = token.end()
        elif len(word) > MAX_NUMBER_CHARACTERS and mark in "0123456789+-":
            raise BadInputError(
                say(
                    "config.number_too_long",
                    label=label,
                    line=_line(text, token),
                    limit=f"{MAX_NUMBER_CHARACTERS:,}",
                )
            )
        if depth > MAX_DEPTH or dots >= MAX_DEPTH:
            raise BadInputError(
                say("config.nested_too_deeply", label=label, line=_line(text, token), limit=MAX_DEPTH)
            )
        if tables > MAX_TABLES:
            raise BadInputError(say("config.too_many_tables", label=label, limit=f"{MAX_TABLES:,}"))
        before = mark
    return Scanned("".join(pieces) + text[copied:], dotted_keys)


def tokens(text: str) -> Iterator[re.Match[str]]:
    """Strings, comments, words, line ends and punctuation. The first character tells which."""
    return _TOKEN.finditer(text)


def header_spans(text: str) -> Iterator[tuple[int, int]]:
    """Where each `[table]` and `[[table]]` starts and ends in valid TOML."""
    depth, before, start = 0, "\n", None
    for token in _TOKEN.finditer(text):
        mark = token[0][0]
        if mark == "[" and not depth and before == "\n":
            start = token.start()
        depth += (mark == "[") - (mark == "]")
        if start is not None and not depth:
            yield start, token.end()
            start = None
        before = mark


def _line(text: str, token: re.Match[str]) -> int:
    return text.count("\n", 0, token.start()) + 1
