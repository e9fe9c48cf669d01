"""A profile as a form holds it: plain values, each table knowing where it was in the file."""

from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct, field

from sensa_tray.config.profile import MAX_MAPPINGS, MAX_SIGNALS, Profile
from sensa_tray.config.schema import convert
from sensa_tray.errors import BadInputError, FieldError
from sensa_tray.messages import say

Values = dict[str, Any]


class SignalDraft(Struct):
    name: str
    values: Values
    # Its name in the file; None for a new one.
    was: str | None = None


class MappingDraft(Struct):
    values: Values
    # Its position in the file, from 0; None for a new one.
    was: Annotated[int, Meta(ge=0)] | None = None


class Draft(Struct):
    """Keys that have their default are left out."""

    values: Values = field(default_factory=dict)
    signals: Annotated[list[SignalDraft], Meta(max_length=MAX_SIGNALS)] = field(default_factory=list)
    mappings: Annotated[list[MappingDraft], Meta(max_length=MAX_MAPPINGS)] = field(default_factory=list)


def draft_of(profile: Profile) -> Draft:
    return Draft(
        {key: value for key, value in chosen(profile).items() if key not in ("signals", "mappings")},
        [SignalDraft(name, chosen(spec), name) for name, spec in profile.signals.items()],
        [MappingDraft(chosen(spec), index) for index, spec in enumerate(profile.mappings)],
    )


def profile_of(draft: Draft) -> Profile:
    """Raises BadInputError with the key at fault."""
    signals: dict[str, Values] = {}
    for signal in draft.signals:
        if signal.name in signals or not signal.name.strip():
            raise BadInputError(say("config.signal_names_differ"), f"signals.{signal.name}")
        signals[signal.name] = signal.values
    tables = {"signals": signals, "mappings": [mapping.values for mapping in draft.mappings]}
    try:
        return convert(draft.values | tables, Profile)
    except FieldError as error:
        raise BadInputError(error.fault, error.key) from error


def chosen(spec: Struct) -> Values:
    """The kind, and the values that are not defaults."""
    config = spec.__struct_config__
    values: Values = {config.tag_field: config.tag} if config.tag_field else {}
    for each in msgspec.structs.fields(spec):
        if (value := getattr(spec, each.name)) != each.default:
            values[each.encode_name] = msgspec.to_builtins(value)
    return values
