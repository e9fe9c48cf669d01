"""The parts that a device reacts to and whose touch, and a profile's signals narrowed to that."""

from collections.abc import Iterable, Mapping
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from sensa_tray.signals.ogb.names import FEATURES
from sensa_tray.signals.ogb.signal import OgbSpec, selectors
from sensa_tray.signals.spec import SignalSpec

MAX_PARTS = 256


class Reach(Struct, frozen=True, kw_only=True, omit_defaults=True):
    parts: Annotated[
        str | Annotated[tuple[str, ...], Meta(max_length=MAX_PARTS)],
        Meta(description="socket, plug, zone or *, then / and an id or *."),
    ]
    own: Annotated[bool | None, Meta(description="Your own touch. Left out: as the profile says.")] = None
    others: Annotated[bool, Meta(description="Other people's touch, where the profile reads it.")] = True

    def __post_init__(self) -> None:
        selectors(self.parts, "parts")

    @property
    def listed(self) -> tuple[str, ...]:
        return (self.parts,) if isinstance(self.parts, str) else self.parts

    @property
    def is_nothing(self) -> bool:
        return not self.parts or (self.own is False and not self.others)


_AS_THE_PROFILE = Reach(parts="*")


def shared_parts(one: str | tuple[str, ...], other: str | tuple[str, ...]) -> tuple[str, ...]:
    """What both select, written in one way only."""
    shared = set()
    theirs = [each.split("/", 1) for each in selectors(other, "parts")]
    for ours in selectors(one, "parts"):
        for words in theirs:
            pairs = list(zip(ours.split("/", 1), words, strict=True))
            if all(a == b or "*" in (a, b) for a, b in pairs):
                kind, part_id = (b if a == "*" else a for a, b in pairs)
                shared.add((kind, part_id))
    return tuple(
        f"{kind}/{part_id}"
        for kind, part_id in sorted(shared)
        if shared.isdisjoint({("*", "*"), (kind, "*"), ("*", part_id)} - {(kind, part_id)})
    )


def plain_reach(reach: Reach | None) -> Reach:
    """Equal for two that differ only in how they are written."""
    reach = reach or _AS_THE_PROFILE
    return replace(reach, parts=shared_parts(reach.parts, "*"))


def narrowest_reach(one: Reach | None, other: Reach | None) -> Reach | None:
    """Only what both allow. None allows whatever the profile reads."""
    if one == other:
        return one
    a, b = plain_reach(one), plain_reach(other)
    own = min(a.own, b.own, key=(False, None, True).index)
    both = Reach(parts=shared_parts(a.parts, b.parts), own=own, others=a.others and b.others)
    return one if both == a else other if both == b else both


def contacts_under(name: str, signals: Mapping[str, SignalSpec]) -> dict[str, SignalSpec]:
    """The contact signals that a signal is made of, and the computed ones on the way to them."""
    found: dict[str, SignalSpec] = {}
    seen: dict[str, bool] = {}

    def visit(given: str) -> bool:
        name = given if given in signals else given.rpartition(".")[0]
        if name not in seen:
            spec = signals[name]
            inputs = [visit(each) for each in getattr(spec, "inputs", ()) if isinstance(each, str)]
            seen[name] = isinstance(spec, OgbSpec) or any(inputs)
            if seen[name]:
                found[name] = spec
        return seen[name]

    visit(name)
    return found


def reads_own_touch(specs: Iterable[SignalSpec]) -> bool:
    return any(f.endswith("_self") for spec in specs if isinstance(spec, OgbSpec) for f in spec.features)


def narrowed(specs: Mapping[str, SignalSpec], reach: Reach, *, is_general: bool) -> dict[str, SignalSpec]:
    """`specs` are all that feed one channel.

    A reach adds one thing only: the user's own touch, if they chose it and general mappings say nothing of
    it. Other people are never let in where the profile keeps them out.
    """
    adds_own = bool(reach.own) and is_general and not reads_own_touch(specs.values())

    def narrow(spec: OgbSpec) -> OgbSpec:
        features: set[str] = set(spec.features)
        if adds_own:
            features |= {feature.replace("_others", "_self") for feature in features}
        allowed = {"self": reach.own is not False, "others": reach.others}
        kept = tuple(each for each in FEATURES if each in features and allowed[each.partition("_")[2]])
        return replace(spec, path=shared_parts(spec.path, reach.parts), features=kept)

    return {name: narrow(spec) if isinstance(spec, OgbSpec) else spec for name, spec in specs.items()}
