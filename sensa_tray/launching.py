"""How to start another process of this installation."""

import os
import sys
from pathlib import Path


def launch_command(module: str = "sensa_tray") -> list[str]:
    """Runs a module of this installation, with no console window."""
    python = Path(sys.executable)
    if os.name == "nt":
        # The installer ships pythonw.exe under the first name.
        windowless = [python.with_name(name) for name in ("SensaTray.exe", "pythonw.exe")]
        python = next(filter(Path.exists, windowless), python)
    # -P: a stray file in the folder that it starts in must not be imported.
    return [str(python), "-P", "-m", module]
