"""Screens for the tile reader: one in memory, and a film played on a real X server."""

import contextlib
import multiprocessing
import random
import time

import numpy as np
from PIL import Image

from sensa_tray.inputs.tiles.picture import Shot, picture_of
from sensa_tray.inputs.tiles.regions import Rect, enclosing
from sensa_tray.inputs.tiles.screen import CaptureError
from tests.rigs.tile_damage import cover, random_measurement, tile

FILM_LAYOUTS = {
    "together": [(200 * column, 200 * row) for row in range(4) for column in range(4)],
    "spread out": [(574 * column, 294 * row) for row in range(4) for column in range(4)],
}
_FILM_FRAMES = 32
_FILM_DAMAGE = {
    "clean": lambda image, rng: image,
    "steady cover": lambda image, rng: cover(image, 10, 9, 14, 14, 0),
    "moving cover": lambda image, rng: cover(image, rng.randint(8, 19), rng.randint(8, 19), 13, 13, 128),
    "destroyed": lambda image, rng: cover(image, 8, 8, 25, 25, 128),
}


def film_frames(layout, damage):
    """Producers 1 to 16. Their clocks go once round in the film's length, so that it can loop."""
    rng = random.Random(damage)
    return [
        {
            place: _FILM_DAMAGE[damage](tile(random_measurement(rng, producer, frame)), rng)
            for producer, place in enumerate(FILM_LAYOUTS[layout], 1)
        }
        for frame in range(0, 65536, 65536 // _FILM_FRAMES)
    ]


class FakeScreen:
    """Also the clock, which a capture moves on by `capture_s`."""

    def __init__(self, *monitors):
        self._monitors = [Rect(*monitor) for monitor in monitors or [(0, 0, 1000, 500)]]
        self._whole = enclosing(self._monitors)
        self.now_s = self.capture_s = 0.0
        self.locked = False
        self.grabs = []
        self.after_grab = lambda: None
        self.clear()

    def clear(self):
        self._image = Image.new("RGB", self._whole[2:], (40, 60, 90))

    def show(self, image, left=0, top=0):
        self._image.paste(image, (left - self._whole.left, top - self._whole.top))

    def clock(self):
        return self.now_s

    def monitors(self):
        return self._monitors

    def grab(self, rect):
        assert rect.within(self._whole) == rect
        if self.locked:
            raise CaptureError("The screen is locked.")
        part = rect.moved(-self._whole.left, -self._whole.top)
        shot = Shot(picture_of(self._image.crop((part.left, part.top, part.right, part.bottom))), rect)
        self.grabs.append(rect)
        self.now_s += self.capture_s
        self.after_grab()
        return shot

    def close(self):
        pass


class Film:
    """Pictures kept in the X server, so that showing one costs as little as it does a game."""

    def __init__(self, x, frames):
        """Each frame is a dictionary from (left, top) to a picture."""
        self._x = x
        screen = x.screen()
        self._root, self._context = screen.root, screen.root.create_gc(graphics_exposures=False)
        self._frames = [
            [(self._stored(image, screen.root_depth), image.size, place) for place, image in frame.items()]
            for frame in frames
        ]

    def _stored(self, image, depth):
        pixmap, pixels = self._root.create_pixmap(*image.size, depth), picture_of(image)
        # A request holds at most 256 kB.
        for top in range(0, image.height, 16):
            rows = np.ascontiguousarray(pixels[top : top + 16])
            pixmap.put_image(self._context, 0, top, image.width, len(rows), 2, depth, 0, rows.tobytes())
        # python-xlib takes time in the square of what is queued: minutes, for a whole film.
        self._x.sync()
        return pixmap

    def show(self, number):
        for pixmap, size, place in self._frames[number % len(self._frames)]:
            self._root.copy_area(self._context, pixmap, 0, 0, *size, *place)
        self._x.sync()


@contextlib.contextmanager
def film_playing(display_name, layout, damage):
    """In a process of its own: a thread would delay the one that times the serial port."""
    context = multiprocessing.get_context("spawn")
    loaded = context.Event()
    player = context.Process(target=_play, args=(display_name, layout, damage, loaded), daemon=True)
    player.start()
    try:
        assert loaded.wait(120), "the film did not load"
        yield
    finally:
        player.terminate()
        player.join()


def _play(display_name, layout, damage, loaded):
    # Here, since the portable tests use this module where Xlib is not installed.
    from Xlib.display import Display

    film = Film(Display(display_name), film_frames(layout, damage))
    loaded.set()
    while True:
        time.sleep(-time.perf_counter() % (1 / 60))
        film.show(round(time.perf_counter() * 60))
