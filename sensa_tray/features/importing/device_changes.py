"""What an import saves about devices. It only narrows limits, and pairs nothing until its profile is used."""

import re
from functools import reduce
from typing import Any

import msgspec

from sensa_tray.config.document import KeyPath
from sensa_tray.config.schema import folded
from sensa_tray.config.settings_schema import Settings
from sensa_tray.features.devices.settings import DEVICES, DeviceSettings, FeatureSettings
from sensa_tray.features.importing.model import LINEAR_LIMITS, Aim, Setup, Toy, plain
from sensa_tray.features.importing.toys import is_intiface, old_names
from sensa_tray.messages import say
from sensa_tray.signals.ogb.reach import Reach, narrowest_reach

_USUAL_SERVER = "ws://127.0.0.1:12345"
_SERVER = re.compile(r"(?:(wss?)://)?([a-z0-9.-]+|\[[0-9a-f:]+\])(?::([0-9]{1,5}))?/?", re.ASCII)
# A position's range here while the user has set none.
USUAL_RANGE = (0.2, 0.8)


class DeviceChanges:
    def __init__(self, settings: Settings, setup: Setup, toys: list[Toy], profile: str) -> None:
        self.done: list[str] = []
        self._saved, self._devices = DEVICES.of(settings), dict(DEVICES.of(settings))
        self._skipped, self._toys, self._profile = setup.skipped, toys, profile
        self._server = _server_url(setup)
        self._names: dict[Toy, str] = {}

    @property
    def changes(self) -> dict[KeyPath, object]:
        blank = DeviceSettings(spec="")
        return {
            ("devices", name, *path): value
            for name, device in self._devices.items()
            for path, value in _differences(self._saved.get(name, blank), device).items()
        }

    def pair(self, toy: Toy) -> str:
        """Returns its name here, which is empty if it could not be saved."""
        if toy not in self._names:
            name = toy.saved_as or self._add(toy.name, f"#{toy.name}")
            if name and not toy.saved_as:
                self._inherit(name, self._lookalikes(toy))
            self._names[toy] = name
            self._pair_later(name)
        return self._names[toy]

    def pair_server(self) -> None:
        if servers := self._servers():
            if not any(server.paired for server in servers.values()):
                self._pair_later(next(iter(servers)))
        elif any(self._is_limited_elsewhere(self._saved[toy.saved_as]) for toy in self._toys if toy.saved_as):
            self._skipped.append(say("importing.server_not_paired"))
        else:
            self._pair_later(self._add("Intiface", ""))

    def limit_stroker(self, name: str, aim: Aim, toy: Toy) -> bool:
        """False if no movement is within both its limits there and those here."""
        linear = aim.output.linear
        strokes = [each for each in toy.features or ("stroke",) if each.startswith("stroke")]
        if toy.features is None and not aim.feature and not aim.output.has_limits:
            return True
        is_in_use = bool(toy.saved_as or self._lookalikes(toy) or self._servers())
        for feature in [aim.feature] if aim.feature else strokes:
            features = self._devices[name].features
            key = next((key for key in features if key.casefold() == feature), feature)
            limits = _narrowed(features.get(key, FeatureSettings()), linear, is_in_use)
            if limits is None:
                self._skipped.append(say("importing.limits_clash", label=aim.label))
                return False
            if limits != features.get(key):
                self._set(name, features=features | {key: limits})
                low, high = limits.range or USUAL_RANGE
                self.done.append(
                    say(
                        "importing.limited",
                        name=name,
                        feature=key,
                        low=f"{low:.0%}",
                        high=f"{high:.0%}",
                        speed=f"{limits.speed:g}",
                    )
                )
        if linear.get("min", 0.0) > linear.get("max", 1.0):
            self._skipped.append(say("importing.min_above_max", label=aim.label))
        if linear.get("durationMult", 1) != 1:
            self._skipped.append(say("importing.no_duration_mult", label=aim.label))
        return True

    def set_idle(self, name: str, aim: Aim, toy: Toy) -> bool:
        """False for a toy that may already be in use, which an import must not make stronger."""
        if name in self._saved or self._lookalikes(toy) or self._servers():
            return False
        if aim.feature:
            features = self._devices[name].features
            feature = msgspec.structs.replace(
                features.get(aim.feature, FeatureSettings()), idle=aim.output.idle
            )
            self._set(name, features=features | {aim.feature: feature})
        else:
            self._set(name, idle=aim.output.idle)
        self.done.append(say("importing.idle_level", label=aim.label, level=f"{aim.output.idle:.0%}"))
        return True

    def _servers(self) -> dict[str, DeviceSettings]:
        return {name: d for name, d in self._saved.items() if is_intiface(d.spec) and "#" not in d.spec}

    def _is_limited_elsewhere(self, device: DeviceSettings) -> bool:
        is_limited = device.strength < 100 or bool(device.features or device.reacts_to) or not device.enabled
        return is_limited and not device.spec.startswith(f"buttplug:{self._server}#")

    def _lookalikes(self, toy: Toy) -> list[DeviceSettings]:
        """Saved devices that may be this same toy, over Bluetooth or under another number."""
        names = old_names(toy)
        return [
            self._saved[each.saved_as] for each in self._toys if each.saved_as and old_names(each) & names
        ]

    def _inherit(self, name: str, lookalikes: list[DeviceSettings]) -> None:
        features: dict[str, FeatureSettings] = {}
        for device in lookalikes:
            for key, limits in device.features.items():
                features[key.casefold()] = _narrower(limits, features.get(key.casefold(), limits))
        for key, limits in features.items():
            chosen = [{k.casefold(): f.reacts_to for k, f in d.features.items()}.get(key) for d in lookalikes]
            if any(chosen):
                reaches = (own or device.reacts_to for own, device in zip(chosen, lookalikes, strict=True))
                features[key] = msgspec.structs.replace(limits, reacts_to=reduce(narrowest_reach, reaches))
        self._set(
            name,
            enabled=all(device.enabled for device in (*lookalikes, *self._servers().values())),
            strength=min((device.strength for device in lookalikes), default=100),
            features=features,
            reacts_to=reduce(narrowest_reach, [device.reacts_to for device in lookalikes] or [None]),
        )
        if features or self._devices[name].strength < 100:
            self.done.append(say("importing.limits_inherited", name=name))

    def _add(self, wanted_name: str, ending: str) -> str:
        if not self._server:
            return ""
        taken = {folded(name) for name in self._devices}
        # A slash separates a device from its feature.
        stem = " ".join(wanted_name.replace("/", " ").split())
        stem = stem if folded(stem) else "Toy"
        names = (stem if number == 1 else f"{stem} {number}" for number in range(1, len(taken) + 2))
        name = next(name for name in names if folded(name) not in taken)
        self._devices[name] = DeviceSettings(spec=f"buttplug:{self._server}{ending}", paired=False)
        return name

    def _pair_later(self, name: str) -> None:
        """Paired now, it would follow the profile in use, which may be stronger and reach more parts."""
        if (device := self._devices.get(name)) is None:
            return
        if not device.enabled:
            self._skipped.append(say("importing.stays_disabled", name=name))
        if name not in self._saved or (device.pair_with_profiles and not device.paired):
            self._set(
                name, pair_with_profiles=list(dict.fromkeys((*device.pair_with_profiles, self._profile)))
            )
            self.done.append(say("importing.paired_on_use", name=name))
        elif not device.paired and not any(server.paired for server in self._servers().values()):
            self._skipped.append(say("importing.stays_unpaired", name=name))

    def _set(self, name: str, **values: Any) -> None:
        self._devices[name] = msgspec.structs.replace(self._devices[name], **values)


