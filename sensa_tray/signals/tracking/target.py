"""Which trackers a profile's path means."""

from collections.abc import Mapping
from dataclasses import dataclass

from sensa_tray.errors import FieldError, suggestion
from sensa_tray.messages import say
from sensa_tray.signals.patterns import Pattern, canonical
from sensa_tray.signals.tracking.contact_direct import ContactDirect
from sensa_tray.signals.tracking.family import DIAGNOSTICS_PREFIX, Family
from sensa_tray.signals.tracking.four_anchor import FourAnchor
from sensa_tray.signals.tracking.paired_pose import PairedPose
from sensa_tray.signals.tracking.point import Handle, Point
from sensa_tray.signals.tracking.shader import Shader

FAMILIES = {
    f"Sensa/{family.segment}": family
    for family in (FourAnchor(), ContactDirect(), Shader(), Point(), Handle(), PairedPose())
}
ANY_ID = "*"


@dataclass(frozen=True)
class Target:
    family: Family
    # ID/PARTY where the family has parties.
    ids: tuple[str, ...]

    @property
    def prefixes(self) -> list[str]:
        return [f"{self.family.root}/{each}" for each in self.ids]

    @property
    def tags(self) -> Mapping[str, str]:
        # A colon would end the frame's name.
        frame = "; ".join(self.prefixes).replace(":", "_") if self.family.parties else ""
        return {metric: frame + tag for metric, tag in self.family.tags.items()}

    def includes(self, prefix: str) -> bool:
        if not prefix.startswith(f"{self.family.root}/"):
            return False
        instance_id, slash, party = prefix[len(self.family.root) + 1 :].partition("/")
        found = any(f"{each}{slash}{party}" in self.ids for each in (ANY_ID, canonical(instance_id)))
        return found and self.family.accepts_id(instance_id)


def target_of(path: str) -> Target:
    """Raises SpecError. Anything after the id, as in Sensa/SPS/Tip/**, makes no difference."""
    found = [_family_and_ids(alternative) for alternative in Pattern(path).alternatives]
    family = found[0][0]
    if any(other is not family for other, _ in found):
        raise FieldError("path", say("signals.track.mixed_kinds"))
    return Target(family, tuple(dict.fromkeys(each for _, ids in found for each in ids)))


def _family_and_ids(path: str) -> tuple[Family, list[str]]:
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
    if family.parties:
        return family, _ids_with_party(family, segments[2:])
    if len(segments) == 2:
        raise FieldError("path", say("signals.track.no_target", root=root))
    if any(rest not in ("*", "**", *family.fields) for rest in segments[3:]):
        raise FieldError("path", say("signals.track.path_too_long", path="/".join(segments[:3])))
    return family, [ANY_ID if segments[2] == "**" else segments[2]]


def _ids_with_party(family: Family, segments: list[str]) -> list[str]:
    version, instance_id, party = [*segments, "", "", ""][:3]
    if instance_id == "**":
        instance_id, party = ANY_ID, party or "*"
    # A party that is left out is no guess where there is only one.
    is_any = party in ("*", "**") or (not party and len(family.parties) == 1)
    parties = [each for each in family.parties if is_any or each.casefold() == party.casefold()]
    if version != family.version or not instance_id or not parties:
        forms = ", ".join(f"{family.root}/ID/{each}" for each in family.parties)
        raise FieldError("path", say("signals.track.wrong_form", forms=forms))
    rest = "/".join(segments[3:])
    if rest and rest not in family.fields and not rest.endswith("*"):
        path = f"{family.root}/{instance_id}/{party}"
        raise FieldError("path", say("signals.track.path_too_long", path=path))
    return [f"{instance_id}/{each}" for each in parties]
