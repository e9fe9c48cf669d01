"""Each peer's avatar file: reading it on a thread of its own, and keeping what the page gives.

A file is read when its setting appears or changes, and when the user asks. So nothing that happens to it
on the disk changes a body that is in use.
"""

import contextlib
import gzip
import hashlib
import io
import re
import threading
import zlib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import BinaryIO, NamedTuple, cast

from sensa_tray.config import files
from sensa_tray.config.settings import SettingsFile
from sensa_tray.errors import BadInputError
from sensa_tray.features.posy.api import AvatarStatus
from sensa_tray.features.posy.settings import POSY
from sensa_tray.inputs.posy import gltf
from sensa_tray.inputs.posy.skeleton import Skeleton
from sensa_tray.inputs.posy.vrm import Avatar, read_avatar
from sensa_tray.messages import say

_COPY = re.compile(r"avatars/[0-9a-f]{16}\.json")


class Loaded(NamedTuple):
    """With neither, the file is being read for the first time."""

    avatar: Avatar | None = None
    problem: str = ""

    @property
    def skeleton(self) -> Skeleton | None:
        return self.avatar.skeleton if self.avatar else None


class Avatars:
    def __init__(
        self, settings: SettingsFile, before_change: Callable[[str], None], after_change: Callable[[], None]
    ) -> None:
        """`before_change` is told of a peer whose body is about to be replaced."""
        # Replaced whole, so any thread may read it. A peer that is not in it has the stand-in body.
        self.loaded: Mapping[str, Loaded] = {}
        self._settings, self._folder = settings, settings.path.parent
        self._before_change, self._after_change = before_change, after_change
        self._paths: dict[str, str] = {}
        # The newest reading of each peer's file. An older one that ends later is ignored.
        self._readings: dict[str, object] = {}
        self._lock = threading.RLock()
        self._one_at_a_time = threading.Lock()

    def follow(self, *, starting: bool = False) -> None:
        with self._lock:
            before, self._paths = self._paths, dict(POSY.of(self._settings.current).avatars)
            if starting:
                self.loaded = dict.fromkeys(self._paths, Loaded())
            for peer in before.keys() - self._paths.keys():
                del self._readings[peer]
                self._replace(peer, None)
            for peer, path in self._paths.items():
                if path != before.get(peer):
                    self.read_again(peer)

    def read_again(self, peer: str) -> None:
        with self._lock:
            if peer in self._paths:
                reading = self._readings[peer] = object()
                work = peer, self._paths[peer], reading
                threading.Thread(target=self._read, args=work, name="posy avatar", daemon=True).start()

    def give(self, peer: str, packed_head: bytes) -> None:
        with self._one_at_a_time:
            try:
                text = gltf.json_part(cast(BinaryIO, gzip.GzipFile(fileobj=io.BytesIO(packed_head))))
            except (OSError, EOFError, zlib.error) as error:
                raise gltf.damaged() from error
            read_avatar(text)
        copy = f"avatars/{hashlib.sha256(text).hexdigest()[:16]}.json"
        with self._settings.exclusive():
            # Bytes that are not UTF-8 can only be in what is not read.
            files.save_text(self._folder / copy, text.decode(errors="ignore"), backup=False)
            self.assign(peer, copy)
        self.follow()
        # The same setting may have named a copy that was lost.
        self.read_again(peer)

    def assign(self, peer: str, path: str | None) -> None:
        with self._settings.exclusive():
            before = POSY.of(self._settings.current).avatars
            after = {name: each for name, each in {**before, peer: path}.items() if each}
            try:
                self._settings.change({("posy", "avatars"): after or None})
            finally:
                for unused in {before.get(peer), path} - {*POSY.of(self._settings.current).avatars.values()}:
                    if unused and _COPY.fullmatch(unused):
                        with contextlib.suppress(OSError):
                            (self._folder / unused).unlink()

    def status(self) -> list[AvatarStatus]:
        found = []
        for peer, (avatar, problem) in sorted(self.loaded.items()):
            found.append(status := AvatarStatus(peer=peer, problem=problem))
            if avatar:
                status.title, status.version = avatar.title, avatar.version
                status.hips_height_m = avatar.skeleton.standing_hips_m
        return found

    def _read(self, peer: str, path: str, reading: object) -> None:
        try:
            text = self._text_at(path)
            with self._one_at_a_time:
                loaded = Loaded(read_avatar(text))
        except BadInputError as error:
            loaded = Loaded(problem=error.fault)
        with self._lock:
            if self._readings.get(peer) is reading:
                self._replace(peer, loaded)

    def _text_at(self, written: str) -> bytes:
        try:
            # Windows adds the quotes in "Copy as path".
            path = self._folder / Path(written.strip().strip('"')).expanduser()
            if not path.is_file():
                raise BadInputError(say("posy.vrm.no_file", path=path))
            if _COPY.fullmatch(written):
                return files.read_text(path, gltf.MAX_JSON_BYTES).encode()
            with path.open("rb") as file:
                return gltf.json_part(file)
        except (OSError, ValueError, RuntimeError) as error:
            cause = getattr(error, "strerror", error)
            raise BadInputError(say("config.unreadable", path=written, cause=cause)) from error

    def _replace(self, peer: str, new: Loaded | None) -> None:
        old = self.loaded.get(peer)
        is_first = old == Loaded() and new is not None
        if not is_first and (old.skeleton if old else "stand-in") != (new.skeleton if new else "stand-in"):
            self._before_change(peer)
        self.loaded = {name: each for name, each in {**self.loaded, peer: new}.items() if each is not None}
        self._after_change()
