"""The remote's port and token, in a file that only the user can read. With no file, it is off."""

import contextlib
import secrets
import socket
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from sensa_tray.config import files
from sensa_tray.config.home import Home
from sensa_tray.control.client import LOOPBACK
from sensa_tray.errors import SensaError
from sensa_tray.messages import say

# Below the ports that systems hand out to other programs, and below Steam's.
_PORTS = range(20_000, 27_000)
_TRIES = 50


class Address(Struct, frozen=True):
    port: Annotated[int, Meta(ge=1024, le=65535)]
    token: Annotated[str, Meta(pattern=r"^[A-Za-z0-9_-]{22,200}\Z")]

    @property
    def url(self) -> str:
        return f"http://{LOOPBACK}:{self.port}/?token={self.token}"

    def listen(self) -> socket.socket:
        try:
            return socket.create_server((LOOPBACK, self.port))
        except OSError as error:
            raise SensaError(say("remote.port_busy", port=self.port)) from error


def file_of(home: Home) -> Path:
    return home.config / "remote.json"


def read(home: Home) -> Address | None:
    if files.stamp(file_of(home)) is None:
        return None
    try:
        return msgspec.json.decode(files.read_text(file_of(home)), type=Address)
    except msgspec.DecodeError as error:
        raise SensaError(say("remote.damaged", path=file_of(home))) from error


def create(home: Home) -> None:
    for _ in range(_TRIES):
        address = Address(secrets.choice(_PORTS), secrets.token_urlsafe(24))
        with contextlib.suppress(SensaError):
            address.listen().close()
            break
    files.save_text(file_of(home), msgspec.json.encode(address).decode(), backup=False)


def revoke(home: Home) -> None:
    try:
        file_of(home).unlink(missing_ok=True)
    except OSError as error:
        raise SensaError(say("config.not_saved", path=file_of(home), cause=error.strerror)) from error
