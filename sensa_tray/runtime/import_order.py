"""Lets threads import lazily at the same time.

Python locks a module before its package when the package is not loaded yet, and a package before the modules
that it imports. Two threads that meet so deadlock, and one of them gets an error. At a start, the desktop
and a Bluetooth device can meet like that in dbus_fast.
"""

import builtins
import sys
from types import ModuleType
from typing import Any

_plain_import = builtins.__import__


def import_packages_first() -> None:
    builtins.__import__ = _ordered_import


def _ordered_import(
    name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
) -> ModuleType:
    if not level and "." in name and name not in sys.modules:
        _ordered_import(name.rpartition(".")[0])
    return _plain_import(name, globals, locals, fromlist, level)
