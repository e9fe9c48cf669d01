"""Listing the supported devices nearby."""

import asyncio
import contextlib
import functools
import queue
import threading
from collections.abc import Callable

from sensa_drivers.ble import faults
from sensa_drivers.ble.families import Identity, recognise
from sensa_drivers.ble.family import Setup
from sensa_drivers.ble.not_driven import machine_name
from sensa_drivers.ble.radio import Radio, Sighting, shared_radio
from sensa_drivers.features import Description, plain_text
from sensa_drivers.link import Found
from sensa_drivers.messages import say

POLL_S = 0.05
MAX_DEVICES = 100
# Signal strength wavers by about this much while nothing moves.
SIGNAL_STEP_DB = 3


def scan(seconds: float, on_found: Callable[[Found], None], cancelled: threading.Event) -> None:
    radio = shared_radio()
    news: queue.SimpleQueue[Found] = queue.SimpleQueue()
    search = radio.start(_search(radio, seconds, news.put))
    try:
        while not (cancelled.is_set() or (search.done() and news.empty())):
            with contextlib.suppress(queue.Empty):
                on_found(news.get(timeout=POLL_S))
    finally:
        search.cancel()
    if not search.cancelled():
        search.result()


async def _search(radio: Radio, seconds: float, report: Callable[[Found], None]) -> None:
    heard: dict[str, Sighting] = {}

    def consider(sighting: Sighting, *, held: bool = False) -> None:
        address = sighting.device.address.upper()
        earlier = heard.get(address)
        if _is_alike(earlier, sighting) if earlier else len(heard) >= MAX_DEVICES:
            return
        if identity := recognise(sighting.advertisement):
            heard[address] = sighting
            report(_describe(address, identity, sighting, held=held))
        elif name := machine_name(sighting.advertisement):
            heard[address] = sighting
            warning = say("drivers.ble.machine")
            report(
                Found(
                    f"ble:{address}",
                    name,
                    "Bluetooth",
                    warning,
                    signal_dbm=sighting.signal_dbm,
                    can_pair=False,
                )
            )

    async with radio.listening(consider):
        for sighting in await radio.connected_to_system():
            consider(sighting, held=sighting.device.address.upper() not in radio.connected)
        await asyncio.sleep(seconds)


def _is_alike(earlier: Sighting, later: Sighting) -> bool:
    change_db = abs((earlier.signal_dbm or 0) - (later.signal_dbm or 0))
    return earlier.advertisement == later.advertisement and change_db < SIGNAL_STEP_DB


def _describe(address: str, identity: Identity, sighting: Sighting, *, held: bool) -> Found:
    family, advertisement = identity.family, sighting.advertisement
    model = family.model(identity.key)
    # Many of the names are everyday words, so the user is shown what was actually heard.
    name = plain_text(advertisement.name)
    is_doubtful = model is not None and model.generic
    detail = say("drivers.ble.named", name=name) if name else "Bluetooth"
    warnings = [
        family.warning,
        say("drivers.ble.pair_first") if model and model.needs_pairing else family.advice,
    ]
    if held:
        warnings.append(say("drivers.ble.maybe_held") if faults.IS_WINDOWS else faults.HELD[1])
    return Found(
        f"ble:{address}",
        model.name if model else family.guess_name(advertisement),
        detail=say("drivers.ble.possibly", name=name) if is_doubtful else detail,
        warning=functools.reduce(_both, warnings),
        likely=not is_doubtful,
        options=identity.options,
        description=Description(model.name, family.encoder(Setup(model, {})).features) if model else None,
        signal_dbm=sighting.signal_dbm,
    )


def _both(text: str, more: str) -> str:
    return say("drivers.both", text=text, more=more) if text and more else text or more
