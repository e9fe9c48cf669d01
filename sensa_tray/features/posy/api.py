"""Posy streams: commands, status, and checks."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from sensa_tray.config.keys import Key
from sensa_tray.control.checks import Check, Stage
from sensa_tray.control.commands import Command, Session
from sensa_tray.features.posy.settings import Tier
from sensa_tray.messages import say

Point = tuple[float, float, float]
# "unused": the profile does not name it. "waiting": a short gap. "stalled": a long one, unexplained.
PeerState = Literal["unused", "waiting", "live", "stalled", "silent", "malformed", "too_old", "no_avatar"]
PeerName = Annotated[str, Meta(max_length=400)]
# So many of each kind fit in a frame beside everything else.
PickedExtras = Annotated[tuple[str, ...], Meta(max_length=64)]


class PeerStatus(Struct, kw_only=True):
    name: str
    state: PeerState
    parts: tuple[str, ...] = ()
    rate_hz: float = 0.0
    # From the sender to us, on the session's clock.
    delay_ms: int | None = None
    # Frames that were repeated, late or unreadable.
    dropped: int = 0
    # Names that the profile reads and the peer does not send, each with a sentence of advice.
    missing: dict[str, str] = field(default_factory=dict)


class AvatarStatus(Struct, kw_only=True):
    peer: str
    title: str = ""
    # Empty until the file has been read, and if it cannot be.
    version: str = ""
    hips_height_m: float | None = None
    problem: str = ""


class PosyStatus(Struct, kw_only=True):
    # Empty when Posy is off.
    relay: str = ""
    connected: bool = False
    # Whether its absence matters: the profile reads it, or it was named for this run.
    expected: bool = False
    # Why it is not connected. It completes "The Posy relay ...".
    trouble: str = ""
    # The relay's last error message on this connection.
    error: str = ""
    # Frames do not say whose they are, and there are several peers.
    ambiguous: bool = False
    # The peers that the profile names.
    wanted: list[str] = field(default_factory=list)
    peers: list[PeerStatus] = field(default_factory=list)
    avatars: list[AvatarStatus] = field(default_factory=list)


class PartRow(Struct, kw_only=True):
    part: str
    # By the tracker. Of a real peer, only what it declares is known.
    delivered: bool
    # None with no avatar file.
    showable: bool | None
    transmitted: bool


class Figure(Struct, kw_only=True):
    """A stick figure in metres: +X right, +Y up, +Z forward. It holds only what was declared."""

    # Each bone's part of the declaration, and its two ends.
    lines: list[tuple[str, Point, Point]]
    # The head's centre, and the tip of the nose.
    head: tuple[Point, Point] | None
    hips_height_m: float | None
    height_estimated: bool
    values: dict[str, float]
    # Its standing height, as a share of the stand-in body's.
    size: float


class PreviewPosy(Command["Preview"]):
    """Returns a `Preview` of a made-up body behind a lossy channel. It drives nothing."""

    pose: Literal["wave", "walk", "squat", "sit", "kneel", "t_pose"] = "wave"
    parts: Annotated[tuple[str, ...], Meta(max_length=16)] = (
        "bones",
        "legs",
        "toes",
        "fingers",
        "expressions",
    )
    tier: Tier = "full"
    loss: Annotated[float, Meta(ge=0, le=1)] = 0.0
    jitter_ms: Annotated[float, Meta(ge=0, le=1000)] = 0.0
    # The peer whose avatar the body takes, and which of its extras are sent.
    avatar: PeerName = ""
    extra_bones: PickedExtras = ()
    extra_values: PickedExtras = ()
    # Each page has a body and a channel of its own.
    session: Session = "page"


class Preview(Struct, kw_only=True):
    sent: Figure
    arrived: Figure | None
    # "guessing": no frame has come for this moment, so the last movement is carried on.
    state: Literal["live", "guessing", "stale"]
    # Those that count: a part can need another.
    parts: tuple[str, ...]
    frame_bytes: int
    rate_hz: float
    buffer_ms: int
    # The largest distance between a joint that was sent and the same joint now shown.
    error_m: float | None
    part_rows: list[PartRow]


class InspectPosyPeer(Command["PeerDetail"]):
    """Returns a `PeerDetail`."""

    peer: str


class PeerDetail(Struct, kw_only=True):
    # What can follow "PEER/" in a signal's path.
    joints: list[str]
    extra_bones: list[str]
    values: list[str]
    # None unless the profile names the peer and its frames are arriving.
    figure: Figure | None
    part_rows: list[PartRow]


class GivePosyAvatar(Command[None]):
    """Keeps a copy of a .vrm file's JSON part, and names it in the settings."""

    peer: PeerName
    # The file up to the end of that part, packed with gzip.
    head: bytes


class RemovePosyAvatar(Command[None]):
    peer: PeerName


class RereadPosyAvatar(Command[None]):
    peer: PeerName


class ListPosyExtras(Command["AvatarExtras"]):
    """Returns the `AvatarExtras` of a peer's avatar file; none if there is no such file."""

    peer: PeerName


class AvatarExtras(Struct, kw_only=True):
    bones: list[str]
    values: list[str]


POSY_STATUS = Key("posy", PosyStatus, PosyStatus)


def checks(posy: PosyStatus) -> list[Check]:
    unusable = [
        say("posy.avatar_unusable", name=avatar.peer, problem=avatar.problem)
        for avatar in posy.avatars
        if avatar.problem and avatar.peer in posy.wanted
    ]
    return [Check(Stage.INPUT, "other", "broken", text) for text in (*unusable, *_problems(posy))]


def _problems(posy: PosyStatus) -> list[str]:
    if not posy.relay:
        unset = say("posy.no_relay")
        return [unset] if posy.wanted else []
    if not posy.connected:
        down = say("posy.relay_down", relay=posy.relay, trouble=posy.trouble)
        return [down] if posy.trouble and posy.expected else []
    if posy.ambiguous and posy.expected:
        return [say("posy.ambiguous", relay=posy.relay)]
    peers = {peer.name: peer for peer in posy.peers}
    found = []
    for name in posy.wanted:
        peer = peers.get(name)
        if peer is None:
            found.append(say("posy.peer_absent", name=name, hint=_who_is_there(posy)))
        elif peer.state in ("stalled", "malformed", "too_old"):
            found.append(say(f"posy.peer.{peer.state}", name=name))
        else:
            found += [
                say("posy.not_sent", name=name, what=what, fix=fix) for what, fix in peer.missing.items()
            ]
    if found and posy.error:
        found.append(say("posy.relay_error", error=posy.error))
    return found


def _who_is_there(posy: PosyStatus) -> str:
    others = [peer.name[:40] for peer in posy.peers if peer.state == "unused"]
    if not others:
        return say("posy.start_sender")
    return say("posy.start_or_name", names=", ".join(others[:5]))
