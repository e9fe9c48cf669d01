"""JSON from files and peers. Decoding holds up every other thread, so its size is checked first."""

import json
from typing import Any

from sensa_tray.messages import say

# Several times what the largest avatar needs.
MAX_LISTS = 100_000
MAX_VALUES = 400_000


class TooManyValuesError(ValueError):
    pass


def loads(text: str, **options: Any) -> Any:
    """As `json.loads`. Brackets and commas within strings count too."""
    if text.count("[") > MAX_LISTS or text.count(",") + text.count("{") > MAX_VALUES:
        raise TooManyValuesError(
            say("core.json_too_large", max_lists=f"{MAX_LISTS:,}", max_values=f"{MAX_VALUES:,}")
        )
    return json.loads(text, **options)
