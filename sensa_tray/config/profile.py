"""The schema of a profile, and reading one."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct, field

from sensa_tray.config import document, files
from sensa_tray.errors import BadInputError, FieldError, at_key
from sensa_tray.messages import say
from sensa_tray.motion.mapping_spec import MappingSpec
from sensa_tray.motion.plan import Plan
from sensa_tray.signals.kinds import AnySignalSpec

PROFILE_FORMAT = 1
MAX_SIGNALS = 1000
MAX_MAPPINGS = 1000


class Profile(Struct, frozen=True, kw_only=True):
    format: Annotated[int, Meta(ge=1)] = PROFILE_FORMAT
    description: Annotated[str, Meta(description="One line, shown in lists.")] = ""
    allow_spatial: Annotated[bool, Meta(description="Let trackers drive output once activated.")] = False
    avatars: Annotated[tuple[str, ...], Meta(description="Avatar ids that select this profile.")] = ()
    signals: dict[str, AnySignalSpec] = field(default_factory=dict)
    mappings: Annotated[tuple[MappingSpec, ...], Meta(max_length=MAX_MAPPINGS)] = ()

    def __post_init__(self) -> None:
        if len(self.signals) > MAX_SIGNALS:
            raise FieldError(
                "signals", say("config.too_many_signals", count=len(self.signals), limit=MAX_SIGNALS)
            )


@dataclass(frozen=True)
class LoadedProfile:
    name: str
    path: Path
    text: str
    profile: Profile
    plan: Plan


def parse_profile(text: str, path: Path) -> LoadedProfile:
    """Raises BadInputError, naming the file, the key and the fault."""
    if not text.strip():
        raise BadInputError(say("config.profile_empty", path=path, format=PROFILE_FORMAT))
    profile = document.parse(text, Profile, PROFILE_FORMAT, str(path))
    try:
        plan = Plan(profile.signals, profile.mappings, profile.allow_spatial)
    except FieldError as error:
        raise at_key(path, error) from error
    return LoadedProfile(path.stem, path, text, profile, plan)


def load_profile(path: Path) -> LoadedProfile:
    return parse_profile(files.read_text(path), path)
