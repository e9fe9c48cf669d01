"""The top of settings.toml. Its tables are declared by their owners, and added by `keys.compose`."""

from typing import Annotated, Any, ClassVar

from msgspec import Meta, Struct

from sensa_tray.config.tables import Rule, Table, harmless, lower_is_safer

SETTINGS_FORMAT = 1
CORE_RULES: dict[str, Rule] = {"format": harmless, "source_timeout_s": lower_is_safer}


class Settings(Struct, frozen=True, kw_only=True):
    keys: ClassVar[tuple[Table[Any], ...]] = ()

    format: Annotated[int, Meta(ge=1)] = SETTINGS_FORMAT
    profile: Annotated[str, Meta(description="The profile in use.")] = "default"
    source_timeout_s: Annotated[
        float, Meta(ge=0.1, le=600, description="Stop when the game has been silent for this long.")
    ] = 2.0
