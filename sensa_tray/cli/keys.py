"""Keys as they are typed in the terminal, without waiting for one."""

import contextlib
import os
import sys
from collections.abc import Callable, Iterator

if sys.platform == "win32":

    @contextlib.contextmanager
    def typed_keys() -> Iterator[Callable[[], str]]:
        import msvcrt

        def read() -> str:
            keys = ""
            while msvcrt.kbhit():
                key = msvcrt.getwch()
                # An arrow or a function key comes as two characters.
                if key in "\x00\xe0":
                    msvcrt.getwch()
                else:
                    keys += key
            if "\x03" in keys:
                raise KeyboardInterrupt
            return keys

        yield read

else:

    @contextlib.contextmanager
    def typed_keys() -> Iterator[Callable[[], str]]:
        import select
        import termios
        import tty

        if not sys.stdin.isatty():
            yield lambda: ""
            return
        terminal = sys.stdin.fileno()

        def read() -> str:
            return (
                os.read(terminal, 256).decode(errors="ignore")
                if select.select([terminal], [], [], 0)[0]
                else ""
            )

        modes = termios.tcgetattr(terminal)
        tty.setcbreak(terminal)
        try:
            yield read
        finally:
            termios.tcsetattr(terminal, termios.TCSADRAIN, modes)
