"""What the kinds of tracker have in common."""

from collections.abc import Mapping, Set

from sensa_tray.messages import say

Fields = Mapping[str, float]
Metrics = dict[str, float]

SAMPLE_STEPS = 32
# Test patterns for the screen reader. They are no measurement, so no signal may read them.
DIAGNOSTICS_PREFIX = "Sensa/Diagnostics/"


class InvalidSampleError(Exception):
    """Its text is a clause that says what is wrong. It holds no value, as it can reach the log."""


class Family:
    # The path segment after "Sensa/", and what the family is called in messages.
    segment: str
    title: str
    # Where a family has them, its names are Sensa/SEGMENT/VERSION/ID/PARTY/FIELD.
    version = ""
    parties: tuple[str, ...] = ()
    # In the order in which they are sent, where that matters.
    fields: tuple[str, ...]
    # Other fields, which make an instance invalid by existing.
    forbidden: tuple[str, ...] = ()
    # The field whose change dates a sample. With none, the newest change of any field does.
    clock = "Sample"
    # With no clock: the fields that count even when stale, because the game does not repeat them.
    lasting: tuple[str, ...] = ()
    longest_life_s: float
    # The lifetime of a sample whose clock is sent again unchanged.
    frozen_life_s = float("inf")
    # Each metric and its tag. With parties, each target has a frame of its own, which the tag leaves out.
    tags: Mapping[str, str]
    # The angles that go all the way round.
    circular: tuple[str, ...] = ()

    @property
    def root(self) -> str:
        return f"Sensa/{self.segment}/{self.version}".rstrip("/")

    def split(self, name: str) -> tuple[str, str]:
        """The instance's prefix, and the field."""
        prefix, _, field = name.rpartition("/")
        return prefix, field

    def accepts_id(self, instance_id: str) -> bool:
        return True

    def fault(self, field: str, value: float) -> str:
        """What is wrong with this value whatever the other fields hold, or nothing."""
        raise NotImplementedError

    def is_whole(self, come: Set[str]) -> bool:
        """Whether nothing more of this sample can follow."""
        return len(come) == len(self.fields)

    def can_be_whole(self, come: Set[str]) -> bool:
        """Whether these fields can be all that changed in one sample."""
        return not self.clock or self.clock in come

    def decode(self, values: Fields, orders: Mapping[str, int]) -> Metrics:
        """Raises InvalidSampleError. No value has a `fault`; `orders` has each write's number."""
        raise NotImplementedError


def sample_fault(value: float) -> str:
    if not value:
        return say("signals.track.switched_off")
    if not 0 < value <= 1 or value * SAMPLE_STEPS % 1:
        return say("signals.track.bad_sample", steps=SAMPLE_STEPS)
    return ""


def require(values: Fields, fields: tuple[str, ...]) -> None:
    if missing := [field for field in fields if field not in values]:
        raise InvalidSampleError(say("signals.track.field_unheard", names=", ".join(missing)))
