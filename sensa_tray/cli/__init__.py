"""The `sensa` and `sensa-tray` commands."""

import os
import sys
import time

# A stop that is made after this outranks whatever this command would start.
LAUNCHED_S = time.perf_counter()


def main() -> int:
    # numpy's BLAS threads cost 80 MB of reserved memory and are of no use here.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from sensa_tray.cli import console

    console.prepare_streams()
    if sys.argv[1:] == ["stop"]:
        # Ahead of click and all else that takes time to import.
        from sensa_tray.cli.stop import stop_now

        return console.exit_status_of(stop_now)
    from sensa_tray.cli.root import run_command_line

    return console.exit_status_of(run_command_line)
