"""Keeps the program's own words and drops the rest, since nobody can list all that is private."""

import re
from collections.abc import Iterator
from typing import Any

from sensa_tray.features.devices.api import DeviceRecord
from sensa_tray.messages import PLACEHOLDER, catalogue, code_of, say

HIDDEN = "[hidden]"
_HARMLESS_NUMBERS = ("port", "ports", "count", "seconds")
_MODEL_OPTIONS = ("family", "model", "baud")
_ADDRESS = re.compile(r"\d+(\.\d+){3}|([0-9a-f]{0,4}[:-]){2,}[0-9a-f]+|\w*[0-9a-f]{8}\w*", re.IGNORECASE)
_SPEC = re.compile(r"(ble|tcode|buttplug|virtual)\b(:(tcp|udp|wss?)(?=://))?")

_RECORD = re.compile(r"(\d{4}-\d\d-\d\d [\d:,]{12} [A-Z]+ [\w.]+): (.*)")
_FRAME = re.compile(r' +File ".*[\\/](\w+\.py)", (line \d+, in [\w<>]+)')
_EXCEPTION = re.compile(r" {4}([\w.]+(?:Error|Exception))(?::|$)")
_OPENING = re.compile(
    r"Started on \w+, Python [\d.]+|A (ble|tcode|buttplug|virtual) device (is connected\.|was lost:)"
    r"|Emergency stop:|Resumed|Unhandled error|A tray action failed|Discovery failed|mDNS is not available:"
    r"|The guardian (ended, and is started again\.|cannot run:)|The link to SteamVR failed:"
    r"|After a (crash|freeze) of Sensa Tray\. Started again: (True|False)\. Not reached:( none\.)?"
    r"|No pulse from: ((engine|device \d+)(, |\.))+|logind will not wait for output to stop:"
    r"|The new place of tile \d+ was not saved:|A profile keeps mappings for a name that no device has:"
    r"|Sleep cannot be noticed|A (sound|notification|running device) could not be (played|shown|noted):"
    r"|What a device reported could not be saved:|\w+Service did not close|(Suspend|Wake|Quit) failed:"
)


def without_arguments(message: Any) -> str:
    """A message in English, with a mark for each name, address and value that was filled in."""
    if not code_of(message):
        return HIDDEN if message else ""
    arguments = {
        name: value if name in _HARMLESS_NUMBERS and value.isdecimal() else without_arguments(value)
        for name, value in message.args.items()
    }
    return "".join(say(message.code, **arguments))


def identification(device: DeviceRecord) -> dict[str, str]:
    """What kind of device it is, and not which one."""
    connection = _SPEC.match(device.spec)
    facts = {key: device.options.get(key, "") for key in _MODEL_OPTIONS}
    facts["model"] = device.model or facts["model"]
    return {
        "connection": connection[0] if connection else HIDDEN,
        **{key: _ADDRESS.sub(HIDDEN, text) for key, text in facts.items() if text},
    }


def log_lines(text: str) -> Iterator[str]:
    own = {
        sentence
        for english, *_ in catalogue().values()
        for sentence in _sentences(english)
        if not PLACEHOLDER.search(sentence)
    }
    for line in text.splitlines():
        if record := _RECORD.fullmatch(line):
            opening = found[0] if (found := _OPENING.match(record[2])) else ""
            rest = (each if each in own else HIDDEN for each in _sentences(record[2].removeprefix(opening)))
            yield " ".join(filter(None, [f"{record[1]}:", opening, *rest]))
        elif frame := _FRAME.fullmatch(line):
            yield f"    {frame[1]}, {frame[2]}"
        elif exception := _EXCEPTION.match(line):
            yield f"    {exception[1]}"


def _sentences(text: str) -> list[str]:
    return [each for each in re.split(r"(?<=\.) |\n", text.strip()) if each]
