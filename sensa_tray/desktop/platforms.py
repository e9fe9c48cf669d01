"""The choice of OS."""

import sys

from sensa_tray.desktop.host import Host, LoginEntry, SystemEvents
from sensa_tray.launching import launch_command


def import_shared_libraries() -> None:
    """Before any thread starts. Two threads that import dbus_fast at once can deadlock."""
    if sys.platform == "linux":
        import dbus_fast.aio  # noqa: F401


def current_host(events: SystemEvents) -> Host:
    if sys.platform == "win32":
        from sensa_tray.desktop.windows.host import WindowsHost as ThisHost
    elif sys.platform == "darwin":
        from sensa_tray.desktop.macos.host import MacHost as ThisHost
    else:
        from sensa_tray.desktop.linux.host import LinuxHost as ThisHost
    return ThisHost(events)


def login_entry() -> LoginEntry:
    if sys.platform == "win32":
        from sensa_tray.desktop.windows.login import RunKey as ThisEntry
    elif sys.platform == "darwin":
        from sensa_tray.desktop.macos.login import LaunchAgent as ThisEntry
    else:
        from sensa_tray.desktop.linux.login import AutostartFile as ThisEntry
    return ThisEntry(launch_command())


def alert(text: str) -> None:
    """Say why the program could not start. Only Windows starts it with nowhere to print."""
    if sys.platform == "win32":
        from sensa_tray.control.language import chosen_language
        from sensa_tray.desktop.windows import system
        from sensa_tray.messages import worded

        system.alert(worded(text, chosen_language("auto", system.languages())))
