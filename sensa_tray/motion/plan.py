"""A profile made ready for the engine, and the nodes that it wires up."""

from collections.abc import Mapping as Table
from collections.abc import Sequence

from sensa_tray.errors import FieldError, LocatedError
from sensa_tray.messages import say
from sensa_tray.motion.channels import Route, narrowed_route
from sensa_tray.motion.curves import make_curve
from sensa_tray.motion.mapping import Mapping
from sensa_tray.motion.mapping_spec import MappingSpec
from sensa_tray.motion.mixer import Channels, Mixer
from sensa_tray.motion.permit import Permit
from sensa_tray.signals.builder import Shared, SignalBuilder
from sensa_tray.signals.node import Node, Signal
from sensa_tray.signals.ogb.reach import Reach, contacts_under, narrowed
from sensa_tray.signals.spec import SignalSpec, View


class Plan:
    """Making one does all that is slow or can fail (SpecError), so the engine's thread need not."""

    def __init__(
        self, signals: Table[str, SignalSpec], mappings: Sequence[MappingSpec], allow_spatial: bool = False
    ) -> None:
        self.signals = signals
        self.mappings = mappings
        self.allow_spatial = allow_spatial
        self.curves = [make_curve(mapping.curve) for mapping in mappings]
        trial = Wiring(self, Permit(), {})
        self.spatial_mappings = [index for index, mapping in enumerate(trial.mappings) if mapping.spatial]
        fed = _fed_nodes(trial.mappings)
        # These go on when the game has gone, as a plain sine does.
        self.unfed_mappings = [index for index, mapping in enumerate(trial.mappings) if mapping not in fed]
        # For each signal, the names or patterns that it reads.
        self.named = {name: tuple(signal.named()) for name, signal in trial.signals.items()}
        # For each route, the contact signals that its mappings follow. A gate is no contact to react to.
        self.contacts: dict[Route, dict[str, SignalSpec]] = {}
        for mapping in mappings:
            self.contacts.setdefault(mapping.route, {}).update(contacts_under(mapping.signal, signals))

    def contacts_within(self, route: Route, reach: Reach | None) -> dict[str, SignalSpec]:
        contacts = self.contacts[route]
        return contacts if reach is None else narrowed(contacts, reach, is_general=route[0] is None)


def _fed_nodes(roots: Sequence[Node]) -> set[Node]:
    """Those that depend on a parameter."""
    known: dict[Node, bool] = {}

    def is_fed(node: Node) -> bool:
        if node not in known:
            known[node] = type(node).watches is not Node.watches or any(map(is_fed, node.inputs))
        return known[node]

    return {root for root in roots if is_fed(root)}


class Wiring:
    def __init__(self, plan: Plan, permit: Permit, inherited: Shared) -> None:
        builder = SignalBuilder(plan.signals, inherited)

        def signal_for(name: str, view: View, key: str) -> Signal:
            try:
                signal = builder.signal(name, view)
            except LocatedError:
                raise
            except FieldError as error:
                raise FieldError(key, error.fault) from error
            if signal.components:
                parts = ", ".join(f"{name}.{part}" for part in signal.components)
                raise FieldError(key, say("motion.several_numbers", name=name, parts=parts))
            return signal

        self.signals = {name: builder.signal(name, View.READING) for name in plan.signals}
        self.mappings: list[Mapping] = []
        by_route: dict[Route, list[Mapping]] = {}
        for number, (spec, curve) in enumerate(zip(plan.mappings, plan.curves, strict=True), 1):
            signal = signal_for(spec.signal, _view_of(spec), f"mappings[{number}].signal")
            gate = signal_for(spec.gate, View.GATE, f"mappings[{number}].gate") if spec.gate else None
            self.mappings.append(Mapping(spec, curve, signal, gate, permit))
            by_route.setdefault(spec.route, []).append(self.mappings[-1])
        self.channels = Channels()
        self.mixers = [Mixer(mappings, permit, self.channels, route) for route, mappings in by_route.items()]
        self.shared = builder.shared_nodes
        self.reaches: frozenset[Reach] = frozenset()
        self._narrowed: dict[Reach, list[Mixer]] = {}
        self._plan, self._permit, self._builder = plan, permit, builder

    @property
    def roots(self) -> list[Node]:
        return [*self.signals.values(), *self.mixers, *(m for each in self._narrowed.values() for m in each)]

    def narrow_to(self, reaches: frozenset[Reach]) -> None:
        """Give every route a twin for each reach. The nodes that stay go on undisturbed."""
        for reach in self._narrowed.keys() - reaches:
            for mixer in self._narrowed.pop(reach):
                del self.channels.values[mixer.route], self.channels.mixers[mixer.route]
                self.channels.live.discard(mixer.route)
        for reach in reaches - self._narrowed.keys():
            self._narrowed[reach] = [self._twin(mixer, reach) for mixer in self.mixers]
        self.reaches, self.channels.changed = reaches, True

    def _twin(self, mixer: Mixer, reach: Reach) -> Mixer:
        builder = self._builder.varied(self._plan.contacts_within(mixer.route, reach))
        mappings = [
            each.following(builder.signal(each.spec.signal, _view_of(each.spec))) for each in mixer.mappings
        ]
        return Mixer(mappings, self._permit, self.channels, narrowed_route(mixer.route, reach))


def _view_of(spec: MappingSpec) -> View:
    return View.SPEED if spec.response == "speed" else View.READING
