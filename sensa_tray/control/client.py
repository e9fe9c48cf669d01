"""Talks to the running program. A bare socket, because `sensa stop` cannot wait for larger imports."""

import json
import socket
from pathlib import Path
from typing import Any

from sensa_tray.config.home import Home
from sensa_tray.errors import BadInputError, SensaError
from sensa_tray.messages import say

LOOPBACK = "127.0.0.1"


class NotRunningError(SensaError):
    def __init__(self) -> None:
        super().__init__(say("control.not_running"))


class NoAnswerError(SensaError):
    def __init__(self) -> None:
        super().__init__(say("control.no_answer"))


def address_file(home: Home) -> Path:
    return home.run / "control.json"


class Client:
    def __init__(self, home: Home) -> None:
        self._home = home

    def status(self, timeout_s: float = 10.0) -> dict[str, Any]:
        return self._request("GET /api/status", b"", timeout_s)

    def send(self, command: bytes, timeout_s: float = 120.0) -> Any:
        """`command` is JSON."""
        return self._request("POST /api/command", command, timeout_s)["result"]

    def _request(self, line: str, body: bytes, timeout_s: float) -> dict[str, Any]:
        try:
            address = json.loads(address_file(self._home).read_bytes())
            port, token = int(address["port"]), str(address["token"])
            connection = socket.create_connection((LOOPBACK, port), timeout_s)
        except (OSError, ValueError, LookupError, TypeError, OverflowError) as error:
            raise NotRunningError from error
        head = (
            f"{line} HTTP/1.0\r\nHost: {LOOPBACK}:{port}\r\nAuthorization: Bearer {token}\r\n"
            f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n"
        )
        try:
            with connection, connection.makefile("rb") as stream:
                connection.sendall(head.encode() + body)
                reply_head, _, reply_body = stream.read().partition(b"\r\n\r\n")
            status = int(reply_head.split()[1])
            reply: dict[str, Any] = dict(json.loads(reply_body))
        except TimeoutError as error:
            raise NoAnswerError from error
        except (OSError, ValueError, LookupError, TypeError) as error:
            # After a crash the file remains, and another program may have taken the port.
            raise NotRunningError from error
        if status == 200:
            return reply
        if status == 400:
            raise BadInputError(reply["error"], reply.get("key", ""))
        raise SensaError(reply["error"]) if status == 409 else NotRunningError()
