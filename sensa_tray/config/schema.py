"""Turns parsed TOML or JSON into structs, with faults that name the key and the nearest right spelling."""

import functools
import math
from collections.abc import Callable
from typing import Any, TypeVar, cast

from msgspec import inspect

from sensa_tray.errors import FieldError, suggestion
from sensa_tray.messages import say

T = TypeVar("T")

_type_info: Callable[[Any], inspect.Type] = functools.cache(inspect.type_info)

_SHAPES: dict[type[inspect.Type], tuple[tuple[type, ...], str]] = {
    inspect.BoolType: ((bool,), say("config.shape.bool")),
    inspect.IntType: ((int, float), say("config.shape.whole")),
    inspect.FloatType: ((int, float), say("config.shape.number")),
    inspect.StrType: ((str,), say("config.shape.text")),
    inspect.LiteralType: ((str,), say("config.shape.keyword")),
    inspect.ListType: ((list, tuple), say("config.shape.list")),
    inspect.VarTupleType: ((list, tuple), say("config.shape.list")),
    inspect.TupleType: ((list, tuple), say("config.shape.list")),
    inspect.DictType: ((dict,), say("config.shape.table")),
    inspect.StructType: ((dict,), say("config.shape.table")),
    inspect.NoneType: ((type(None),), say("config.shape.nothing")),
}


def convert(raw: object, target: type[T]) -> T:
    """Raises SpecError, whose key reads like `mappings[2].curve`, counted from 1."""
    return cast(T, _convert(raw, _type_info(target), ""))


def folded(word: str) -> str:
    """Keys and keywords are the same whatever their case: EaseIn, ease-in and EASE_IN are ease_in."""
    return "".join(word.split()).replace("_", "").replace("-", "").lower()


def _convert(raw: Any, kind: inspect.Type, key: str) -> Any:
    kind = _bare(kind)
    if isinstance(kind, inspect.AnyType):
        return raw
    options = [_bare(option) for option in kind.types] if isinstance(kind, inspect.UnionType) else [kind]
    fitting = [option for option in options if type(raw) in _SHAPES[type(option)][0]]
    if not fitting:
        wanted = dict.fromkeys(_SHAPES[type(o)][1] for o in options if not isinstance(o, inspect.NoneType))
        either = functools.reduce(
            lambda first, second: say("core.either", first=first, second=second), wanted
        )
        raise FieldError(key, say("config.wrong_shape", wanted=either, value=_shown(raw)))
    match fitting[0]:
        case inspect.StructType():
            return _struct(raw, cast(list[inspect.StructType], fitting), key)
        case inspect.IntType() | inspect.FloatType():
            # Where both fit, the number stays as it was written.
            exact = next((o for o in fitting if isinstance(o, inspect.IntType) == (type(raw) is int)), None)
            return _number(raw, cast(inspect.IntType | inspect.FloatType, exact or fitting[0]), key)
        case inspect.LiteralType(values=values):
            return _keyword(raw, [str(value) for value in values], key)
        case inspect.DictType(value_type=value_type):
            return {name: _convert(item, value_type, _join(key, name)) for name, item in raw.items()}
        case inspect.TupleType(item_types=item_types):
            if len(raw) != len(item_types):
                raise FieldError(key, say("config.wrong_count", wanted=len(item_types), count=len(raw)))
            return tuple(_convert(item, item_types[i], f"{key}[{i + 1}]") for i, item in enumerate(raw))
        case inspect.ListType() | inspect.VarTupleType() as sequence:
            _check_length(raw, sequence, key, say("config.unit.values"))
            items = [_convert(item, sequence.item_type, f"{key}[{i + 1}]") for i, item in enumerate(raw)]
            return items if isinstance(sequence, inspect.ListType) else tuple(items)
        case inspect.StrType() as text:
            _check_length(raw, text, key, say("config.unit.characters"))
    return raw


def _struct(raw: dict[str, Any], options: list[inspect.StructType], key: str) -> Any:
    kind, given = options[0], dict(raw)
    if kind.tag_field:
        by_tag = {str(option.tag): option for option in options}
        spelt = next((name for name in given if folded(name) == kind.tag_field), None)
        tag_key = _join(key, kind.tag_field)
        if spelt is None:
            raise FieldError(tag_key, say("config.missing_choice", names=", ".join(by_tag)))
        kind = by_tag[_keyword(str(given.pop(spelt)), list(by_tag), tag_key)]
    fields = {folded(field.encode_name): field for field in kind.fields}
    values = {}
    for name, item in given.items():
        field = fields.get(folded(name))
        if field is None:
            known = (field.encode_name for field in kind.fields)
            raise FieldError(_join(key, name[:200]), say("config.unknown_key", hint=suggestion(name, known)))
        if field.name in values:
            raise FieldError(_join(key, name), say("config.given_twice"))
        values[field.name] = _convert(item, field.type, _join(key, field.encode_name))
    for field in kind.fields:
        if field.required and field.name not in values:
            raise FieldError(_join(key, field.encode_name), say("config.missing"))
    try:
        return kind.cls(**values)
    except FieldError as error:
        raise FieldError(_join(key, error.key), error.fault) from error


def _keyword(word: str, choices: list[str], key: str) -> str:
    wanted = folded(word)
    for choice in choices:
        if folded(choice) == wanted:
            return choice
    raise FieldError(key, say("config.unknown_word", word=_shown(word), hint=suggestion(word, choices)))


def _number(raw: float, kind: inspect.IntType | inspect.FloatType, key: str) -> float:
    if abs(raw) > 1e300 or math.isnan(raw):
        raise FieldError(key, say("config.not_finite"))
    if isinstance(kind, inspect.IntType) and raw != int(raw):
        raise FieldError(key, say("config.not_whole", value=raw))
    if kind.ge is not None and raw < kind.ge:
        raise FieldError(key, say("config.at_least", limit=f"{kind.ge:g}", value=f"{raw:g}"))
    if kind.gt is not None and raw <= kind.gt:
        raise FieldError(key, say("config.above", limit=f"{kind.gt:g}", value=f"{raw:g}"))
    if kind.le is not None and raw > kind.le:
        raise FieldError(key, say("config.at_most", limit=f"{kind.le:g}", value=f"{raw:g}"))
    if kind.lt is not None and raw >= kind.lt:
        raise FieldError(key, say("config.below", limit=f"{kind.lt:g}", value=f"{raw:g}"))
    return int(raw) if isinstance(kind, inspect.IntType) else float(raw)


def _check_length(raw: Any, kind: inspect.CollectionType | inspect.StrType, key: str, unit: str) -> None:
    if kind.min_length and len(raw) < kind.min_length:
        raise FieldError(
            key, say("config.too_few", limit=kind.min_length, unit=unit) if raw else say("config.empty")
        )
    if kind.max_length is not None and len(raw) > kind.max_length:
        raise FieldError(key, say("config.too_many", count=len(raw), unit=unit, limit=kind.max_length))


def _bare(kind: inspect.Type) -> inspect.Type:
    return _bare(kind.type) if isinstance(kind, inspect.Metadata) else kind


def _join(key: str, name: str) -> str:
    return f"{key}.{name}" if key and name else key or name


def _shown(raw: object) -> str:
    if isinstance(raw, dict | list | tuple):
        return say("config.shape.table") if isinstance(raw, dict) else say("config.shape.any_list")
    return f'"{raw[:60]}"' if isinstance(raw, str) else str(raw).lower()[:60]
