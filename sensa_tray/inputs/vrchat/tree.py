"""Reads the game's OSCQuery replies. No reply makes it raise."""

import contextlib
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from sensa_tray import bounded_json
from sensa_tray.inputs.vrchat.osc import TILE_PREFIXES, text_of
from sensa_tray.signals.events import PARAMETER_PREFIX, Value
from sensa_tray.signals.patterns import canonical, real_name
from sensa_tray.signals.store import MAX_MAGNITUDE, MAX_NAME_LENGTH

GAME_NAME_PREFIX = "VRChat-Client-"
MAX_PARAMETERS = 8192
_MAX_ID_LENGTH = 256
# Smallest last: each is asked for only while those that hold it were cut short.
_SUBTREES = ("/", "/avatar/parameters", "/avatar/parameters/OGB")

TypeName = Literal["float", "int", "bool"]
_TYPES: dict[str, TypeName] = {"f": "float", "i": "int", "T": "bool", "F": "bool"}


class HostInfo(NamedTuple):
    name: str
    osc_port: int | None

    @property
    def is_game(self) -> bool:
        return self.name.startswith(GAME_NAME_PREFIX)


@dataclass
class Tree:
    types: dict[str, TypeName] = field(default_factory=dict)
    values: dict[str, Value] = field(default_factory=dict)
    avatar_id: str = ""
    # False if names may be missing from it.
    whole: bool = False
    # The reply that lists the parameters ended early.
    is_cut: bool = False

    def read(self, body: bytes) -> bool:
        """Take each node as it closes, which keeps all before a cut. Returns whether there was no cut."""
        try:
            return bounded_json.loads(_text(body), object_hook=self._take, strict=False) is _NODE
        except (ValueError, RecursionError):
            return False

    def leave_out(self, canonical_names: Collection[str]) -> None:
        """Their types stay known, but their values are dropped."""
        if canonical_names:
            self.values = {
                n: value for n, value in self.values.items() if canonical(n) not in canonical_names
            }

    def _take(self, node: dict[str, Any]) -> object:
        path, values = node.get("FULL_PATH"), node.get("VALUE")
        value = values[0] if isinstance(values, list) and values else None
        if path == "/avatar/change" and isinstance(value, str):
            self.avatar_id = plain(value[:_MAX_ID_LENGTH])
        elif isinstance(path, str) and path.startswith(PARAMETER_PREFIX):
            self._take_parameter(plain(path.removeprefix(PARAMETER_PREFIX)), str(node.get("TYPE")), value)
        return _NODE

    def _take_parameter(self, name: str, tag: str, value: object) -> None:
        if tag not in _TYPES or len(name) > MAX_NAME_LENGTH or name.startswith(TILE_PREFIXES):
            return
        if name not in self.types and len(self.types) >= MAX_PARAMETERS:
            return
        self.types[name] = _TYPES[tag]
        if isinstance(value, int | float) and abs(value) <= MAX_MAGNITUDE:
            self.values[name] = as_type(value, _TYPES[tag])


_NODE = object()


def read_tree(get: Callable[[str], bytes | None]) -> Tree | None:
    """`get` gives the body at a path, or None."""
    tree = Tree()
    for path in _SUBTREES:
        body = get(path)
        if body is not None and tree.read(body):
            tree.whole = path != _SUBTREES[-1] and 0 < len(tree.types) < MAX_PARAMETERS
            tree.is_cut &= not tree.whole
            break
        tree.is_cut |= body is not None
    if path != "/" and not tree.avatar_id:
        tree.read(get("/avatar/change") or b"")
    return tree if tree.types or tree.avatar_id else None


def read_host_info(body: bytes) -> HostInfo:
    with contextlib.suppress(ValueError, RecursionError):
        reply = bounded_json.loads(_text(body))
        if isinstance(reply, dict) and isinstance(name := reply.get("NAME"), str):
            port = reply.get("OSC_PORT")
            return HostInfo(name[:_MAX_ID_LENGTH], port if type(port) is int and 0 < port < 65536 else None)
    return HostInfo("", None)


def as_type(value: float, type_name: TypeName) -> Value:
    return bool(value) if type_name == "bool" else round(value) if type_name == "int" else float(value)


def plain(text: str) -> str:
    """Spelt as the same name would be from UDP. JSON can hold half a character, which UTF-8 cannot."""
    if text.isascii():
        return real_name(text)
    try:
        return real_name(text_of(text.encode("utf-8", "surrogateescape")))
    except UnicodeEncodeError:
        return real_name(text_of(text.encode("utf-8", "surrogatepass")))


def _text(body: bytes) -> str:
    return body.decode("utf-8-sig", "surrogateescape")
