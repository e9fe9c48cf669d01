"""The JSON part of a binary glTF file, and where its nodes are. Meshes and textures are never read."""

import struct
from typing import BinaryIO, NamedTuple, TypeVar

import msgspec
import numpy as np
from msgspec import Raw, Struct
from numpy.typing import NDArray

from sensa_tray.errors import BadInputError
from sensa_tray.inputs.posy.quaternions import IDENTITY, Quaternion, Vector, X, Y, Z, rotated
from sensa_tray.messages import say

T = TypeVar("T")

MAX_JSON_BYTES = 8_000_000
MAX_NODES = 10_000
# In one section that is read. Decoding keeps the interpreter's lock, which the engine needs too.
MAX_VALUES = 250_000
HEADER = struct.Struct("<4sIII4s")


class Node(Struct, gc=False):
    name: str = ""
    children: tuple[int, ...] = ()
    mesh: int | None = None
    translation: Vector = (0.0, 0.0, 0.0)
    rotation: Quaternion = IDENTITY
    scale: Vector = (1.0, 1.0, 1.0)
    # Column by column. It replaces the three above.
    matrix: tuple[float, ...] = ()


class Placed(NamedTuple):
    parent: int | None
    position: Vector


def json_part(file: BinaryIO) -> bytes:
    header = file.read(HEADER.size)
    if len(header) < HEADER.size:
        raise BadInputError(say("posy.vrm.not_vrm"))
    magic, version, _, length, kind = HEADER.unpack(header)
    if (magic, version, kind) != (b"glTF", 2, b"JSON"):
        raise BadInputError(say("posy.vrm.not_vrm"))
    if length > MAX_JSON_BYTES:
        raise too_large()
    text = file.read(length)
    if len(text) < length:
        raise damaged()
    # Some exporters pad with zeros where the format asks for spaces.
    return text.rstrip(b"\0")


def too_large() -> BadInputError:
    return BadInputError(say("posy.vrm.too_large", limit=MAX_JSON_BYTES // 1_000_000))


def damaged() -> BadInputError:
    return BadInputError(say("posy.vrm.damaged"))


def decode(text: bytes | Raw, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(text, type=shape)
    except RecursionError as error:
        raise BadInputError(say("posy.vrm.too_deep")) from error
    except (msgspec.DecodeError, UnicodeError) as error:
        raise damaged() from error


def section(text: Raw, shape: type[T]) -> T:
    if bytes(text).count(b",") > MAX_VALUES:
        raise BadInputError(say("posy.vrm.too_many_values", limit=f"{MAX_VALUES:,}"))
    return decode(text, shape)


def place(nodes: list[Node]) -> dict[int, Placed]:
    """Every node in the scene's space, parents first."""
    if len(nodes) > MAX_NODES:
        raise BadInputError(say("posy.vrm.too_many_nodes", limit=f"{MAX_NODES:,}"))
    parents: dict[int, int] = {}
    for index, node in enumerate(nodes):
        for child in node.children:
            if not 0 <= child < len(nodes):
                raise damaged()
            if child in parents:
                raise BadInputError(say("posy.vrm.not_a_tree"))
            parents[child] = index
    placed: dict[int, Placed] = {}
    waiting = [(index, np.identity(4)) for index in range(len(nodes)) if index not in parents]
    # An overflow leaves a position that is not finite, which the caller refuses if it matters.
    with np.errstate(all="ignore"):
        while waiting:
            index, above = waiting.pop()
            world = above @ _local(nodes[index])
            x, y, z = world[:3, 3].tolist()
            placed[index] = Placed(parents.get(index), (x, y, z))
            waiting += [(child, world) for child in reversed(nodes[index].children)]
    # No root leads to a node that is its own ancestor.
    if len(placed) < len(nodes):
        raise BadInputError(say("posy.vrm.not_a_tree"))
    return placed


def _local(node: Node) -> NDArray[np.float64]:
    if node.matrix:
        if len(node.matrix) != 16:
            raise damaged()
        return np.array(node.matrix).reshape(4, 4).T
    local = np.identity(4)
    turn = np.array([rotated(node.rotation, axis) for axis in (X, Y, Z)]).T
    # A rotation that is not of unit length would also scale, by its length squared.
    local[:3, :3] = turn / sum(part * part for part in node.rotation) * node.scale
    local[:3, 3] = node.translation
    return local
