"""From a part's leaves to its features: one class for each kind and generation."""

from collections.abc import Mapping
from typing import ClassVar, NamedTuple

from sensa_tray.signals.ogb.lengths import INSIDE_PROXIMITY, PairLength, SeparationLength
from sensa_tray.signals.ogb.names import FeatureName, PartName
from sensa_tray.signals.store import Entry

PARTIES = ("Self", "Others")
# An SPS3 plug's receiver is this many lengths in radius, so the tip enters at a proximity of 0.375.
_PLUG_REACH = 1.6
_PLUG_ENTRY_PROXIMITY = 0.35


class Measure(NamedTuple):
    level: float
    # The leaves that are the reading. Others, such as a Close flag or a length, only accompany it.
    leaves: tuple[str, ...]


class Rules:
    """Where a feature is one leaf as it stands, `LEAVES` is all that a subclass needs."""

    LEAVES: ClassVar[dict[FeatureName, str]] = {}

    def __init__(self, leaves: dict[str, Entry]) -> None:
        self.leaves = leaves

    @property
    def lengths(self) -> Mapping[str, PairLength | SeparationLength]:
        """What is being learned, for each receiver."""
        return {}

    def learn(self, leaf: str, changed: bool) -> None:
        """After each message to the part."""

    def measure(self, feature: FeatureName) -> Measure:
        leaf = self.LEAVES[feature]
        return Measure(self.number(leaf), (leaf,))

    def known(self, leaf: str) -> float | None:
        entry = self.leaves.get(leaf)
        return None if entry is None or isinstance(entry.value, bool) else entry.value

    def number(self, leaf: str) -> float:
        return self.known(leaf) or 0.0

    def while_close(self, leaf: str) -> Measure:
        close = self.leaves.get(leaf + "Close")
        return Measure(self.number(leaf) if close and close.value else 0.0, (leaf,))


def _leaves(depth: str) -> dict[FeatureName, str]:
    return {
        "touch_self": "TouchSelf",
        "touch_others": "TouchOthers",
        "pen_self": f"{depth}Self",
        "pen_others": f"{depth}Others",
        "frot_others": "FrotOthers",
    }


class Zone(Rules):
    LEAVES: ClassVar = {"touch_self": "Self", "touch_others": "Others"}


class TpsSocket(Rules):
    LEAVES: ClassVar = {"pen_others": "Depth_In"}


class TpsPlug(Rules):
    LEAVES: ClassVar = {"pen_others": "RootRoot"}


class ClassicPlug(Rules):
    LEAVES = _leaves("Pen")

    def measure(self, feature: FeatureName) -> Measure:
        if feature.startswith("pen"):
            return super().measure(feature)
        return self.while_close(self.LEAVES[feature])


class ClassicSocket(Rules):
    LEAVES = _leaves("Pen")

    def __init__(self, leaves: dict[str, Entry]) -> None:
        super().__init__(leaves)
        self._lengths = {f"Pen{party}": PairLength() for party in PARTIES}

    @property
    def lengths(self) -> Mapping[str, PairLength]:
        return self._lengths

    def learn(self, leaf: str, changed: bool) -> None:
        stem, _, end = leaf.partition("New")
        # A duplicated datagram would vote twice for the false gap that it opened.
        if changed and stem in self._lengths and end in ("Root", "Tip"):
            self._lengths[stem].learn(self.number(f"{stem}NewRoot"), self.number(f"{stem}NewTip"))

    def measure(self, feature: FeatureName) -> Measure:
        leaf = self.LEAVES[feature]
        if feature.startswith("touch"):
            return self.while_close(leaf)
        if leaf not in self._lengths:
            return super().measure(feature)
        pair = f"{leaf}NewRoot", f"{leaf}NewTip"
        root, tip = self.known(pair[0]), self.known(pair[1])
        if root is not None and tip is not None and (root > 0 or tip > 0):
            length_m = self._lengths[leaf].metres
            return Measure(1 - (1 - root) / length_m if length_m and tip > INSIDE_PROXIMITY else 0.0, pair)
        gated = feature == "pen_others" and "PenOthersClose" in self.leaves
        legacy = self.while_close(leaf) if gated else super().measure(feature)
        return legacy if legacy.level else Measure(0.0, (leaf, *pair))


class Sps3Part(Rules):
    LEAVES = _leaves("Depth")

    def measure(self, feature: FeatureName) -> Measure:
        if not feature.startswith("pen"):
            return super().measure(feature)
        leaf = self.LEAVES[feature]
        return Measure(self.depth(leaf), (leaf, f"{leaf}_PointSeparation"))

    def depth(self, leaf: str) -> float:
        raise NotImplementedError

    def separation_m(self, leaf: str) -> float | None:
        """None while no sender is in range."""
        separation_m = self.known(f"{leaf}_PointSeparation")
        return separation_m if separation_m is not None and separation_m >= 0 < self.number(leaf) else None


class Sps3Plug(Sps3Part):
    def depth(self, leaf: str) -> float:
        proximity = self.number(leaf)
        # Between two messages, a separation left at 0 would read as full depth.
        if proximity < _PLUG_ENTRY_PROXIMITY:
            return 0.0
        length_m = self.number("LengthMult1") * self.number("LengthMult2")
        if length_m <= 0:
            return 1 - _PLUG_REACH * (1 - proximity)
        separation_m = self.separation_m(leaf)
        return 0.0 if separation_m is None else 1 - separation_m / length_m


class Sps3Socket(Sps3Part):
    def __init__(self, leaves: dict[str, Entry]) -> None:
        super().__init__(leaves)
        self._lengths = {f"Depth{party}": SeparationLength() for party in PARTIES}
        self._plug_tags: dict[str, set[str]] = {stem: set() for stem in self._lengths}

    @property
    def lengths(self) -> Mapping[str, SeparationLength]:
        return self._lengths

    def learn(self, leaf: str, changed: bool) -> None:
        stem, is_tag, _ = leaf.partition("_CollisionTag_SPS/Plug/")
        if is_tag and stem in self._plug_tags:
            if leaf in self.leaves and self.leaves[leaf].value > 0:
                self._plug_tags[stem].add(leaf)
            else:
                self._plug_tags[stem].discard(leaf)
        for stem, length in self._lengths.items():
            separation_m = self.separation_m(stem)
            if separation_m is None or self._plug_tags[stem]:
                length.metres = None
            else:
                # Every socket that senses older plugs has a radius of 1 m.
                radius_m = self.number("DepthRadius")
                length.learn(self.number(stem), separation_m, radius_m if radius_m > 0 else 1.0)

    def depth(self, leaf: str) -> float:
        separation_m = self.separation_m(leaf)
        if separation_m is None or self.number(leaf) < INSIDE_PROXIMITY:
            return 0.0
        tagged = self._plug_tags[leaf]
        length_m = self.number(f"{leaf}_SenderLossyScaleZ") if tagged else self._lengths[leaf].metres
        return 1 - separation_m / length_m if length_m and length_m > 0 else 0.0


_RULES: dict[tuple[str, str], type[Rules]] = {
    ("sps3", "socket"): Sps3Socket,
    ("sps3", "plug"): Sps3Plug,
    ("sps3", "zone"): Zone,
    ("classic", "socket"): ClassicSocket,
    ("classic", "plug"): ClassicPlug,
    ("tps", "socket"): TpsSocket,
    ("tps", "plug"): TpsPlug,
}


def rules_for(part: PartName, leaves: dict[str, Entry]) -> Rules:
    return _RULES.get((part.generation, part.kind), Rules)(leaves)
