"""`follow` and `natural` through simulated evenings, beside `direct` and a model of OscGoesBrrr's defaults.

python -m tests.benchmarks.feel [--plot docs/images/feel.png]

It runs on a virtual clock, so its figures are the same on every machine.
"""

import argparse
import sys
from statistics import mean

from sensa_tray.simulation.evening import Evening
from tests.rigs import evening_model as model

RATES_HZ = (0.5, 1, 2, 3)
# The feels were tuned on seeds 0 to 2, so these are others.
SEEDS = range(3, 13)
SECONDS = 25
COLOURS = {"direct": "#d95f02", "follow": "#1f6fc4", "natural": "#1f6fc4", "polled": "#7a9a5a"}


def paths_of(evening):
    paths = {name: model.stroker(evening, name) for name in ("direct", "follow")}
    return paths | {"polled": model.polled_stroker(evening)}


def stroker_targets(hz):
    runs = []
    for seed in SEEDS:
        evening = model.evening_of(hz, seed, SECONDS)
        runs.append({name: model.figures(evening, path, hz) for name, path in paths_of(evening).items()})
    means = {}
    for name in runs[0]:
        length, lag_s, error = (mean(run[name][index] for run in runs) for index in range(3))
        peaks = [peak for run in runs for peak in run[name].hitch_peaks]
        means[name] = (length / model.allowed_length(hz), lag_s, error, mean(peaks), max(peaks))
        text = "stroke {:.1%}, lag {:.3f} s, RMS error {:.3f}, peak {:.0f}, at worst {:.0f}".format(
            *means[name]
        )
        print(f"{hz} Hz {name}: {text} ({len(peaks)} hitches)", flush=True)
    ours, direct = means["follow"], means["direct"]
    return {
        f"{hz} Hz: 90% of the allowed stroke": ours[0] >= 0.9,
        f"{hz} Hz: no more lag": ours[1] <= direct[1],
        f"{hz} Hz: no more error": ours[2] <= direct[2],
        f"{hz} Hz: half the peak acceleration": ours[3] <= direct[3] / 2,
        f"{hz} Hz: half the worst hitch's": ours[4] <= direct[4] / 2,
    }


def motor_targets():
    def run(name, hz, length):
        return [model.motor(model.evening_of(hz, seed, 9, length), name) for seed in SEEDS]

    def strength(name, length):
        return mean(model.settled(each[1]).mean() for each in run(name, 2, length))

    ratios = {name: strength(name, 0.9) / strength(name, 0) for name in ("direct", "natural")}
    lowest = min(model.settled(each[0]).min() for each in run("natural", 0.5, 0.9))
    print(f"2 Hz strokes over a hold: direct {ratios['direct']:.2f}, natural {ratios['natural']:.2f}")
    print(f"natural's lowest step in 0.5 Hz strokes: {lowest * 20:.0f} of 20", flush=True)
    return {"1.5 times a hold": ratios["natural"] >= 1.5, "no drop to zero": lowest > 0}


def plot(path):
    import matplotlib.pyplot as pyplot

    figure, axes = pyplot.subplots(3, figsize=(8, 7.5), layout="constrained")
    for axis, hz in zip(axes, (1, 3), strict=False):
        late = (each for each in model.evening_of(hz, 0, SECONDS).frames if each.time_s > model.SETTLED_S)
        hitch = next(each for each in late if each.hitch_s > 0.15)
        evening = model.evening_of(hz, 0, SECONDS)
        evening.frames = [each for each in evening.frames if each.time_s < hitch.time_s + 1.5]
        t_s = model.times(evening)
        axis.plot(t_s, [evening.true_depth(each) for each in t_s], color="#cccccc", lw=4, label="The partner")
        for name, values in paths_of(evening).items():
            label = "OscGoesBrrr's defaults, modelled" if name == "polled" else name
            axis.plot(t_s, values, color=COLOURS[name], label=label)
        axis.axvspan(hitch.time_s - hitch.hitch_s, hitch.time_s, color="#f3e9c6", label="Hitch")
        axis.set(xlim=(hitch.time_s - 1.2, hitch.time_s + 1.2), ylabel=f"Depth, {hz} Hz")
    axes[0].legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=5, frameon=False, fontsize=9)
    evening = Evening(
        lambda t_s: 0.5 if 3.5 < t_s < 6.125 else model.strokes(0.5 if t_s < 6 else 2)(t_s), 9, 0
    )
    for name in ("direct", "natural"):
        axes[2].plot(model.times(evening), model.motor(evening, name)[1], color=COLOURS[name], label=name)
    axes[2].set(xlabel="Seconds: slow strokes, a hold, then 2 Hz", ylabel="A motor's strength")
    axes[2].legend(loc="lower center", ncols=2, frameon=False, fontsize=9)
    figure.savefig(path, dpi=100)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--plot", metavar="FILE", help="Draw the plot, and measure nothing.")
    if path := parser.parse_args().plot:
        plot(path)
        return 0
    targets = motor_targets()
    for hz in reversed(RATES_HZ):
        targets |= stroker_targets(hz)
    missed = [name for name, met in targets.items() if not met]
    print(f"NOT met: {'; '.join(missed)}" if missed else "Every target is met.")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
