"""The pictures that SteamVR shows, and what a click on each part of the panel means."""

from dataclasses import dataclass, replace

from PIL import Image, ImageDraw

from sensa_tray.control.panel import Button, DeviceCard, Press, Setting
from sensa_tray.features.steamvr.lettering import Lettering
from sensa_tray.features.steamvr.wire import Scene

# 2.3 MB, the largest raw picture that another program is known to send.
SIZE_PX = 960, 600
NOTICE_SIZE_PX = 640, 120
STOP_WIDTH_PX = 190
_LEFT, _RIGHT, _GAP, _BUTTON = STOP_WIDTH_PX + 16, SIZE_PX[0] - 16, 10, 58
_COLUMN = (_RIGHT - _LEFT - 2 * _GAP) // 3
_DEVICES_A_PAGE, _CHOICES_A_PAGE = 2, 18
_BACK, _KEY, _TEXT, _DIM, _OFF = "#16181d", "#343a46", "#ffffff", "#b6bdc9", "#21242c"
_RED, _GREEN, _AMBER, _BLUE, _GREYED = "#c81e1e", "#15803d", "#fbbf24", "#0369a1", "#697180"
_HEADLINES = {"stopped": "#ff8080", "running": "#4ade80", "problem": _AMBER, "waiting": _TEXT}

Box = tuple[int, int, int, int]


@dataclass(frozen=True)
class Place:
    """Where the user is in the panel."""

    page: int = 0
    # The device ("" for none) and the label of the setting whose choices are open.
    choosing: tuple[str, str] | None = None
    choice_page: int = 0
    # See `Beat.feeling_since`.
    feeling_since: float | None = None


Target = Press | Place


@dataclass(frozen=True)
class Picture:
    image: Image.Image
    targets: list[tuple[Box, Target]]

    def target_at(self, x: float, y: float) -> Target | None:
        return next(
            (each for (x0, y0, x1, y1), each in self.targets if x0 <= x <= x1 and y0 <= y <= y1), None
        )


def panel(scene: Scene, place: Place) -> Picture:
    return _PanelPainter(scene, place).paint()


def notice(text: str, language: str) -> Image.Image:
    canvas = _Canvas(NOTICE_SIZE_PX, language, "#00000000")
    width, height = NOTICE_SIZE_PX
    canvas.draw.rounded_rectangle((0, 0, width - 1, height - 1), 20, _BACK, _DIM, 2)
    canvas.text(text, (20, 0, width - 20, height), 28, lines=3, centred=True)
    return canvas.image


def thumbnail() -> Image.Image:
    canvas = _Canvas((128, 128), "en", "#00000000")
    canvas.draw.ellipse((4, 4, 123, 123), _KEY)
    canvas.text("S", (0, 0, 128, 128), 80, centred=True)
    return canvas.image


class _Canvas:
    def __init__(self, size_px: tuple[int, int], language: str, colour: str) -> None:
        self.image = Image.new("RGBA", size_px, colour)
        self.draw = ImageDraw.Draw(self.image)
        self.letters = Lettering(self.draw, language)

    def text(
        self, text: str, box: Box, size_px: int, colour: str = _TEXT, lines: int = 1, centred: bool = False
    ) -> None:
        x0, y0, x1, y1 = box
        wrapped = self.letters.wrap(text, size_px, x1 - x0, lines)
        for number, line in enumerate(wrapped):
            x = (x0 + x1 - self.letters.width(line, size_px)) / 2 if centred else x0
            y = (y0 + y1) / 2 + (number - (len(wrapped) - 1) / 2) * size_px * 1.25
            self.letters.write(line, x, y, size_px, colour)


