"""A tag is a frame and, after a colon, a quantity. A plain number has none, and a length only a frame."""

from sensa_tray.messages import say

# Both have the avatar root's origin and axes. Local units are metres only at avatar scale 1.
LOCAL = "AvatarRootLocal"
METERS = "AvatarRootMeters"

VELOCITY = ":Velocity"
PROXIMITY_RATE = ":ProximityRate"
# A direction, whose length means nothing.
BASIS = ":Basis"
SCALE = ":Scale"
ANGLE = ":Angle"
SHARE = ":NormalizedDepth"

# The source of every shader sample, whoever sent it. It may be combined with the game.
TILES_SOURCE = "tiles"

_FRAME_WORDS = {LOCAL: say("signals.unit.avatar"), METERS: say("signals.unit.metres")}
_QUANTITY_WORDS = {
    "": say("signals.unit.length"),
    VELOCITY: say("signals.unit.velocity"),
    PROXIMITY_RATE: say("signals.unit.proximity_rate"),
    BASIS: say("signals.unit.direction"),
    SCALE: say("signals.unit.scale"),
    ANGLE: say("signals.unit.angle"),
    SHARE: say("signals.unit.share"),
    ":Acceleration": say("signals.unit.acceleration"),
    ":AngularVelocity": say("signals.unit.angular_velocity"),
}


def split(tag: str) -> tuple[str, str]:
    frame, colon, quantity = tag.partition(":")
    return frame, colon + quantity


def described(tag: str) -> str:
    frame, quantity = split(tag)
    words = _QUANTITY_WORDS.get(quantity, say("signals.unit.rate"))
    if frame not in _FRAME_WORDS:
        return say("signals.unit.in_frame", unit=words, frame=frame)
    return (
        words
        if quantity in (BASIS, SCALE)
        else say("signals.unit.measured_in", quantity=words, unit=_FRAME_WORDS[frame])
    )
