"""Keeps OpenSSL out of the guardian. It takes a fifth of the memory, and no stop is encrypted."""

import importlib
import sys
from types import ModuleType
from typing import Any


def leave_out_openssl() -> None:
    modules: dict[str, Any] = sys.modules
    # The standard library does without each of these. The last two only unpack archives.
    modules.update(dict.fromkeys(("ssl", "_hashlib", "bz2", "lzma")))
    importlib.import_module("asyncio")
    # websockets imports it, and uses it only for wss://.
    modules["ssl"] = ModuleType("ssl")
