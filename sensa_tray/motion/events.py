"""What the user and the runtime tell the engine. They are events so that a recording keeps them."""

from sensa_tray.messages import say
from sensa_tray.signals.events import Event


class Halt(Event, tag="halt"):
    """The latch was set. Devices have already stopped; this only lets the engine follow."""


class Release(Event, tag="release"):
    """The latch was cleared."""

    # False in older recordings, which replay as they ran.
    doubts_held: bool = False


class Pause(Event, tag="pause"):
    """Output rests while any reason holds. `reason` is a clause: "you are AFK"."""

    reason: str
    holds: bool = True


class SetActivation(Event, tag="activation"):
    active: bool
    # Completes "Spatial input was deactivated by ...".
    reason: str = say("motion.by.command")


class SetIntensity(Event, tag="intensity"):
    """The master intensity, 0 to 1."""

    intensity: float


class SetSourceTimeout(Event, tag="source_timeout"):
    seconds: float


class Reload(Event, tag="reload"):
    """Start again from the engine's `plan`. Only an edit made in the program keeps activation."""

    keep_activation: bool = False
