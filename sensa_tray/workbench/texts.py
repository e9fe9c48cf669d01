"""The catalogue that the page reads: the messages, and its own words in catalogue/AREA.toml."""

import functools
from pathlib import Path

from sensa_tray import messages

FOLDER = Path(__file__).with_name("catalogue")


@functools.cache
def page_texts() -> dict[str, list[str]]:
    files = sorted(FOLDER.glob("*.toml"))
    return {code: texts for path in files for code, texts in messages.read_texts(path, path.stem).items()}


def catalogue() -> dict[str, list[str]]:
    return page_texts() | messages.catalogue()
