"""Describes the structs of profiles and settings, so that a form can offer every key."""

from typing import Any

import msgspec
from msgspec import inspect

from sensa_tray.config.profile import Profile
from sensa_tray.config.settings_schema import Settings
from sensa_tray.motion.channels import LEVEL_CHANNELS, POSITION_CHANNELS
from sensa_tray.signals.computed.operations import OPERATIONS

Shape = dict[str, Any]


def describe(settings: type[Settings]) -> dict[str, Shape]:
    return {
        "profile": shape_of(inspect.type_info(Profile)),
        "settings": shape_of(inspect.type_info(settings)),
        "channels": {"position": POSITION_CHANNELS, "level": LEVEL_CHANNELS},
        # A computed signal has the keys of every operation, and each reads only its own.
        "operations": {name: operation.parameters for name, operation in OPERATIONS.items()},
    }


def shape_of(kind: inspect.Type) -> Shape:
    match kind:
        case inspect.Metadata():
            description = (kind.extra_json_schema or {}).get("description")
            return shape_of(kind.type) | ({"description": description} if description else {})
        case inspect.UnionType():
            options = [shape_of(each) for each in kind.types if not isinstance(each, inspect.NoneType)]
            shape = options[0] if len(options) == 1 else {"type": "either", "options": options}
            return shape | {"optional": kind.includes_none}
        case inspect.BoolType():
            return {"type": "bool"}
        case inspect.IntType() | inspect.FloatType():
            bounds = {
                "min": kind.gt if kind.ge is None else kind.ge,
                "max": kind.lt if kind.le is None else kind.le,
            }
            given = {name: bound for name, bound in bounds.items() if bound is not None}
            return {"type": "number", "whole": isinstance(kind, inspect.IntType), **given}
        case inspect.StrType():
            return {"type": "text"}
        case inspect.LiteralType():
            return {"type": "choice", "values": kind.values}
        case inspect.TupleType():
            return {"type": "tuple", "items": [shape_of(item) for item in kind.item_types]}
        case inspect.ListType() | inspect.VarTupleType():
            return {"type": "list", "item": shape_of(kind.item_type)}
        case inspect.DictType():
            return {"type": "dict", "item": shape_of(kind.value_type)}
        case inspect.StructType():
            return {"type": "table", "tag": kind.tag, "fields": [_field(each) for each in kind.fields]}
    raise TypeError(f"No form can edit {kind}.")


def _field(field: inspect.Field) -> Shape:
    shape = shape_of(field.type) | {"key": field.encode_name, "required": field.required}
    if field.default is not msgspec.NODEFAULT:
        shape["default"] = field.default
    return shape
