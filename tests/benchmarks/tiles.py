"""The tile reader beside plain zxing-cpp: speed, and how much damage each can read through.

python -m tests.benchmarks.tiles [PICTURES_PER_KIND [FIRST_SEED]]
"""

import json
import os
import random
import statistics
import sys
import tempfile
import time
import timeit
from itertools import chain
from pathlib import Path
from unittest import mock

import numpy as np
import zxingcpp
from PIL import Image

from sensa_tray.inputs.tiles.decoder import TileDecoder
from sensa_tray.inputs.tiles.feed import Changes
from sensa_tray.inputs.tiles.packet import Measurement, unpack
from sensa_tray.inputs.tiles.picture import picture_of, shot_of
from sensa_tray.inputs.tiles.reader import CYCLE_S, Reader
from sensa_tray.inputs.tiles.regions import Rect
from sensa_tray.inputs.tiles.screen import Desktop as Capture
from sensa_tray.inputs.tiles.search import find_tiles
from sensa_tray.inputs.tiles.track import Track
from tests.rigs import tile_damage
from tests.rigs.desktop import Desktop
from tests.rigs.needs import REPOSITORY
from tests.rigs.tile_screen import FILM_LAYOUTS, Film, film_frames

VECTORS = REPOSITORY.parent / "shared" / "vectors" / "tiles"
# Neither the tests nor any tuning used seeds from here on.
FIRST_SEED = 1_000_000


def verdict(met):
    return "met" if met else "MISSED"


def zxing_read(grey):
    return zxingcpp.read_barcodes(grey, formats=zxingcpp.BarcodeFormat.QRCode)


def best_us(function, items):
    timer = timeit.Timer(lambda: [function(item) for item in items], timer=time.process_time)
    return min(timer.repeat(repeat=15, number=1)) / len(items) * 1e6


def locked_tile():
    rng = random.Random(1)
    measurements = [tile_damage.random_measurement(rng, 42) for _ in range(200)]
    clean = [tile_damage.tile(each) for each in measurements]
    zxing_us = best_us(zxing_read, [np.asarray(image.convert("L")) for image in clean])
    print(f"One 196 px tile: zxing-cpp {zxing_us:.0f} us")
    ratios = {}
    for name, images in (
        ("clean", clean),
        ("covered", [tile_damage.cover(i, 9, 9, 15, 15, 0) for i in clean]),
    ):
        shots, decoder = [shot_of(picture_of(image)) for image in images], TileDecoder(42)
        for shot in shots:
            decoder.glance(shot) or decoder.study(shot, shot.rect)
        assert [decoder.glance(shot) for shot in shots] == measurements
        ours_us = best_us(decoder.glance, shots)
        ratios[name] = zxing_us / ours_us
        print(f"  locked and {name}: {ours_us:.1f} us, {ratios[name]:.1f} times faster")
    print(f"  target, 5 times when clean: {verdict(ratios['clean'] >= 5)}")
    return ratios["clean"] >= 5


def sixteen_tiles(desktop, layout, damage):
    film, screen, changes = Film(desktop.x, film_frames(layout, damage)), Capture(), Changes()
    tracks = {n: Track(n, Rect(*place, 196, 196)) for n, place in enumerate(FILM_LAYOUTS[layout], 1)}
    reader, times_s, cpu_s, frames = Reader(screen), [], [], []
    for number in range(-60, 120):
        film.show(number)
        events, start_s, start_cpu_s = [], time.perf_counter(), time.process_time()
        reader.cycle(
            list(tracks.values()),
            lambda e=events: e.extend(chain(*changes.batches(tracks, time.perf_counter()))),
        )
        if number >= 0:
            times_s.append(time.perf_counter() - start_s)
            cpu_s.append(time.process_time() - start_cpu_s)
            frames.append(len(events) / 12 / len(tracks))
    screen.close()
    median_s, p95_s = statistics.median(times_s), statistics.quantiles(times_s, n=20)[-1]
    print(
        f"  {layout}, {damage}: median {median_s * 1e3:.2f} ms ({median_s / CYCLE_S:.0%} of a frame), "
        f"p95 {p95_s * 1e3:.2f} ms, our own CPU {statistics.median(cpu_s) * 1e3:.2f} ms; "
        f"{statistics.mean(frames):.0%} of frames delivered"
    )
    return median_s <= CYCLE_S / 4 and min(frames) == 1


def whole_cycle():
    print("16 tiles on a 1920x1080 X screen, from capture to events:")
    with (
        tempfile.TemporaryDirectory() as folder,
        Desktop(Path(folder), size=(1920, 1080)) as desktop,
        mock.patch.dict(os.environ, DISPLAY=desktop.env["DISPLAY"], WAYLAND_DISPLAY=""),
    ):
        met = all([sixteen_tiles(desktop, layout, "clean") for layout in FILM_LAYOUTS])  # noqa: C419
        for damage in ("steady cover", "moving cover"):
            sixteen_tiles(desktop, "together", damage)
    print(f"  target, a quarter of a frame when clean: {verdict(met)}")
    return met


def both_readings(image):
    ours = [sighting.report for sighting in find_tiles(picture_of(image))]
    theirs = [unpack(code.bytes) for code in zxing_read(image.convert("L"))]
    return [{report for report in reports if isinstance(report, Measurement)} for reports in (ours, theirs)]


def conformance():
    if not VECTORS.exists():
        print("The conformance pictures are absent.")
        return True
    read, wrong, total = np.zeros(2, int), np.zeros(2, int), 0
    for entry in json.loads((VECTORS / "manifest.json").read_text()):
        with Image.open(VECTORS / entry["file"]) as image:
            readings = both_readings(image.convert("RGB"))
        listed = [*entry.get("tiles", [entry]), entry.get("alternative", {})] * (entry["expect"] != "reject")
        allowed = {unpack(bytes.fromhex(each["packet"])) for each in listed if "packet" in each}
        wrong += [bool(reports - allowed) for reports in readings]
        if entry["expect"] == "decode":
            read, total = read + np.array([reports == allowed for reports in readings]), total + 1
    met = read[0] >= 87 and not wrong[0]
    print(f"Conformance pictures read, of {total}: {read[0]} (zxing-cpp {read[1]})")
    print(f"  wrongly accepted: {wrong[0]} (zxing-cpp {wrong[1]}); target 87 and none: {verdict(met)}")
    return met


def generated(count, first_seed):
    print(f"Generated pictures read, of {count} a kind (ours, zxing-cpp):")
    totals, wrong = np.zeros(2, int), 0
    for kind in tile_damage.KINDS:
        read = np.zeros(2, int)
        for seed in range(first_seed, first_seed + count):
            measurement, image = tile_damage.damaged(kind, seed)
            readings = both_readings(image)
            read += [measurement in reports for reports in readings]
            wrong += len(readings[0] - {measurement})
        print(f"  {kind:<24}{read[0]:5}{read[1]:5}")
        totals += read
    print(
        f"  all {count * len(tile_damage.KINDS)}: {totals[0]} (zxing-cpp {totals[1]}); wrong values: {wrong}"
    )
    return not wrong


def main(count=30, first_seed=FIRST_SEED):
    return 0 if all([locked_tile(), whole_cycle(), conformance(), generated(count, first_seed)]) else 1


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
