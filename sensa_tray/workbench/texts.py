"""The page's text. In catalogue/AREA.toml, `key = ["English", "Chinese"]` gives the text AREA.key."""

import functools
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).with_name("catalogue")


@functools.cache
def catalogue() -> dict[str, list[str]]:
    return {
        key: pair for path in sorted(FOLDER.glob("*.toml")) for key, pair in _flat(area(path.stem), path.stem)
    }


@functools.cache
def area(name: str) -> dict[str, Any]:
    return tomllib.loads((FOLDER / f"{name}.toml").read_text(encoding="utf-8"))


def _flat(table: dict[str, Any], prefix: str) -> Iterator[tuple[str, list[str]]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}.{key}")
        else:
            yield f"{prefix}.{key}", value
