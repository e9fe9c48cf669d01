"""Text in the system's fonts. Pillow takes one font at a time, and a name can be in any script."""

import contextlib
import functools
import itertools
import re

from PIL import ImageDraw, ImageFont

from sensa_tray.plain_text import printable

# A file and the face's number in it. Those of Windows come first, and are in every edition's base set.
Face = tuple[str, int]
_LATIN = (("segoeui.ttf", 0), ("DejaVuSans.ttf", 0), ("NotoSans-Regular.ttf", 0), ("tahoma.ttf", 0))
_CHINESE = (("msyh.ttc", 0), ("simsun.ttc", 0), ("NotoSansCJK-Regular.ttc", 2), ("wqy-microhei.ttc", 0))
_JAPANESE = (("YuGothM.ttc", 0), ("msgothic.ttc", 0), ("NotoSansCJK-Regular.ttc", 0))
_OTHERS = (("malgun.ttf", 0), ("seguisym.ttf", 0))
# Chinese and Japanese draw many of the same characters differently.
_FACES = {
    "en": (*_LATIN, *_CHINESE, *_JAPANESE, *_OTHERS),
    "zh": (*_CHINESE, *_JAPANESE, *_LATIN, *_OTHERS),
    "ja": (*_JAPANESE, *_CHINESE, *_LATIN, *_OTHERS),
}
_SAMPLES = {"en": "", "zh": "紧设", "ja": "緊デ"}
_IN_NO_FONT = "\U0010fffd"
_PROBE_PX = 20
_MAX_CHARACTERS = 400
# A line can break after a space or a CJK character, but not before CJK punctuation.
_WORD = re.compile("(?:[^ \u3000-\uffef]+|.)[\u3001\u3002\uff0c\uff1a\u201d\u300d\uff09]* *")


def languages() -> tuple[str, ...]:
    return tuple(each for each, sample in _SAMPLES.items() if all(_face_for(c, each) for c in sample))


class Lettering:
    def __init__(self, draw: ImageDraw.ImageDraw, language: str) -> None:
        self._draw, self._language = draw, language

    def width(self, text: str, size_px: int) -> float:
        return sum(_advance(character, self._language, size_px) for character in text)

    def wrap(self, text: str, size_px: int, width_px: float, most: int) -> list[str]:
        lines = [""]
        for word in _WORD.findall(printable(text[:_MAX_CHARACTERS])):
            if lines[-1] and len(lines) < most and self.width(lines[-1] + word.rstrip(), size_px) > width_px:
                lines.append("")
            lines[-1] += word
        return [self._cut(line.rstrip(), size_px, width_px) for line in lines]

    def write(self, line: str, x: float, middle_y: float, size_px: int, colour: str) -> None:
        for face, characters in itertools.groupby(line, lambda c: _face_for(c, self._language)):
            run, font = "".join(characters), _font(face, size_px)
            self._draw.text((x, middle_y + 0.36 * size_px), run, colour, font, anchor="ls")
            x += font.getlength(run)

    def _cut(self, line: str, size_px: int, width_px: float) -> str:
        if self.width(line, size_px) <= width_px:
            return line
        room_px = width_px - self.width("…", size_px)
        ends_px = itertools.accumulate(self.width(character, size_px) for character in line)
        return line[: sum(end_px <= room_px for end_px in ends_px)].rstrip() + "…"


@functools.lru_cache(8192)
def _advance(character: str, language: str, size_px: int) -> float:
    return _font(_face_for(character, language), size_px).getlength(character)


@functools.lru_cache(4096)
def _face_for(character: str, language: str) -> Face | None:
    def shape(face: Face, text: str) -> bytes:
        return bytes(_font(face, _PROBE_PX).getmask(text))

    for face in filter(_path_of, _FACES[language]):
        if character == " " or shape(face, character) != shape(face, _IN_NO_FONT):
            return face
    return None


@functools.cache
def _path_of(face: Face) -> str:
    with contextlib.suppress(OSError):
        return str(ImageFont.truetype(face[0], index=face[1]).path)
    return ""


@functools.cache
def _font(face: Face | None, size_px: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    if face is None:
        return ImageFont.load_default(size_px)
    return ImageFont.truetype(_path_of(face), size_px, face[1], layout_engine=ImageFont.Layout.BASIC)
