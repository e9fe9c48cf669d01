"""Seeded tile pictures, with each kind of damage that a game, a driver or a desktop can do."""

import io
import math
import random

import numpy as np
import qrcode
from PIL import Image, ImageDraw, ImageFilter, ImageOps

from sensa_tray.inputs.tiles.packet import Measurement, pack, unpack
from sensa_tray.simulation.tile_picture import draw_modules, draw_tile, modules_of

WHITE = (255, 255, 255)
FINDER_CORNERS = ((0, 0), (26, 0), (0, 26))


def random_measurement(rng, producer=None, frame=None):
    """Already rounded as a packet rounds it."""
    x, y, z = (rng.uniform(-2, 2) for _ in range(3))
    right, forward = (tuple(rng.uniform(-2, 2) for _ in range(3)) for _ in range(2))
    producer, frame = producer or rng.randint(1, 65535), rng.randrange(65536) if frame is None else frame
    return unpack(pack(Measurement(producer, frame, x, y + 1, z, right, forward, rng.uniform(0.2, 3))))


def tile(report, size=196):
    return Image.fromarray(draw_tile(report, size)).convert("RGB")


def tile_of_packet(packet, size=196, mask=None):
    return Image.fromarray(draw_modules(modules_of(packet, mask), size)).convert("RGB")


def other_code(data, version=None, level=qrcode.ERROR_CORRECT_H):
    code = qrcode.QRCode(version, level, box_size=4, border=8)
    code.add_data(data, optimize=0)
    return code.make_image().get_image().convert("RGB")


def _pixels(image, change):
    return Image.fromarray(change(np.asarray(image, np.float64)).round().clip(0, 255).astype(np.uint8))


def _box(image, left, top, width, height):
    return [round((8 + edge) * image.width / 49) for edge in (left, top, left + width, top + height)]


def cover(image, left, top, width, height, colour):
    """In modules from the symbol's top left. `colour` is a grey level or a colour."""
    image = image.copy()
    image.paste((colour,) * 3 if isinstance(colour, int) else colour, _box(image, left, top, width, height))
    return image


def _patch(image, rng, side, colour):
    slack = max(17 - side, 2)
    left, top = ((33 - side + rng.uniform(-slack, slack)) / 2 for _ in range(2))
    if rng.random() < 0.5:
        left, top = round(left), round(top)
    return cover(image, left, top, side, side, colour)


def grey_cover(image, rng):
    return _patch(image, rng, rng.randint(6, 17), rng.randint(90, 165))


def black_cover(image, rng):
    return _patch(image, rng, rng.randint(6, 17), rng.randint(0, 20))


def white_cover(image, rng):
    return _patch(image, rng, rng.randint(6, 17), rng.randint(235, 255))


def large_cover(image, rng):
    return _patch(image, rng, 19, rng.choice((0, 128, 255)))


def bar(image, rng):
    place, thickness, grey = rng.randint(9, 18), rng.randint(1, 7), rng.choice((0, 110, 128, 150, 255))
    return cover(image, *rng.choice(((0, place, 33, thickness), (place, 0, thickness, 33))), grey)


def busy_cover(image, rng):
    """Black and white like the tile itself, so that nothing marks it as damage."""
    side = rng.randint(5, 12)
    box = _box(image, rng.randint(8, 25 - side), rng.randint(8, 25 - side), side, side)
    speckles = Image.frombytes("L", (side, side), rng.randbytes(side * side)).point(lambda v: 255 * (v > 127))
    image = image.copy()
    image.paste(speckles.resize((box[2] - box[0], box[3] - box[1]), Image.Resampling.NEAREST), box)
    return image


def finder_covered(image, rng, count=1):
    for left, top in rng.sample(FINDER_CORNERS, count):
        spill = rng.choice((0, 0, 1, 2))
        grey = rng.choice((0, 128, 255))
        image = cover(image, left - spill, top - spill, 7 + 2 * spill, 7 + 2 * spill, grey)
    return image


def resampled(image, rng):
    method = rng.choice((Image.Resampling.BILINEAR, Image.Resampling.BICUBIC, Image.Resampling.LANCZOS))
    return image.resize((rng.randint(196, 400),) * 2, method)


def stretched(image, rng):
    return image.resize((rng.randint(196, 300), rng.randint(196, 300)), Image.Resampling.BILINEAR)


def undersized(image, rng):
    return image.resize((rng.randint(125, 190),) * 2, Image.Resampling.BOX)


def turned(image, rng):
    return image.transpose(rng.choice(list(Image.Transpose)))


def rotated(image, rng):
    return image.rotate(rng.uniform(0, 360), Image.Resampling.BILINEAR, fillcolor=WHITE)


def shifted(image, rng):
    x, y = (rng.uniform(-4, 4) * image.width / 49 for _ in range(2))
    behind = (rng.choice((255, 30, 128)),) * 3
    return image.rotate(0, Image.Resampling.BILINEAR, translate=(x, y), fillcolor=behind)


def perspective(image, rng):
    side = image.width
    inset = rng.uniform(0.02, 0.15) * side
    rows = []
    seen = ((inset, 0), (side - inset, 0), (side, side), (0, side))
    for (x, y), (u, v) in zip(seen, ((0, 0), (side, 0), (side, side), (0, side)), strict=True):
        rows += [(x, y, 1, 0, 0, 0, -u * x, -u * y, u), (0, 0, 0, x, y, 1, -v * x, -v * y, v)]
    terms = np.linalg.solve(np.array(rows)[:, :8], np.array(rows)[:, 8]).tolist()
    tilted = image.transform(
        image.size, Image.Transform.PERSPECTIVE, terms, Image.Resampling.BILINEAR, fillcolor=WHITE
    )
    return turned(tilted, rng)


