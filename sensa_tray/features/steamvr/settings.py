"""The [steamvr] table of the settings."""

from typing import Annotated

from msgspec import Meta, Struct

from sensa_tray.config.tables import Table, harmless, on_is_safer


class SteamVrSettings(Struct, frozen=True, kw_only=True):
    enabled: Annotated[bool, Meta(description="Connect to SteamVR while it runs.")] = True
    stop_on_hold: Annotated[bool, Meta(description="Stop when both sticks are held in.")] = True
    stop_on_clicks: Annotated[bool, Meta(description="Stop on five quick clicks of one stick.")] = True
    pause_when_off: Annotated[bool, Meta(description="Pause while the headset is taken off.")] = True
    notices: Annotated[bool, Meta(description="Show short notices in the headset.")] = True
    start_with_steamvr: Annotated[bool, Meta(description="Let SteamVR start Sensa Tray.")] = False


STEAMVR = Table(
    "steamvr",
    SteamVrSettings,
    SteamVrSettings,
    {
        **dict.fromkeys(("enabled", "stop_on_hold", "stop_on_clicks", "pause_when_off"), on_is_safer),
        **dict.fromkeys(("notices", "start_with_steamvr"), harmless),
    },
)
