"""The choice of OS. `Memory` and `Child` are the program's side, and `Lifeline` is the guardian's."""

import sys

if sys.platform == "win32":
    from sensa_tray.features.guardian.windows import Child, Lifeline, Memory, start_apart
else:
    from sensa_tray.features.guardian.posix import Child, Lifeline, Memory, start_apart

__all__ = ["Child", "Lifeline", "Memory", "start_apart"]
