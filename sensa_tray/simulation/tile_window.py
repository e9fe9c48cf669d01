"""The process behind `TileWindow`: a line of JSON in for each change, and the tiles' regions out."""

import json
import math
import os
import queue
import sys
import threading
import time
import tkinter as tk
from typing import Any

import numpy as np

from sensa_tray.inputs.tiles.packet import Measurement
from sensa_tray.inputs.tiles.symbol import MARGIN, TILE_SIDE
from sensa_tray.simulation.tile_picture import draw_tile

_FRAMES_PER_S = 60
_STROKES_PER_S = 0.5
_COLUMNS = 4


def measurement_at(producer: int, frame: int, t_s: float) -> Measurement:
    """A target in front of the avatar, moving between z = 0 and 0.2."""
    phase = math.tau * _STROKES_PER_S * t_s + producer
    return Measurement(producer, frame, x=0.02 * math.sin(phase), y=0.9, z=0.1 + 0.1 * math.cos(phase))


class _Stage:
    def __init__(self, root: tk.Tk, producers: list[int], size_px: int) -> None:
        self._root, self._size_px = root, size_px
        self._images = {producer: tk.PhotoImage(width=size_px, height=size_px) for producer in producers}
        self._labels = [tk.Label(root, image=image, borderwidth=0) for image in self._images.values()]
        for index, label in enumerate(self._labels):
            label.grid(row=index // _COLUMNS, column=index % _COLUMNS)
        self._start_s, self._first_frame = time.perf_counter(), 0
        self._frozen = False
        self._cover: list[int] | None = None

    def change(self, changes: dict[str, Any]) -> None:
        self._frozen, self._cover = changes.get("frozen", self._frozen), changes.get("cover", self._cover)
        if "frame" in changes:
            self._first_frame = changes["frame"] - int((time.perf_counter() - self._start_s) * _FRAMES_PER_S)
        if "place" in changes:
            self._root.geometry("+{}+{}".format(*changes["place"]))

    def draw(self) -> None:
        t_s = time.perf_counter() - self._start_s
        frame = self._first_frame + int(t_s * _FRAMES_PER_S)
        for producer, image in () if self._frozen else self._images.items():
            pixels = draw_tile(measurement_at(producer, frame, t_s), self._size_px)
            if self._cover:
                left, top, width, height = np.array(self._cover) * self._size_px // TILE_SIDE
                margin = MARGIN * self._size_px // TILE_SIDE
                pixels[margin + top : margin + top + height, margin + left : margin + left + width] = 128
            image.configure(data=b"P5 %d %d 255 " % pixels.shape + pixels.tobytes(), format="PPM")
        self._root.update()

    def regions(self) -> list[list[int]]:
        return [
            [each.winfo_rootx(), each.winfo_rooty(), self._size_px, self._size_px] for each in self._labels
        ]

    def wait_for_next_frame(self) -> None:
        time.sleep((self._start_s - time.perf_counter()) % (1 / _FRAMES_PER_S))


def _answer(**fields: object) -> None:
    os.write(1, json.dumps(fields).encode() + b"\n")


def _follow_parent(requests: queue.SimpleQueue[dict[str, Any]]) -> None:
    for line in sys.stdin.buffer:
        requests.put(json.loads(line))
    os._exit(0)


def main() -> None:
    first = json.loads(sys.stdin.buffer.readline())
    if sys.platform == "win32":
        import mss

        # Opening a capture makes the process count in physical pixels, as the reader does.
        mss.MSS().close()
    try:
        root = tk.Tk(className="Sensa Tray")
    except tk.TclError:
        _answer(error="There is no display to draw tiles on. Run this on a desktop.")
        return
    root.title("Sensa Tray demo")
    root.resizable(False, False)
    root.attributes("-topmost", True)
    root.protocol("WM_DELETE_WINDOW", lambda: os._exit(0))
    stage = _Stage(root, first["producers"], first["size_px"])
    stage.change(first)
    root.wait_visibility()
    requests: queue.SimpleQueue[dict[str, Any]] = queue.SimpleQueue()
    requests.put({})
    threading.Thread(target=_follow_parent, args=(requests,), daemon=True).start()
    while True:
        if asked := not requests.empty():
            stage.change(requests.get())
        stage.draw()
        if asked:
            _answer(regions=stage.regions())
        stage.wait_for_next_frame()


if __name__ == "__main__":
    main()
