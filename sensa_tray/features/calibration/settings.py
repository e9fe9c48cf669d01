"""The [spatial] table of the settings."""

from typing import Annotated

from msgspec import Meta, Struct

from sensa_tray.config.tables import Table, lower_is_safer


class SpatialSettings(Struct, frozen=True, kw_only=True):
    restore_selection: Annotated[
        bool, Meta(description="After a world change, choose the avatar's tracking target again.")
    ] = False
    activate_on_selection: Annotated[
        bool, Meta(description="Activate spatial input when you choose a target in the avatar's menu.")
    ] = False


SPATIAL = Table(
    "spatial",
    SpatialSettings,
    SpatialSettings,
    dict.fromkeys(("restore_selection", "activate_on_selection"), lower_is_safer),
)
