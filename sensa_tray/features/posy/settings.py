"""The [posy] table of the settings."""

from typing import Annotated, Literal
from urllib.parse import urlsplit

from msgspec import Meta, Struct, field

from sensa_tray.config.tables import Table, empty_is_safer, harmless
from sensa_tray.errors import FieldError
from sensa_tray.messages import say

Tier = Literal["full", "normal", "minimal"]
MAX_AVATARS = 32


class PosySettings(Struct, frozen=True, kw_only=True):
    url: Annotated[
        str,
        Meta(max_length=2000, description="The Posy relay to watch, such as ws://HOST:PORT. Empty is off."),
    ] = ""
    tier: Annotated[
        Tier, Meta(description="How many frames to ask for: usually 30, 15 or 5 a second. Full is best.")
    ] = "full"
    uid: Annotated[
        str, Meta(max_length=255, description="The name to join with. Empty picks a random one each time.")
    ] = ""
    token: Annotated[str, Meta(max_length=8000, description="The relay's access token, if it wants one.")] = (
        ""
    )
    avatars: Annotated[
        dict[str, Annotated[str, Meta(max_length=2000)]],
        Meta(description="Each peer's .vrm file, for exact joint positions."),
    ] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if len(self.avatars) > MAX_AVATARS:
            raise FieldError("avatars", say("posy.too_many_avatars", limit=MAX_AVATARS))
        if self.url:
            relay_label(self.url)


def relay_label(url: str) -> str:
    """The address without what may be secret: its password, path and query. Raises SpecError."""
    try:
        parts = urlsplit(url.strip())
        usable = parts.scheme in ("ws", "wss") and parts.hostname and parts.port != 0 and not parts.fragment
    except ValueError:
        usable = False
    if not usable or not url.isprintable() or " " in url.strip():
        raise FieldError("url", say("posy.bad_url"))
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"


POSY = Table(
    "posy",
    PosySettings,
    PosySettings,
    # Another avatar ends spatial activation, without which no Posy signal drives anything.
    {"url": empty_is_safer, **dict.fromkeys(("tier", "uid", "token", "avatars"), harmless)},
    secrets=("token",),
)
