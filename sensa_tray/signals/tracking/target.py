"""Which trackers a profile's path means."""

from dataclasses import dataclass

from sensa_tray.errors import FieldError, suggestion
from sensa_tray.messages import say
from sensa_tray.signals.patterns import Pattern, canonical
from sensa_tray.signals.tracking.contact_direct import ContactDirect
from sensa_tray.signals.tracking.family import DIAGNOSTICS_PREFIX, Family
from sensa_tray.signals.tracking.four_anchor import FourAnchor
from sensa_tray.signals.tracking.shader import Shader

FAMILIES = {f"Sensa/{family.segment}": family for family in (FourAnchor(), ContactDirect(), Shader())}
ANY_ID = "*"


@dataclass(frozen=True)
class Target:
    family: Family
    ids: tuple[str, ...]

    @property
    def prefixes(self) -> list[str]:
        return [f"Sensa/{self.family.segment}/{each}" for each in self.ids]

    def includes(self, prefix: str) -> bool:
        root, _, instance_id = prefix.rpartition("/")
        return (
            FAMILIES.get(root) is self.family
            and (ANY_ID in self.ids or canonical(instance_id) in self.ids)
            and self.family.accepts_id(instance_id)
        )


def target_of(path: str) -> Target:
    """Raises SpecError. Anything after the id, as in Sensa/SPS/Tip/**, makes no difference."""
    found = [_family_and_id(alternative) for alternative in Pattern(path).alternatives]
    family = found[0][0]
    if any(other is not family for other, _ in found):
        raise FieldError("path", say("signals.track.mixed_kinds"))
    return Target(family, tuple(dict.fromkeys(instance_id for _, instance_id in found)))


def _family_and_id(path: str) -> tuple[Family, str]:
    if path.startswith(DIAGNOSTICS_PREFIX):
        raise FieldError("path", say("signals.track.test_pattern"))
    segments = canonical(path).strip("/").split("/")
    root = "/".join(segments[:2])
    if root not in FAMILIES:
        raise FieldError(
            "path",
            say(
                "signals.track.no_such_kind",
                name=root[:60],
                names=", ".join(FAMILIES),
                hint=suggestion(root, FAMILIES),
            ),
        )
    family = FAMILIES[root]
    if len(segments) == 2:
        raise FieldError("path", say("signals.track.no_target", root=root))
    if any(rest not in ("*", "**", *family.fields) for rest in segments[3:]):
        raise FieldError("path", say("signals.track.path_too_long", path="/".join(segments[:3])))
    return family, ANY_ID if segments[2] == "**" else segments[2]
