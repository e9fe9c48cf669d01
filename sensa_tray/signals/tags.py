"""A tag is a frame and, after a colon, a quantity. A plain number has none, and a length only a frame."""

# Both have the avatar root's origin and axes. Local units are metres only at avatar scale 1.
LOCAL = "AvatarRootLocal"
METERS = "AvatarRootMeters"

VELOCITY = ":Velocity"
PROXIMITY_RATE = ":ProximityRate"
# A direction, whose length means nothing.
BASIS = ":Basis"
SCALE = ":Scale"
ANGLE = ":Angle"

# The source of every shader sample, whoever sent it. It may be combined with the game.
TILES_SOURCE = "tiles"

_FRAME_WORDS = {LOCAL: "avatar units", METERS: "metres"}
_QUANTITY_WORDS = {
    "": "a length",
    VELOCITY: "a velocity",
    PROXIMITY_RATE: "a proximity rate",
    BASIS: "a direction",
    SCALE: "the avatar's scale",
    ANGLE: "an angle",
    ":Acceleration": "an acceleration",
    ":AngularVelocity": "an angular velocity",
}


def split(tag: str) -> tuple[str, str]:
    frame, colon, quantity = tag.partition(":")
    return frame, colon + quantity


def described(tag: str) -> str:
    frame, quantity = split(tag)
    words = _QUANTITY_WORDS.get(quantity, "a rate of change")
    if frame not in _FRAME_WORDS:
        return f"{words} in the frame {frame}"
    return words if quantity in (BASIS, SCALE) else f"{words} in {_FRAME_WORDS[frame]}"