def _blur(image, modules):
    return image.filter(ImageFilter.GaussianBlur(modules * image.width / 49))


def blurred(image, rng):
    return _blur(image, rng.uniform(0.15, 0.55))


def jpeg(image, rng):
    file = io.BytesIO()
    image.save(file, "JPEG", quality=rng.choice((5, 8, 15, 30, 75)))
    return Image.open(file).convert("RGB")


def noisy(image, rng):
    noise = np.random.default_rng(rng.getrandbits(32))
    shape = (image.height, image.width, rng.choice((1, 3)))
    return _pixels(image, lambda pixels: pixels + noise.normal(0, rng.uniform(10, 45), shape))


def low_contrast(image, rng):
    span = rng.uniform(25, 130)
    black = rng.uniform(0, 255 - span)
    return _pixels(image, lambda pixels: black + pixels * span / 255)


def tone_mapped(image, rng):
    exposure, lift = rng.uniform(0.5, 8), rng.uniform(0, 0.3)
    return _pixels(
        image, lambda pixels: 255 * (1 - 1 / (1 + exposure * (pixels / 255) ** 2.2 + lift)) ** 0.45
    )


def bloom(image, rng):
    glow = rng.uniform(0.2, 0.9) * np.asarray(_blur(image, rng.uniform(0.5, 2)))
    return _pixels(image, lambda pixels: pixels + glow)


def tinted(image, rng):
    black = np.array([rng.randint(0, 90) for _ in range(3)])
    white = np.array(rng.sample((255, rng.randint(150, 255), rng.randint(90, 255)), 3))
    return _pixels(image, lambda pixels: black + pixels * (white - black) / 255)


def shaded(image, rng):
    angle, darkest = rng.uniform(0, math.tau), rng.uniform(0.15, 0.6)
    rows, columns = np.indices((image.height, image.width))
    ramp = rows * math.sin(angle) + columns * math.cos(angle)
    light = np.interp(ramp, (ramp.min(), ramp.max()), (darkest, 1))
    return _pixels(image, lambda pixels: pixels * light[..., None])


def inverted(image, rng):
    return ImageOps.invert(image)


def _one_of_each(*groups):
    def damage(image, rng):
        for group in groups:
            image = rng.choice(group)(image, rng)
        return image

    return damage


_COVERS = (grey_cover, black_cover, white_cover, bar, finder_covered)
_MOVES = (shifted, turned, rotated, resampled, stretched, perspective)
_FILTERS = (jpeg, bloom, tinted, low_contrast, tone_mapped, shaded, noisy, blurred)

KINDS = {
    **{kind.__name__: kind for kind in (*_COVERS, *_MOVES, *_FILTERS)},
    **{kind.__name__: kind for kind in (large_cover, busy_cover, undersized, inverted)},
    "two_finders_covered": _one_of_each([lambda image, rng: finder_covered(image, rng, 2)], [shifted]),
    "cover_and_move": _one_of_each(_COVERS, _MOVES),
    "bloom_resampled_jpeg": _one_of_each([bloom], [resampled], [jpeg]),
    "cover_move_and_filter": _one_of_each(_COVERS, _MOVES, _FILTERS),
}


def damaged(kind, seed):
    """A measurement, and its picture."""
    rng = random.Random(f"{kind} {seed}")
    measurement = random_measurement(rng)
    return measurement, KINDS[kind](tile(measurement, rng.choice((196, 196, 216, 250, 294))), rng)


def torn(seed):
    """Two frames, and a picture with the top of one and the bottom of the other."""
    rng = random.Random(f"torn {seed}")
    first = random_measurement(rng)
    second = random_measurement(rng, first.producer, (first.frame + 1) % 65536)
    mask = rng.choice((None, rng.randrange(8)))
    image, below = (tile_of_packet(pack(each), mask=mask) for each in (first, second))
    box = (0, rng.randint(32, 164), 196, 196)
    image.paste(below.crop(box), box)
    return (first, second), image


def desktop(seed, count=4, damage=None):
    """Each tile's rectangle and measurement, and 1920x1080 of windows, text, a QR code and those tiles."""
    rng = random.Random(f"desktop {seed}")
    image = Image.linear_gradient("L").resize((1920, 1080)).convert("RGB")
    draw = ImageDraw.Draw(image)
    for _ in range(12):
        left, top, paper = rng.randrange(1500), rng.randrange(800), rng.choice((20, 240))
        draw.rectangle((left, top, left + 500, top + 300), (paper,) * 3, (60, 90, 200), 3)
        lines = ("".join(rng.choices("abdeghilmnopqrstu0O8   ", k=50)) for _ in range(12))
        draw.text((left + 8, top + 8), "\n".join(lines), (255 - paper,) * 3, font_size=rng.randint(12, 20))
    places = rng.sample([(480 * column, 540 * row) for column in range(4) for row in range(2)], count + 1)
    image.paste(other_code("https://example.org/some/page/32"), places.pop())
    tiles = {}
    for left, top in places:
        measurement, side = random_measurement(rng), rng.choice((196, 216, 245, 270, 392))
        left, top = left + rng.randrange(480 - side), top + rng.randrange(540 - side)
        picture = tile(measurement, side)
        image.paste(damage(picture, rng) if damage else picture, (left, top))
        tiles[left, top, side, side] = measurement
    return tiles, image
