"""What an import adds to the settings. It never changes what the user has already set."""

import re

from sensa_tray.config.document import KeyPath
from sensa_tray.config.game_settings import forward_address
from sensa_tray.config.importers.model import Output, Setup, plain
from sensa_tray.config.schema import folded
from sensa_tray.config.settings import Settings
from sensa_tray.signals.patterns import bare, canonical

_USUAL_SERVER = "ws://127.0.0.1:12345"
_SERVER = re.compile(r"(?:(wss?)://)?([a-z0-9.-]+|\[[0-9a-f:]+\])(?::([0-9]{1,5}))?/?", re.ASCII)
_MAX_FORWARDS = 16


def paired_toys(settings: Settings) -> dict[str, str]:
    """From a toy's name on its Intiface server to its name here."""
    specs = {name: device.spec.partition("#") for name, device in settings.devices.items()}
    return {toy.strip(): name for name, (server, _, toy) in specs.items() if _is_intiface(server) and toy}


class SettingsChanges:
    def __init__(self, settings: Settings, setup: Setup) -> None:
        self.changes: dict[KeyPath, object] = {}
        self.done: list[str] = []
        self._settings, self._setup, self._skipped = settings, setup, setup.skipped
        self._names = paired_toys(settings)
        self._server = self._server_url()

    def pair(self, output: Output) -> str:
        """Returns what a mapping for it is aimed at."""
        if output.toy not in self._names:
            self._names[output.toy] = self._add_device(output.toy, f"#{output.toy}")
        name = self._names[output.toy]
        if (
            name in self._settings.devices
            or ("devices", name, "spec") not in self.changes
            or not output.feature
        ):
            self.note_limits(output)
        elif "stroke" in output.channels:
            self._limit(name, output)
        if "thrust" in output.channels:
            self._skipped.append(
                f"{output.label}: a thrusting feature follows nothing until you assign it the thrust channel."
            )
        return f"{name}/{output.feature}" if output.feature else name

    def pair_server(self) -> None:
        if not any(
            _is_intiface(d.spec) and "#" not in d.spec and d.paired for d in self._settings.devices.values()
        ):
            self._add_device("Intiface", "")

    def note_limits(self, output: Output) -> None:
        if "stroke" in output.channels and (limits := output.linear.keys() - {"restingTime"}):
            listed = ", ".join(f"{plain(key, 40)} {output.linear[key]:g}" for key in sorted(limits))
            self._skipped.append(f"{output.label}: {listed}. Set its limits with: sensa devices limit")

    def take_general(self) -> None:
        setup, game, menu = self._setup, self._settings.vrchat, self._settings.avatar_menu
        forward = list(game.forward)
        for target in setup.forward:
            try:
                if forward_address(target) not in map(forward_address, forward):
                    if len(forward) == _MAX_FORWARDS:
                        raise ValueError(target)
                    forward.append(target.strip())
                    self.changes["vrchat", "forward"] = forward
                    self.done.append(f"VRChat's messages are forwarded to {target.strip()}.")
            except ValueError:
                self._skipped.append(
                    f'Forwarding to "{plain(target, 60)}": add it by its IPv4 address and port.'
                )
        level = bare(plain(setup.level_parameter))
        if level and level != menu.level:
            if menu.level or canonical(level) in map(canonical, menu.parameters().values()):
                self._skipped.append(f"maxLevelParam {level}: it clashes with [avatar_menu] in the settings.")
            else:
                self.changes["avatar_menu", "level"] = level
                self.done.append(f"The highest level is written to the avatar's {level}.")
        if plain(setup.data_folder) and not game.data_folder:
            self.changes["vrchat", "data_folder"] = plain(setup.data_folder, 1000)
            self.done.append(f"VRChat's data folder is {plain(setup.data_folder)}.")

    def _server_url(self) -> str:
        found = _SERVER.fullmatch(self._setup.server.strip().lower() or _USUAL_SERVER)
        if not found or len(found[2]) > 200 or not 0 < int(found[3] or 1) < 65536:
            self._skipped.append(
                f'"{plain(self._setup.server, 60)}" is not an Intiface address, so no device was paired.'
            )
            return ""
        host = "127.0.0.1" if found[2] == "localhost" else found[2]
        return f"{found[1] or 'ws'}://{host}:{found[3] or (443 if found[1] == 'wss' else 12345)}"

    def _add_device(self, wanted_name: str, ending: str) -> str:
        spec = f"buttplug:{self._server}{ending}"
        taken = {folded(name) for name in (*self._settings.devices, *self._names.values())}
        # A slash separates a device from its feature.
        stem = (
            " ".join(wanted_name.replace("/", " ").split()) if folded(wanted_name.replace("/", "")) else "Toy"
        )
        names = (stem if number == 1 else f"{stem} {number}" for number in range(1, len(taken) + 2))
        name = next(name for name in names if folded(name) not in taken)
        is_new = spec not in (*self.changes.values(), *(d.spec for d in self._settings.devices.values()))
        if self._server and is_new:
            self.changes["devices", name, "spec"] = spec
            self.done.append(f"{name} is paired, at {self._server}.")
        return name

    def _limit(self, name: str, output: Output) -> None:
        """Only what the user had set: our defaults are gentler than OscGoesBrrr's."""
        linear, limits = output.linear, dict[str, object]()
        if "min" in linear or "max" in linear:
            low, high = _within(linear.get("min", 0.0), 0, 1), _within(linear.get("max", 1.0), 0, 1)
            limits["range"] = sorted([low, high])
            if low > high:
                self._skipped.append(
                    f"{output.label}: min is above max. To invert it, swap its mapping's output."
                )
        if "maxv" in linear:
            limits["speed"] = _within(linear["maxv"], 0.1, 20)
        if "maxa" in linear:
            limits["acceleration"] = _within(linear["maxa"], 0.5, 1000)
        if "restingPos" in linear:
            limits["park"] = _within(linear["restingPos"], 0, 1)
            limits["park_after_s"] = 1.0
        if linear.get("durationMult", 1) != 1:
            self._skipped.append(f"{output.label}: durationMult has no counterpart.")
        self.changes |= {("devices", name, "features", output.feature, key): v for key, v in limits.items()}
        if limits:
            self.done.append(f"{output.label} has its limits: {', '.join(limits)}.")


def _is_intiface(spec: str) -> bool:
    return spec.strip().lower().startswith("buttplug:")


def _within(value: float, low: float, high: float) -> float:
    return float(min(max(value, low), high))
