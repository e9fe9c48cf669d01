"""Start at login through a LaunchAgent."""

import plistlib
from pathlib import Path
from xml.parsers.expat import ExpatError

from sensa_tray.desktop import APP_ID
from sensa_tray.desktop.host import LoginState

LABEL = f"local.{APP_ID}"


class LaunchAgent:
    def __init__(self, command: list[str]) -> None:
        self._command = command
        self._path = Path.home() / "Library" / "LaunchAgents" / f"{LABEL}.plist"

    def state(self) -> LoginState:
        try:
            agent = plistlib.loads(self._path.read_bytes())
        except (FileNotFoundError, ValueError, ExpatError):
            return "off"
        if not isinstance(agent, dict) or agent.get("ProgramArguments") != self._command:
            return "off"
        return "disabled" if agent.get("Disabled") else "on"

    def enable(self) -> None:
        agent = {
            "Label": LABEL,
            "ProgramArguments": self._command,
            "RunAtLoad": True,
            "ProcessType": "Interactive",
        }
        self._path.parent.mkdir(parents=True, exist_ok=True)
        self._path.write_bytes(plistlib.dumps(agent))

    def disable(self) -> None:
        self._path.unlink(missing_ok=True)