def _server_url(setup: Setup) -> str:
    found = _SERVER.fullmatch(setup.server.strip().lower() or _USUAL_SERVER)
    if not found or len(found[2]) > 200 or not 0 < int(found[3] or 1) < 65536:
        setup.skipped.append(say("importing.bad_server", address=plain(setup.server, 60)))
        return ""
    host = "127.0.0.1" if found[2] == "localhost" else found[2]
    return f"{found[1] or 'ws'}://{host}:{found[3] or (443 if found[1] == 'wss' else 12345)}"


def _narrowed(here: FeatureSettings, linear: dict[str, float], is_in_use: bool) -> FeatureSettings | None:
    """The defaults here bind a stroker that may already run under them; a new one takes what it had."""
    values: dict[str, Any] = {}
    if "min" in linear or "max" in linear:
        low, high = sorted((linear.get("min", 0.0), linear.get("max", 1.0)))
        lowest, highest = here.range or (USUAL_RANGE if is_in_use else (0.0, 1.0))
        low, high = max(low, lowest), min(high, highest)
        if low > high:
            return None
        values["range"] = (low, high)
    speed = linear.get("maxv", LINEAR_LIMITS["maxv"])
    acceleration = linear.get("maxa", LINEAR_LIMITS["maxa"])
    # The least that the settings can hold.
    if speed < 0.1 or acceleration < 0.5:
        return None
    values["speed"] = min(speed, here.speed if is_in_use or "maxv" not in linear else 20.0)
    values["acceleration"] = min(acceleration, here.acceleration or 1000.0)
    if "restingPos" in linear and not is_in_use:
        values |= {"park": min(max(linear["restingPos"], 0.0), 1.0), "park_after_s": 1.0}
    return msgspec.structs.replace(here, **values)


def _narrower(first: FeatureSettings, second: FeatureSettings) -> FeatureSettings:
    """It never takes over a channel: only the user assigns one."""
    ranges = [each.range for each in (first, second) if each.range]
    low, high = max((r[0] for r in ranges), default=0.0), min((r[1] for r in ranges), default=1.0)
    return FeatureSettings(
        channel="none" if "none" in (first.channel, second.channel) else None,
        range=(min(low, high), high) if ranges else None,
        speed=min(first.speed, second.speed),
        acceleration=min(filter(None, (first.acceleration, second.acceleration)), default=None),
    )


def _differences(old: msgspec.Struct, new: msgspec.Struct) -> dict[KeyPath, object]:
    changes: dict[KeyPath, object] = {}
    for key, value in msgspec.structs.asdict(new).items():
        if key == "features":
            for name, limits in value.items():
                before = getattr(old, key).get(name, FeatureSettings())
                changes |= {(key, name, *path): each for path, each in _differences(before, limits).items()}
        elif isinstance(value, Reach) and value != getattr(old, key):
            changes[(key,)] = msgspec.to_builtins(value)
        elif value != getattr(old, key):
            changes[(key,)] = list(value) if isinstance(value, tuple) else value
    return changes
