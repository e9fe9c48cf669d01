"""A marker near an avatar that stands at the origin."""

from functools import cached_property
from typing import TYPE_CHECKING

from sensa_tray.inputs.tiles import packet
from sensa_tray.messages import say
from sensa_tray.signals.tracking.contact_direct import MAX_RADIUS_M
from sensa_tray.signals.tracking.four_anchor import ANCHORS, CENTRE, RECEIVER_RADIUS
from sensa_tray.signals.tracking.signal import TrackSpec
from sensa_tray.simulation import geometry
from sensa_tray.simulation.exhibits.exhibit import POINT_RADIUS_M, Dial, Exhibit, Moment, Settings, Sight
from sensa_tray.simulation.geometry import ORIGIN, Parameters
from sensa_tray.simulation.shapes import Shape, capsule, sphere

if TYPE_CHECKING:
    from sensa_tray.simulation.tile_camera import TileCamera

_FROZEN = Dial("frozen", kind="switch")
_MARKER_RADIUS_M = 0.06
_PRODUCER = 65535
_TILE_RATE_HZ = 60
# What a tile's 16-bit numbers can hold.
_TILE_RANGE = Shape("receiver", (-2.0, -1.0, -2.0), (2.0, 3.0, 2.0), 0.0, ("Valid",))


class _Tracked(Exhibit):
    group = "tracker"
    dials: tuple[Dial, ...] = (_FROZEN,)
    place = (-1.1, 1.3, 0.2)
    limits = (-3.2, -3.2, -3.2), (3.2, 3.6, 3.2)
    centre = CENTRE
    extent, floor = 2.5, 0.0
    # The built-in profiles follow Z from 0 to 0.2.
    outward, travel = (0.0, 0.0, -1.0), 0.2
    prefix: str

    def __init__(self) -> None:
        self._last: Moment | None = None

    def sampled(self, moment: Moment) -> Moment:
        """A frozen tracker goes on showing the last thing that it saw."""
        if self._last is None or not moment.settings["frozen"]:
            self._last = moment
        return self._last

    def sight(self, moment: Moment, receivers: list[Shape], parameters: Parameters) -> Sight:
        scale = moment.settings.get("avatar_scale", 1.0)
        trunk = capsule("body", (0.0, 0.67 * scale, 0.0), 0.16 * scale, 1.34 * scale, axis=1)
        head = sphere("body", (0.0, 1.52 * scale, 0.0), 0.14 * scale)
        shapes = [*receivers, trunk, head, sphere("target", moment.position, _MARKER_RADIUS_M)]
        leaves = {name.removeprefix(f"{self.prefix}/"): value for name, value in parameters.items()}
        return Sight(shapes, leaves, self.prefix, moment.position)


class ContactDirect(_Tracked):
    prefix = "Sensa/Contact/Simulated"
    signal = TrackSpec(path=prefix, metric="position")
    profile = "contact-position"
    dials = Dial("avatar_scale", 1.0, 0.5, 2.0, 0.05), _FROZEN
    centre, extent = (0.0, 0.1, 0.0), 2.3

    def hint(self, sight: Sight, settings: Settings, learned_m: float | None) -> str:
        if RECEIVER_RADIUS * settings["avatar_scale"] <= MAX_RADIUS_M:
            return ""
        largest = MAX_RADIUS_M / RECEIVER_RADIUS
        return say("simulation.avatar_too_large", radius=f"{MAX_RADIUS_M:g}", scale=f"{largest:g}")

    def see(self, moment: Moment) -> Sight:
        seen, scale = self.sampled(moment), moment.settings["avatar_scale"]
        sample, _ = geometry.sample_clock(seen.t_s)
        shapes = [
            sphere("receiver", ORIGIN, RECEIVER_RADIUS * scale, "Proximity"),
            sphere("anchor", ORIGIN, POINT_RADIUS_M),
        ]
        reports = geometry.contact_direct(self.prefix, seen.position, seen.velocity, sample, scale)
        return self.sight(moment, shapes, reports)


class FourAnchor(_Tracked):
    prefix = "Sensa/SPS/Simulated"
    signal = TrackSpec(path=prefix, metric="position")
    profile = "four-anchor"
    _held: Parameters | None = None

    def see(self, moment: Moment) -> Sight:
        seen = self.sampled(moment)
        sample, _ = geometry.sample_clock(seen.t_s)
        # The avatar copies its four readings once for each step of the clock.
        if self._held is None or self._held[f"{self.prefix}/Sample"] != sample:
            self._held = geometry.four_anchor(self.prefix, seen.position, sample)
        shapes = [sphere("receiver", anchor, RECEIVER_RADIUS, leaf) for leaf, anchor in ANCHORS.items()]
        shapes += [sphere("anchor", anchor, POINT_RADIUS_M, leaf) for leaf, anchor in ANCHORS.items()]
        return self.sight(moment, shapes, self._held)


class Shader(_Tracked):
    prefix = packet.prefix_of(_PRODUCER)
    signal = TrackSpec(path=prefix, metric="position")
    profile = "shader"
    dials = Dial("covered", 0.0, 0.0, 60.0, 1.0), _FROZEN
    extent = 3.0

    @cached_property
    def _camera(self) -> "TileCamera":
        # The image libraries are slow to load, and no other scene needs them.
        from sensa_tray.simulation.tile_camera import TileCamera

        return TileCamera(_PRODUCER)

    def see(self, moment: Moment) -> Sight:
        report, tile = self._camera.read_back(self._packet(moment), moment.settings["covered"] / 100)
        return self._reported(moment, report)._replace(tile=tile)

    def glance(self, moment: Moment) -> Sight:
        return self._reported(moment, packet.unpack(self._packet(moment)))

    def _packet(self, moment: Moment) -> bytes:
        seen = self.sampled(moment)
        return packet.pack(packet.Measurement(_PRODUCER, round(seen.t_s * _TILE_RATE_HZ), *seen.position))

    def _reported(self, moment: Moment, report: object) -> Sight:
        if isinstance(report, packet.Measurement):
            fields: Parameters = dict(zip(packet.FIELDS, report.values(), strict=True))
        else:
            fields = {"Valid": 0.0}
        return self.sight(moment, [_TILE_RANGE], fields)._replace(whole=True)
