"""What the drivers tell the user: English text that also carries its code, for a program that translates."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

_TEXTS = {"drivers": tomllib.loads(Path(__file__).with_name("messages.toml").read_text(encoding="utf-8"))}


class DriverMessage(str):
    code: str
    args: Mapping[str, str]

    def __str__(self) -> str:
        # So that the text of an error still has the code.
        return self


def say(code: str, /, **args: object) -> str:
    texts: Any = _TEXTS
    for key in code.split("."):
        texts = texts[key]
    worded = {name: str(value) for name, value in args.items()}
    message = DriverMessage(texts[0].replace("\n", " ").format_map(worded))
    message.code, message.args = code, worded
    return message
