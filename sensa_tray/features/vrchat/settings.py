"""The [vrchat] and [avatar_menu] tables of the settings."""

from collections.abc import Mapping
from ipaddress import IPv4Address
from typing import Annotated, Literal

from msgspec import Meta, Struct

from sensa_tray.config.tables import Table, empty_is_safer, harmless, lower_is_safer, on_is_safer
from sensa_tray.errors import FieldError
from sensa_tray.messages import say
from sensa_tray.signals.patterns import bare, canonical, real_name

Port = Annotated[int, Meta(ge=1, le=65535)]
Name = Annotated[str, Meta(max_length=200)]
Gesture = Literal["off", "fist", "open", "point", "peace", "rock", "gun", "thumbs_up"]
_USUAL_NAMES = {
    key: f"Sensa/{key.capitalize()}"
    for key in ("resume", "activate", "intensity", "profile", "stopped", "level", "battery")
}


def forward_address(target: str | int) -> tuple[str, int]:
    """Raises ValueError. Host names are not looked up, since that can block."""
    host, _, port = str(target).strip().rpartition(":")
    address = IPv4Address("127.0.0.1" if host.lower() in ("", "localhost") else host)
    if not 1 <= int(port) <= 65535 or address.is_unspecified or address.is_multicast:
        raise ValueError(target)
    return str(address), int(port)


class GameSettings(Struct, frozen=True, kw_only=True):
    discovery: Annotated[bool, Meta(description="Find VRChat, and be found, through OSCQuery.")] = True
    osc_port: Annotated[Port | None, Meta(description="Listen on this UDP port and no other.")] = None
    game_port: Annotated[Port | None, Meta(description="Write to this port, whatever VRChat reports.")] = None
    allowed_addresses: Annotated[
        tuple[str, ...],
        Meta(max_length=16, description="Other machines that may send OSC, such as a standalone headset."),
    ] = ()
    forward: Annotated[
        tuple[str | int, ...],
        Meta(max_length=16, description="Pass VRChat's messages on to each PORT or ADDRESS:PORT."),
    ] = ()
    data_folder: Annotated[str, Meta(description="VRChat's data folder, if it is not found.")] = ""
    stop_on_mute: Annotated[bool, Meta(description="Stop on muting and unmuting three times.")] = True
    stop_gesture: Annotated[Gesture, Meta(description="Stop when both hands hold this gesture.")] = "off"
    stop_gesture_s: Annotated[float, Meta(ge=0.25, le=10, description="How long to hold the gesture.")] = 2.0
    pause_when_afk: Annotated[bool, Meta(description="Pause output while you are AFK.")] = True
    pause_after_world_load: Annotated[
        bool, Meta(description="Pause after each world or avatar load, until Resume.")
    ] = False

    def __post_init__(self) -> None:
        for address in self.allowed_addresses:
            try:
                IPv4Address(address)
            except ValueError:
                fault = say("vrchat.bad_address", address=address[:60])
                raise FieldError("allowed_addresses", fault) from None
        for target in self.forward:
            try:
                forward_address(target)
            except ValueError:
                fault = say("vrchat.bad_forward", target=str(target)[:60])
                raise FieldError("forward", fault) from None


class AvatarMenuSettings(Struct, frozen=True, kw_only=True):
    """Each is the name of an avatar parameter. All but `stop` are off while empty, unless `enabled`."""

    enabled: Annotated[bool, Meta(description="Use the usual Sensa/... name for each that is empty.")] = False
    stop: Annotated[Name, Meta(description="A Bool that is an emergency stop.")] = "Sensa/Stop"
    resume: Annotated[Name, Meta(description="A Bool that resumes, such as Sensa/Resume.")] = ""
    activate: Annotated[Name, Meta(description="A Bool that activates spatial input.")] = ""
    intensity: Annotated[Name, Meta(description="A Float that is the master intensity.")] = ""
    profile: Annotated[Name, Meta(description="An Int that chooses from profiles, counting from 1.")] = ""
    profiles: Annotated[tuple[str, ...], Meta(max_length=255, description="What that Int chooses from.")] = ()
    stopped: Annotated[Name, Meta(description="A Bool that is written: output is stopped.")] = ""
    level: Annotated[Name, Meta(description="A Float that is written: the highest level.")] = ""
    battery: Annotated[Name, Meta(description="A Float that is written: the lowest battery.")] = ""

    def __post_init__(self) -> None:
        if "stop" not in self.parameters():
            raise FieldError("stop", say("vrchat.stop_needed"))
        uses: dict[str, str] = {}
        for key, name in self.parameters().items():
            if (first := uses.setdefault(canonical(name), key)) != key:
                raise FieldError(key, say("vrchat.same_parameter", key=first))
        if self.profile and not self.profiles:
            raise FieldError("profiles", say("vrchat.profiles_needed"))

    def parameters(self) -> dict[str, str]:
        """For each key that is in use, its parameter's bare name."""
        named = {key: real_name(bare(getattr(self, key).strip())) for key in ("stop", *_USUAL_NAMES)}
        named = {key: name for key, name in named.items() if name}
        return self.left_off(named) | named if self.enabled else named

    def left_off(self, named: Mapping[str, str]) -> dict[str, str]:
        """The usual names that could be added to those."""
        return {
            key: name
            for key, name in _USUAL_NAMES.items()
            if key not in named and name not in named.values() and (key != "profile" or self.profiles)
        }


GAME = Table(
    "vrchat",
    GameSettings,
    GameSettings,
    {
        **dict.fromkeys(("discovery", "osc_port", "game_port", "forward", "data_folder"), harmless),
        **dict.fromkeys(
            ("stop_on_mute", "stop_gesture", "pause_when_afk", "pause_after_world_load"), on_is_safer
        ),
        "stop_gesture_s": lower_is_safer,
        "allowed_addresses": lambda before, after: tuple(address for address in after if address in before),
    },
)
AVATAR_MENU = Table(
    "avatar_menu",
    AvatarMenuSettings,
    AvatarMenuSettings,
    {
        **dict.fromkeys(("stop", "stopped", "level", "battery"), harmless),
        **dict.fromkeys(("resume", "activate", "profile"), empty_is_safer),
        # On, the menu can resume. Off, its slider no longer holds the intensity down.
        "enabled": lambda before, after: before,
        "intensity": lambda before, after: before or after,
    },
)
