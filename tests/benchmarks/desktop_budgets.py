"""What the tray costs, on Linux under Xvfb with Xfce's panel: python -m tests.benchmarks.desktop_budgets

Each figure stands beside that of a bare Python in the same run.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from tests.rigs.app import SENSA, App, environment
from tests.rigs.desktop import GREY, Desktop
from tests.rigs.waiting import wait_for

BARE_PYTHON = [sys.executable, "-c", "import asyncio, json, logging, dataclasses"]
# The least that a program can do that looks at something four times a second.
BARE_IDLER = [*BARE_PYTHON[:2], BARE_PYTHON[2] + ", time\nwhile True: time.sleep(0.25)"]
PAIRED = 'format = 1\n[devices.toy]\nspec = "virtual"\n'


def run_ms(command, env):
    start_s = time.perf_counter()
    subprocess.run(command, env=env, check=True, stdout=subprocess.DEVNULL)
    return (time.perf_counter() - start_s) * 1000


def visible_ms(desktop, home):
    """From the launch until the icon's pixels are on the screen."""
    wait_for(lambda: not desktop.icon_has(GREY), "the last icon to go")
    start_s = time.perf_counter()
    app = App(home, env=desktop.env, headless=False)
    try:
        desktop.wait_icon(GREY)
        return (time.perf_counter() - start_s) * 1000
    finally:
        app.close()


def cpu_ns(process_id):
    """Exact, where the usual counters tick only every 10 ms."""
    return sum(
        int(path.read_text().split()[0]) for path in Path(f"/proc/{process_id}/task").glob("*/schedstat")
    )


def idle_costs(process_ids, seconds):
    """For each process, percent of a core and resident MB."""
    time.sleep(2)
    before_ns = [cpu_ns(process_id) for process_id in process_ids]
    time.sleep(seconds)
    return [
        ((cpu_ns(process_id) - start_ns) / seconds / 1e7, psutil.Process(process_id).memory_info().rss / 1e6)
        for process_id, start_ns in zip(process_ids, before_ns, strict=True)
    ]


def measure(folder, idle_s):
    home = folder / "home"
    home.mkdir()
    (home / "settings.toml").write_text(PAIRED)
    # An installed program has its bytecode.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["PYTHONPYCACHEPREFIX"] = str(folder / "bytecode")
    env = environment(home)
    with Desktop(folder / "desktop") as desktop:
        desktop.start_window_manager()
        desktop.start_panel()
        visible_ms(desktop, home)
        starts = [(visible_ms(desktop, home), run_ms(BARE_PYTHON, env)) for _ in range(5)]
        with App(home, env=desktop.env, headless=False) as app, subprocess.Popen(BARE_IDLER) as idler:
            try:
                ours, bare = idle_costs([app.process.pid, idler.pid], idle_s)
            finally:
                idler.terminate()
            stops = []
            for _ in range(15):
                stops.append((run_ms([*SENSA, "stop"], env), run_ms(BARE_PYTHON, env)))
                assert app.status()["stopped"]
                app.send("resume")
    return [
        ("tray visible", "ms", 1000, *map(statistics.median, zip(*starts, strict=True))),
        ("idle processor", "% of a core", 0.5, ours[0], bare[0]),
        ("idle memory", "MB", 80, ours[1], bare[1]),
        ("sensa stop", "ms", 150, *map(statistics.median, zip(*stops, strict=True))),
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--idle-seconds", type=float, default=20)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        rows = measure(Path(folder), parser.parse_args().idle_seconds)
    for name, unit, budget, ours, bare in rows:
        verdict = "met" if ours <= budget else "MISSED"
        print(
            f"{name:15}{ours:8.2f} {unit:12}{ours / bare:6.1f} x bare Python ({bare:.2f})"
            f"   budget {budget}: {verdict}"
        )
    return int(any(ours > budget for _, _, budget, ours, _ in rows))


if __name__ == "__main__":
    sys.exit(main())
