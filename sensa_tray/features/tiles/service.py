"""Reads the screen tiles that are registered and that the profile uses."""

import re
import threading
import time
from collections.abc import Mapping

from sensa_tray.control.snapshot import Snapshot
from sensa_tray.errors import SensaError
from sensa_tray.features.tiles.api import (
    TILES_STATUS,
    FindTiles,
    ForgetTile,
    FoundTiles,
    RegisterTile,
    TilesStatus,
    TileStatus,
    checks,
)
from sensa_tray.features.tiles.tile_registry import TileRegistry
from sensa_tray.inputs.tiles.feed import TileFeed
from sensa_tray.inputs.tiles.packet import MAX_PRODUCER, names_of, prefix_of
from sensa_tray.inputs.tiles.regions import Rect
from sensa_tray.messages import say
from sensa_tray.motion.plan import Plan
from sensa_tray.runtime.service import Context, Handlers, Report, Service
from sensa_tray.signals.patterns import Pattern, bare
from sensa_tray.signals.tags import TILES_SOURCE

_NAMES_ONE_PRODUCER = re.compile(r"Sensa/Shader/([1-9][0-9]{0,4})(/|$)")


def used_regions(plan: Plan, regions: Mapping[int, Rect]) -> dict[int, Rect]:
    patterns = [Pattern(text) for texts in plan.named.values() for text in texts] if regions else []
    return {
        producer: region
        for producer, region in regions.items()
        if any(each.matches(name) for name in (prefix_of(producer), *names_of(producer)) for each in patterns)
    }


def named_producers(plan: Plan) -> list[int]:
    matches = (_NAMES_ONE_PRODUCER.match(bare(text)) for texts in plan.named.values() for text in texts)
    return sorted({int(match[1]) for match in matches if match and int(match[1]) <= MAX_PRODUCER})


def takes_any_producer(plan: Plan) -> bool:
    return any(bare(text).startswith("Sensa/Shader/*") for texts in plan.named.values() for text in texts)


class TileService(Service):
    status_keys = (TILES_STATUS,)

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._registry = TileRegistry(
            context.home, context.options.registrations, use_saved=not context.options.demo
        )
        self._feed = TileFeed(context.engine.post, self._registry.follow_move)
        self._followed: tuple[Plan, Mapping[int, Rect]] | None = None
        self._used: Mapping[int, Rect] = {}
        self._named: list[int] = []
        self._takes_any = False
        self._closed = False
        self._follow_lock, self._search_lock = threading.Lock(), threading.Lock()
        self._last_search = ""

    def handlers(self) -> Handlers:
        return {FindTiles: self._find, RegisterTile: self._register, ForgetTile: self._forget}

    def start(self) -> None:
        self._follow()

    def tick(self, now_s: float) -> None:
        self._registry.refresh()
        self._follow()

    def profile_changed(self) -> None:
        self._follow()

    def resumed(self) -> None:
        # If an error ended the reader, this starts it again.
        self._followed = None
        self._follow()

    def report(self, core: Snapshot) -> Report:
        status, registry, tracks = TilesStatus(), self._registry, self._feed.tracks
        now_s = time.perf_counter()
        for producer, region in registry.regions.items():
            tile = TileStatus(producer=producer, region=region, saved=registry.is_saved(producer))
            tile.named = producer in self._named
            if track := tracks.get(producer):
                tile.region, tile.state = track.region, track.state_at(now_s)
                tile.off_screen = track.off_screen and tile.state == "unreadable"
                tile.rate_hz, tile.repaired = track.pace(now_s)
            elif producer in self._used:
                tile.state = "starting"
            status.tiles.append(tile)
        status.unregistered = [
            producer
            for producer in self._named
            if producer not in registry.regions and not self._bridged(producer, now_s)
        ]
        source = self.context.view.sources().get(TILES_SOURCE)
        status.none_registered = self._takes_any and not status.tiles and not (source and source.alive)
        status.searching, status.last_search = self._search_lock.locked(), self._last_search
        status.capture_error, status.file_errors = self._feed.capture_error, list(registry.errors)
        status.folder = str(registry.folder)
        return Report({TILES_STATUS: status}, checks(status, core.hearing))

    def close(self) -> None:
        with self._follow_lock:
            self._closed = True
        self._feed.close()

    def _follow(self) -> None:
        with self._follow_lock:
            plan, regions = self.context.profile.current.plan, self._registry.regions
            if not self._closed and (plan, regions) != self._followed:
                self._followed = plan, regions
                self._used, self._named = used_regions(plan, regions), named_producers(plan)
                self._takes_any = takes_any_producer(plan)
                self._feed.follow(self._used)

    def _bridged(self, producer: int, now_s: float) -> bool:
        """Whether another program sends it over OSC."""
        view = self.context.view
        source = view.sources().get(TILES_SOURCE)
        valid = source.entries.get(names_of(producer)[-1]) if source else None
        return valid is not None and now_s - valid.received_s < view.source_timeout_s

    def _find(self, command: FindTiles) -> FoundTiles:
        if not self._search_lock.acquire(blocking=False):
            raise SensaError(say("tiles.already_searching"))
        try:
            found = self._registry.find()
            self._last_search = found.summary
        except SensaError as error:
            self._last_search = str(error)
            raise
        finally:
            self._search_lock.release()
        self._follow()
        return found

    def _register(self, command: RegisterTile) -> None:
        self._registry.register(command.producer, Rect(*command.region))
        self._last_search = ""
        self._follow()

    def _forget(self, command: ForgetTile) -> None:
        self._registry.forget(command.producer)
        self._last_search = ""
        self._follow()
