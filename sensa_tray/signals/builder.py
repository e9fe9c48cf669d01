"""Builds a profile's signal specs into nodes, each once for each view."""

from collections.abc import Callable, Mapping
from typing import cast

from sensa_tray.errors import FieldError, LocatedError, suggestion
from sensa_tray.messages import say
from sensa_tray.signals.node import Node, Signal
from sensa_tray.signals.spec import SharedNode, SignalSpec, View
from sensa_tray.signals.speed import SpeedOf
from sensa_tray.signals.vector import Vector

# A signal, and up to 16 computed ones on top of it.
MAX_CHAIN = 17

Shared = dict[Callable[[], Node], Node]


class SignalBuilder:
    def __init__(self, specs: Mapping[str, SignalSpec], inherited: Shared) -> None:
        self.shared_nodes: Shared = {}
        self._specs = specs
        self._inherited = inherited
        self._built: dict[tuple[str, View], Signal] = {}
        self._alike: dict[tuple[str, View], Signal] = {}
        self._chain: list[str] = []
        self._depths: dict[str, int] = {}

    def signal(self, name: str, view: View) -> Signal:
        """Raises SpecError with no key if the name itself is at fault."""
        if name not in self._specs:
            return self._part(name, view)
        if name in self._chain:
            circle = " -> ".join([*self._chain[self._chain.index(name) :], name])
            raise FieldError("", say("signals.circle", names=circle))
        if len(self._chain) + self._depths.setdefault(name, 1) > MAX_CHAIN:
            raise FieldError("", say("signals.chain_too_long", limit=MAX_CHAIN - 1))
        if (name, view) not in self._built:
            self._built[name, view] = self._build(name, view)
        if self._chain:
            user = self._chain[-1]
            self._depths[user] = max(self._depths[user], self._depths[name] + 1)
        return self._built[name, view]

    def varied(self, specs: Mapping[str, SignalSpec]) -> "SignalBuilder":
        """One that builds these anew, and gives this one's nodes for every other name."""
        other = SignalBuilder({**self._specs, **specs}, self.shared_nodes)
        other._built = {key: signal for key, signal in self._built.items() if key[0] not in specs}
        other._alike = self._alike.copy()
        return other

    def shared(self, factory: Callable[[], SharedNode]) -> SharedNode:
        if factory not in self.shared_nodes:
            self.shared_nodes[factory] = self._inherited.get(factory) or factory()
        return cast(SharedNode, self.shared_nodes[factory])

    def _part(self, name: str, view: View) -> Signal:
        """One number of a vector, named as in "tip.z"."""
        whole_name, _, component = name.rpartition(".")
        if whole_name not in self._specs:
            raise FieldError("", say("signals.no_such_signal", name=name, hint=suggestion(name, self._specs)))
        if view is View.SPEED:
            return SpeedOf(self._part(name, View.READING))
        whole = self.signal(whole_name, view)
        if not isinstance(whole, Vector):
            raise FieldError("", say("signals.has_no_parts", name=whole_name, part=component))
        if component.lower() not in whole.components:
            hint = suggestion(component, whole.components)
            raise FieldError("", say("signals.no_such_part", name=whole_name, part=component, hint=hint))
        return whole.part(component.lower())

    def _build(self, name: str, view: View) -> Signal:
        spec = self._specs[name]
        if view is View.SPEED and not spec.has_own_speed():
            signal = self.signal(name, View.READING)
            # A vector has no one speed; whoever asked reports that.
            return signal if signal.components else SpeedOf(signal)
        self._chain.append(name)
        try:
            if not spec.can_be_shared():
                return spec.build(self, view)
            key = repr(spec), view
            if key not in self._alike:
                self._alike[key] = spec.build(self, view)
            return self._alike[key]
        except LocatedError:
            raise
        except FieldError as error:
            raise LocatedError(f"signals.{name}.{error.key}".rstrip("."), error.fault) from error
        finally:
            self._chain.pop()
