"""The [desktop] table of the settings."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from sensa_tray.config.tables import Table, harmless, on_is_safer


class DesktopSettings(Struct, frozen=True, kw_only=True):
    # Checked where it is registered: a misspelt key must not make the device limits beside it unreadable.
    hotkey: Annotated[
        str, Meta(max_length=60, description='The emergency stop key, such as "Pause", or "none".')
    ] = "Ctrl+Shift+F9"
    sounds: Annotated[bool, Meta(description="Play a short sound on a stop or a lost device.")] = True
    volume: Annotated[float, Meta(ge=0, le=1, description="The loudness of those sounds.")] = 0.5
    notifications: Annotated[bool, Meta(description="Show desktop notifications.")] = True
    welcome: Annotated[bool, Meta(description="Offer to pair a device at the start, if none is.")] = True
    start_paused: Annotated[bool, Meta(description="Start each run paused, until Resume.")] = False
    language: Annotated[
        Literal["auto", "en", "zh", "ja"], Meta(description="The language of the tray and its notifications.")
    ] = "auto"


DESKTOP = Table(
    "desktop",
    DesktopSettings,
    DesktopSettings,
    {
        **dict.fromkeys(("hotkey", "start_paused"), on_is_safer),
        **dict.fromkeys(("sounds", "volume", "notifications", "welcome", "language"), harmless),
    },
)