class _PanelPainter(_Canvas):
    def __init__(self, scene: Scene, place: Place) -> None:
        super().__init__(SIZE_PX, scene.panel.language, _BACK)
        self._scene, self._panel, self._place = scene, scene.panel, place
        self._targets: list[tuple[Box, Target]] = []

    def paint(self) -> Picture:
        shown = self._panel
        # The whole height, so that it is still Stop if SteamVR counts rows from the other end.
        column = 0, 0, STOP_WIDTH_PX, SIZE_PX[1]
        self.draw.rectangle(column, _RED)
        self.text(shown.stop.label, column, 42, lines=2, centred=True)
        self._targets.append((column, Press("stop")))
        self.text(shown.headline, (_LEFT, 8, _RIGHT, 48), 30, _HEADLINES[shown.state])
        self.text(shown.reason, (_LEFT, 48, _RIGHT, 120), 19, lines=3)
        if setting := self._open_setting():
            self._choices(setting)
        else:
            self._controls()
        return Picture(self.image, self._targets)

    def _open_setting(self) -> Setting | None:
        owners = [("", self._panel.settings), *((card.name, card.settings) for card in self._panel.devices)]
        found = (
            each for name, listed in owners for each in listed if (name, each.label) == self._place.choosing
        )
        return next(found, None)

    def _controls(self) -> None:
        shown, place = self._panel, self._place
        self._button(shown.resume.label, _cell(0, 124), shown.resume.press, _GREEN)
        self._button(shown.pause.label, _cell(1, 124), shown.pause.press)
        feeling = place.feeling_since is not None
        toggled = replace(place, feeling_since=None if feeling else shown.stop_id)
        may_feel = shown.state != "stopped"
        self._button(
            self._scene.feel_label, _cell(2, 124), toggled if may_feel else None, _BLUE if feeling else _KEY
        )
        self._settings("", shown.settings, 188)
        pages = _pages(len(shown.devices), _DEVICES_A_PAGE)
        page = place.page % pages
        for row, card in enumerate(shown.devices[page * _DEVICES_A_PAGE :][:_DEVICES_A_PAGE]):
            self._device(card, 282 + 128 * row)
        if pages > 1:
            self.text(self._scene.devices_label, (_cell(2, 188)[0], 188, _RIGHT, 214), 17, _DIM)
            self._button(f"{page + 1} / {pages}  >", _cell(2, 214), replace(place, page=page + 1))
        if activate := self._scene.activate:
            # Far from Resume, so that a double click cannot do both.
            self._button(activate.label, _cell(2, 538), activate.press, _GREEN)
            self.text(self._scene.footer, (_LEFT, 540, _cell(1, 538)[2], 596), 15, _DIM, lines=3)
        else:
            self.text(self._scene.footer, (_LEFT, 540, _RIGHT, 596), 18, _DIM, lines=2)

    def _device(self, card: DeviceCard, top: int) -> None:
        self.draw.line((_LEFT, top, _RIGHT, top), _KEY, 2)
        split = _cell(2, top)[0]
        self.text(card.name, (_LEFT, top + 4, split - _GAP, top + 36), 24)
        self.text(card.detail, (split, top + 4, _RIGHT, top + 36), 20, _AMBER if card.warns else _DIM)
        self._settings(card.name, card.settings, top + 35)

    def _settings(self, owner: str, settings: tuple[Setting, ...], top: int) -> None:
        for column, setting in enumerate(settings):
            x0, y0, x1, y1 = box = _cell(column, top + 26)
            self.text(setting.label, (x0, top, x1, y0), 17, _DIM)
            if setting.choices:
                self._button(
                    setting.value, box, replace(self._place, choosing=(owner, setting.label), choice_page=0)
                )
                self.draw.polygon([(x1 - 20, y1 - 16), (x1 - 8, y1 - 16), (x1 - 14, y1 - 8)], _DIM)
            else:
                self._step((x0, y0, x0 + _BUTTON, y1), setting.less, plus=False)
                self.text(setting.value, (x0 + _BUTTON, y0, x1 - _BUTTON, y1), 23, centred=True)
                self._step((x1 - _BUTTON, y0, x1, y1), setting.more, plus=True)

    def _choices(self, setting: Setting) -> None:
        place, pages = self._place, _pages(len(setting.choices), _CHOICES_A_PAGE)
        page = place.choice_page % pages
        self._button(self._scene.back_label, _cell(2, 124), replace(place, choosing=None))
        self.text(setting.label, _cell(0, 124), 24, _DIM)
        if pages > 1:
            self._button(f"{page + 1} / {pages}  >", _cell(1, 124), replace(place, choice_page=page + 1))
        listed: tuple[Button, ...] = setting.choices[page * _CHOICES_A_PAGE :][:_CHOICES_A_PAGE]
        for number, choice in enumerate(listed):
            box = _cell(number % 3, 200 + 66 * (number // 3))
            self._button(choice.label, box, choice.press, _BLUE if choice.chosen else _KEY)

    def _step(self, box: Box, press: Press | None, plus: bool) -> None:
        self._button("", box, press)
        x, y, colour = (box[0] + box[2]) // 2, (box[1] + box[3]) // 2, _TEXT if press else _GREYED
        self.draw.rectangle((x - 12, y - 2, x + 12, y + 2), colour)
        if plus:
            self.draw.rectangle((x - 2, y - 12, x + 2, y + 12), colour)

    def _button(self, label: str, box: Box, target: Target | None, colour: str = _KEY) -> None:
        self.draw.rounded_rectangle(box, 10, colour if target else _OFF)
        inside = box[0] + 6, box[1], box[2] - 6, box[3]
        self.text(label, inside, 21, _TEXT if target else _GREYED, lines=2, centred=True)
        if target:
            self._targets.append((box, target))


def _cell(column: int, top: int) -> Box:
    left = _LEFT + column * (_COLUMN + _GAP)
    return left, top, left + _COLUMN, top + _BUTTON


def _pages(count: int, a_page: int) -> int:
    return max(1, -(-count // a_page))
