"""What the workbench costs: OSC-to-serial latency and the program's CPU with each view open, and after.

python -m tests.benchmarks.workbench_latency
"""

import statistics
import sys
import time

import psutil

from sensa_tray.runtime.preview_engine import SESSION_TIMEOUT_S
from tests.benchmarks import latency
from tests.rigs.browser import chromium, workbench

NAMES = 4000
TRIALS = 120
CPU_SAMPLE_S = 12
SCROLL_STEPS = 60
# The finder and the editor each run a second engine, so these are the dearest views.
VIEWS = ("overview", "parameters?touch", "profiles?name=default")
# Percent of a core that the measurement cannot tell from nothing.
CPU_NOISE_PERCENT = 0.5
FRAME_GAPS = """count => new Promise(done => {
  const times = [];
  const table = document.querySelector(".parameter-table");
  const frame = at => times.push(at) > count ? done(times.slice(1).map((t, i) => t - times[i])) : next();
  const next = () => (table.scrollBy(0, 120), requestAnimationFrame(frame));
  next();
})"""


def fill_store(app):
    for number in range(NAMES):
        app.game.send(f"Face/Shape{number:04}", 0.0)
        if number % 50 == 0:
            time.sleep(0.02)


def measure(label, app, board):
    process = psutil.Process(app.process.pid)
    process.cpu_percent()
    time.sleep(CPU_SAMPLE_S)
    cpu_percent = process.cpu_percent()
    delay = latency.measure_latency(app.game, board, TRIALS)
    print(f"{label:<22} {delay}   {cpu_percent:4.1f}% of a core", flush=True)
    # It shares only the processors with the browser, so it shows what is not the program's doing.
    with latency.baseline("relay") as (game, relay_board):
        print(f"{'  bare relay meanwhile':<22} {latency.measure_latency(game, relay_board, TRIALS)}")
    return delay, cpu_percent


def report_scrolling(page):
    gaps_ms = page.evaluate(FRAME_GAPS, SCROLL_STEPS)
    rows = page.locator(".rows [role=row]").count()
    print(f"  scrolling {page.locator('.count').inner_text()}: {rows} rows exist, ", end="")
    print(f"a frame every {statistics.median(gaps_ms):.0f} ms (median), {max(gaps_ms):.0f} at worst")


def main():
    polling = latency.polling_latency()
    print(f"{'polling loop':<22} {polling}")
    met = []
    with latency.product() as (app, board), app.game.alive():
        fill_store(app)
        alone, idle_percent = measure("no page", app, board)
        latency.report_against(polling, alone)
        with chromium() as browser:
            for view in VIEWS:
                with workbench(browser, app, view) as page:
                    delay, _ = measure(view, app, board)
                    print(f"  {delay.median_ms / alone.median_ms:.1f} times the median with no page")
                    met.append(latency.report_against(polling, delay))
                    if view.startswith("parameters"):
                        report_scrolling(page)
        time.sleep(SESSION_TIMEOUT_S + 1)
        _, closed_percent = measure("page closed", app, board)
    met.append(closed_percent <= idle_percent + CPU_NOISE_PERCENT)
    print(f"  a closed page costs nothing: {'met' if met[-1] else 'MISSED'}")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
