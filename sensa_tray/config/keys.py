"""How a feature declares its part of the settings and of the status, which are composed from these."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar, cast

from msgspec import Struct, defstruct, field

T = TypeVar("T")
Base = TypeVar("Base", bound=Struct)


@dataclass(frozen=True, eq=False)
class Key(Generic[T]):
    name: str
    kind: Any
    default: Callable[[], T]

    def of(self, whole: Struct) -> T:
        """Its value in the settings or a snapshot; the default in a run without its feature."""
        return cast(T, getattr(whole, self.name)) if hasattr(whole, self.name) else self.default()


def compose(base: type[Base], keys: Iterable[Key[Any]]) -> type[Base]:
    """`base` with a field for each key, and with `keys` naming them."""
    keys = tuple(keys)
    names = [*base.__struct_fields__, *(key.name for key in keys)]
    if twice := {name for name in names if names.count(name) > 1}:
        raise TypeError(f"declared twice: {sorted(twice)}")
    fields = [(key.name, key.kind, field(default_factory=key.default)) for key in keys]
    made = defstruct(
        base.__name__,
        fields,
        bases=(base,),
        namespace={"keys": keys},
        kw_only=True,
        frozen=base.__struct_config__.frozen,
    )
    return cast(type[Base], made)
