"""A modelled TCode axis following a 1 Hz stroke sampled every 50 ms, beside ramping to each sample.

python -m tests.benchmarks.prediction [--plot docs/images/prediction.png]

It runs on a virtual clock, so its figures are the same on every machine.
"""

import argparse
import statistics
import sys

from tests.rigs import stroke_model as model

PREDICT_MS = 20
TARGET_RATIO = 0.5
TARGET_OVERSHOOT = 0.10
SEEDS = range(5)
# Every part of the stroke, at every phase of the sampling.
HALTS_S = [model.SETTLED_S + 0.0213 * n for n in range(47)]
CASES = [
    ("whole range, 10 travels/s", model.FAST_DEVICE, 1.0),
    ("whole range, a new device's limits", model.NEW_DEVICE, 1.0),
    ("half range, a new device's limits", model.NEW_DEVICE, 0.5),
]


def plot(path):
    import matplotlib.pyplot as pyplot

    start_s, halt_s, end_s = model.SETTLED_S, model.SETTLED_S + 1.52, model.SETTLED_S + 2.0
    truth = model.stroke(halt_s=halt_s)
    samples = model.sampled(truth, end_s, seed=0)
    times = [t_s - start_s for t_s in model.times(end_s)]
    true = [truth(t_s) for t_s in model.times(end_s)]
    paths = {
        "Ramping to each sample": (model.ramping(samples, end_s), "#d95f02"),
        f"predict_ms = {PREDICT_MS}": (
            model.following(samples, end_s, PREDICT_MS, model.FAST_DEVICE),
            "#1f6fc4",
        ),
    }
    figure, (above, below) = pyplot.subplots(2, sharex=True, figsize=(8, 5), height_ratios=(2, 1))
    above.plot(times, true, color="#bbbbbb", linewidth=4, label="True position")
    arrivals = [each.arrival_s - start_s for each in samples]
    above.plot(
        arrivals, [each.value for each in samples], ".", color="black", label="Samples, as they arrive"
    )
    for label, (values, colour) in paths.items():
        above.plot(times, values, color=colour, label=label)
        below.plot(times, [value - right for value, right in zip(values, true, strict=True)], color=colour)
    above.annotate(
        "sudden halt", (halt_s - start_s, truth(halt_s)), (1.68, 0.7), arrowprops={"arrowstyle": "->"}
    )
    above.set(ylabel="Position of the modelled axis", xlim=(0, end_s - start_s))
    below.set(xlabel="Seconds", ylabel="Error", ylim=(-0.25, 0.25))
    below.grid(axis="y")
    figure.legend(loc="upper center", ncols=4, frameon=False, fontsize=9)
    figure.savefig(path, dpi=100, bbox_inches="tight")


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--plot", metavar="FILE")
    if path := parser.parse_args().plot:
        plot(path)
    all_met = True
    for title, limits, travel in CASES:
        ratio = statistics.mean(model.error_ratio(PREDICT_MS, limits, travel, seed=seed) for seed in SEEDS)
        worst = max(model.overshoot(PREDICT_MS, limits, at_s, travel, n) for n, at_s in enumerate(HALTS_S))
        print(title)
        for text, met in (
            (f"RMS error {ratio:.3f} of ramping's (target {TARGET_RATIO})", ratio <= TARGET_RATIO),
            (
                f"worst overshoot {worst:.1%} of travel (target {TARGET_OVERSHOOT:.0%})",
                worst <= TARGET_OVERSHOOT,
            ),
        ):
            print(f"  {text}: {'met' if met else 'NOT met'}")
            all_met &= met
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
