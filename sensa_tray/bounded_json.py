"""JSON from files and peers. Decoding holds up every other thread, so its size is checked first."""

import json
from typing import Any

# Several times what the largest avatar needs.
MAX_LISTS = 100_000
MAX_VALUES = 400_000


class TooManyValuesError(ValueError):
    pass


def loads(text: str, **options: Any) -> Any:
    """As `json.loads`. Brackets and commas within strings count too."""
    if text.count("[") > MAX_LISTS or text.count(",") + text.count("{") > MAX_VALUES:
        raise TooManyValuesError(
            f"it is nested too deeply, or holds over {MAX_LISTS:,} lists or {MAX_VALUES:,} values"
        )
    return json.loads(text, **options)
