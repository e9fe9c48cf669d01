"""A device's spec from what people type or paste. Pure."""

import re

from sensa_drivers import SpecError
from sensa_drivers.specs import DEFAULT_BUTTPLUG_PORT, Spec, parse_spec
from sensa_tray.messages import code_of, say

_SERIAL = re.compile(r"(?:\\\\\.\\|.*\()?(com) ?(\d+)[:)]?", re.IGNORECASE)
_BLUETOOTH = re.compile(r"[0-9a-f]{2}([:-][0-9a-f]{2}){5}", re.IGNORECASE)
_NETWORK = re.compile(
    r"(?:(?P<scheme>udp|tcp|wss?|https?)://)?(?P<host>[\w.-]+|\[[0-9a-f:]+\])(?::(?P<port>\d+))?(?P<path>[/#].*)?",
    re.IGNORECASE,
)
_PLAIN_HOST = re.compile(r"\d+(\.\d+){3}|localhost|[\w-]+\.local|\[.*", re.IGNORECASE)


def typed_spec(text: str) -> Spec:
    """Raises SpecError. Whatever names its driver is left as it is."""
    try:
        return parse_spec(_with_driver(text.strip().strip("\"'")) or text)
    except SpecError as error:
        if code_of(str(error)) != "drivers.bad_spec":
            raise
        examples = say("devices.address_examples")
        raise SpecError(say("drivers.bad_spec", text=f"{text[:80]!r}", examples=examples)) from error


def _with_driver(text: str) -> str:
    if re.match(r"(?i)(tcode|buttplug|ble|virtual):", text):
        return ""
    if port := _SERIAL.fullmatch(text):
        return f"tcode:COM{port[2]}"
    if text.startswith("/dev/"):
        return f"tcode:{text}"
    if _BLUETOOTH.fullmatch(text):
        return f"ble:{text.replace('-', ':')}"
    found = _NETWORK.fullmatch(text)
    if not found or not (found["scheme"] or _PLAIN_HOST.fullmatch(found["host"])):
        return ""
    scheme, host, path = (found["scheme"] or "").lower(), found["host"].lower(), found["path"] or ""
    place = f"{host}:{found['port']}" if found["port"] else host
    if scheme in ("udp", "tcp"):
        return f"tcode:{scheme}://{place}"
    is_here = host in ("localhost", "127.0.0.1", "[::1]")
    if scheme == "ws" and (path.rstrip("/") == "/ws" or found["port"] in ("80", "81")):
        return f"tcode:ws://{place}{path}"
    if scheme in ("ws", "wss"):
        return f"buttplug:{scheme}://{place}{path}"
    if found["port"] == str(DEFAULT_BUTTPLUG_PORT) or (is_here and not found["port"]):
        return f"buttplug:ws://{place}"
    # The port of a board's own web page is not the one that it is driven on.
    return f"tcode:udp://{host if scheme else place}"
