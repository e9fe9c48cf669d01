"""Carries out what the user asks for from inside the game, and writes the status back."""

import math
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from sensa_tray.control.commands import Activate, Command, Deactivate, Resume, UseProfile
from sensa_tray.errors import SensaError
from sensa_tray.features.devices.api import DEVICE_STATUSES
from sensa_tray.features.vrchat.link import GameLink
from sensa_tray.features.vrchat.settings import AVATAR_MENU, GAME
from sensa_tray.inputs.vrchat.controls import AFK_PAUSE, Controls, Wishes
from sensa_tray.inputs.vrchat.feedback import REPEAT_S, Feedback, fitted
from sensa_tray.inputs.vrchat.menu import Choice
from sensa_tray.messages import say
from sensa_tray.motion.channels import LEVEL_CHANNELS
from sensa_tray.motion.events import Pause, SetIntensity
from sensa_tray.runtime.service import Context
from sensa_tray.signals.events import Event, Value
from sensa_tray.signals.patterns import canonical

_WRITTEN = ("stopped", "level", "battery")
# How often the tree is asked whether the user is still away.
_AFK_READ_S = 2.0


class GameControls:
    """Methods that take `events` run on the engine's thread."""

    def __init__(self, context: Context, link: GameLink) -> None:
        self.rules = Controls(context.latch.set, lambda text: context.notify("info", text))
        # The canonical names that we write. Their echoes must never feed a mapping.
        self.written: frozenset[str] = frozenset()
        self.pauses: set[str] = set()
        self.afk_lifted_until_s = 0.0
        self._context, self._link = context, link
        self._names: dict[str, str] = {}
        self._feedback = Feedback()
        self._tasks = ThreadPoolExecutor(1, "avatar menu")
        self._battery: tuple[float, float | None] = -math.inf, None
        self._was_active = self._was_loading = self._owes_release = False

    def follow_settings(self, events: list[Event], now_s: float) -> None:
        settings = self._context.settings.current
        game, names = GAME.of(settings), AVATAR_MENU.of(settings).parameters()
        if "intensity" in self._names and "intensity" not in names:
            events.append(SetIntensity(1.0))
        self._names = names
        self.written = frozenset(canonical(names[key]) for key in _WRITTEN if key in names)
        self.rules.wishes = Wishes(
            menu={canonical(name): key for key, name in names.items() if key not in _WRITTEN},
            stop_on_mute=game.stop_on_mute,
            stop_gesture=game.stop_gesture,
            stop_gesture_s=game.stop_gesture_s,
            pause_when_afk=game.pause_when_afk,
            pause_after_load=game.pause_after_world_load,
        )
        self._link.receiver.due_s = self.rules.hands_due_s
        self._link.decoder.single_out(self.rules.wishes.names, self.written)
        self.update_pauses(events, now_s)

    def update_pauses(self, events: list[Event], now_s: float) -> None:
        senders, presence = self._link.senders, self._link.presence

        def is_alive(source: str) -> bool:
            # Later than the store: a pause must not end while the source still has fresh values.
            then_s = now_s - 1.0
            answers = source == presence.source and presence.is_answering(then_s)
            return answers or any(
                s.source == source and not s.is_rival and senders.is_alive(s, then_s) for s in senders.all()
            )

        pauses = self.rules.pauses(is_alive)
        if now_s < self.afk_lifted_until_s:
            pauses.discard(AFK_PAUSE)
        events += [Pause(reason, reason in pauses) for reason in sorted(pauses ^ self.pauses)]
        self.pauses = pauses

    def review(self, events: list[Event], now_s: float) -> None:
        self._release_stop()
        self.update_pauses(events, now_s)
        if AFK_PAUSE in self.pauses:
            self._link.presence.read_soon(now_s, _AFK_READ_S)
        for choice in self.rules.menu.confirmed(now_s):
            self._obey(choice, events)
        permit, loading = self._context.view.permit, self.rules.menu.is_loading(now_s)
        if self._was_loading and not loading:
            # The load has reset the menu: the slider's next touch would jump, and the toggle would lie.
            self._set_control("intensity", permit.intensity)
            self._set_control("activate", permit.active)
        if self._was_active and not permit.active:
            self._set_control("activate", False)
        self._was_active, self._was_loading = permit.active, loading

    def resumed(self, events: list[Event], now_s: float) -> None:
        self.rules.resumed()
        self.update_pauses(events, now_s)
        self._owes_release = True
        self._release_stop()
        if AFK_PAUSE in self.pauses:
            self._context.notify("info", say("vrchat.still_afk"))

    def came_back(self, events: list[Event], now_s: float) -> None:
        self.rules.came_back()
        self.update_pauses(events, now_s)

    def write_again(self) -> None:
        self._feedback.hurry()

    def write_status(self, now_s: float) -> None:
        if not self.written:
            return
        context, names = self._context, self._names
        channels = context.view.channels().items()
        level = max((value or 0.0 for route, value in channels if route[1] in LEVEL_CHANNELS), default=0.0)
        stopped = context.latch.is_set
        values: dict[str, float | None] = {
            "stopped": stopped,
            "level": 0.0 if stopped else round(float(level), 2),
        }
        if "battery" in names:
            values["battery"] = self._lowest_battery(now_s)
        named = {names[key]: value for key, value in values.items() if key in names and value is not None}
        for name, value in self._feedback.due(named, now_s).items():
            self._write(name, value)

    def send_later(self, command: Command[Any]) -> None:
        def send() -> None:
            try:
                self._context.controller.send(command)
            except SensaError as error:
                self._context.notify("info", str(error))

        self._tasks.submit(send)

    def close(self) -> None:
        self._tasks.shutdown(wait=False, cancel_futures=True)

    def _release_stop(self) -> None:
        """Or the toggle would still be on, and the next press would turn it off and stop nothing."""
        if self._owes_release and self._link.is_known:
            self._owes_release = False
            self._set_control("stop", False)

    def _obey(self, choice: Choice, events: list[Event]) -> None:
        profiles = AVATAR_MENU.of(self._context.settings.current).profiles
        match choice.control:
            case "resume" if choice.value:
                self.send_later(Resume(seen=choice.heard_s))
            case "activate" if choice.value:
                self.send_later(Activate(seen=choice.heard_s))
            case "activate":
                # Not behind a change of profile, which reads files.
                threading.Thread(target=self._context.controller.send, args=[Deactivate()]).start()
            case "intensity":
                share = choice.value / 100 if type(choice.value) is int else float(choice.value)
                events.append(SetIntensity(share))
            case "profile" if 1 <= round(choice.value) <= len(profiles):
                self.send_later(UseProfile(profiles[round(choice.value) - 1], remember=False))

    def _set_control(self, control: str, value: Value) -> None:
        if control in self._names and self._link.is_known:
            self.rules.menu.expect(control, self._write(self._names[control], value))

    def _write(self, name: str, value: Value) -> Value:
        tree = self._link.presence.tree
        value = fitted(value, tree.types.get(name) if tree else None)
        self._link.write(name, value)
        return value

    def _lowest_battery(self, now_s: float) -> float | None:
        if now_s >= self._battery[0] + REPEAT_S:
            devices = DEVICE_STATUSES.of(self._context.controller.snapshot())
            charges = [d.battery / 100 for d in devices if d.connected and d.battery is not None]
            self._battery = now_s, min(charges, default=None)
        return self._battery[1]
