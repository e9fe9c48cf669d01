"""Keeps busy threads off the interpreter lock while a datagram is on its way to a device.

That way has several system calls. At each, a busy thread would take the lock, and numpy's many brief
releases keep Python from asking for it back. There is one lock, so this state is global too.
"""

import time

# About how long the way is, when nothing else wants the interpreter.
_CLAIM_S = 0.0008

until_s = 0.0


def claim(now_s: float) -> None:
    global until_s
    until_s = now_s + _CLAIM_S


def waive() -> None:
    global until_s
    until_s = 0.0


def give_way() -> None:
    """Call it between pieces of work of about a tenth of a millisecond."""
    if (wait_s := until_s - time.perf_counter()) > 0:
        time.sleep(wait_s)
