from types import SimpleNamespace
from typing import get_args, get_type_hints

import pytest

from sensa_tray.errors import FieldError
from sensa_tray.features.posy.api import PreviewPosy
from sensa_tray.features.posy.service import PosyService
from sensa_tray.features.posy.settings import relay_label
from sensa_tray.features.posy.views import Previewer, _advice
from sensa_tray.inputs.posy.declaration import PARTS, Declaration

pytestmark = pytest.mark.portable


def previews(seconds=1, **choice):
    previewer = Previewer()
    return [previewer.show(PreviewPosy(**choice), step / 10) for step in range(10 * seconds)]


@pytest.mark.parametrize("pose", get_args(get_type_hints(PreviewPosy)["pose"]))
def test_with_every_part_declared_the_whole_figure_arrives(pose):
    preview = previews(pose=pose, parts=tuple(PARTS))[-1]
    assert len(preview.arrived.lines) == len(preview.sent.lines)
    assert preview.arrived.values["blush"] > 0
    # A moving body is behind by the transit and the buffer; in the T-pose only the fingers move.
    assert preview.error_m < (0.03 if pose == "t_pose" else 0.3)


def test_only_declared_parts_are_drawn():
    preview = previews(parts=("bones", "toes", "wings"))[-1]
    assert preview.parts == ("bones",)
    assert {part for part, _, _ in preview.arrived.lines} == {"bones"}
    assert preview.arrived.values == {}


def test_loss_shows_as_guessing_and_then_as_no_figure():
    assert {preview.state for preview in previews(3)} == {"live"}
    assert {preview.state for preview in previews(9, loss=0.8)} == {"live", "guessing", "stale"}
    assert all(preview.arrived is None for preview in previews(loss=1))


def test_an_address_is_shown_without_its_secrets():
    assert relay_label(" WSS://me:hush@[::1]:8443/room?key=hush ") == "wss://[::1]:8443"


@pytest.mark.parametrize(
    "url", ["", "host:1", "http://host", "ws://", "ws://host:99999", "ws://a b", "ws://[::1"]
)
def test_a_bad_address_is_refused(url):
    with pytest.raises(FieldError, match="ws://HOST:PORT"):
        relay_label(url)


def test_each_page_has_a_preview_of_its_own():
    show = PosyService(SimpleNamespace()).handlers()[PreviewPosy]
    assert show(PreviewPosy(session="one")).arrived
    assert show(PreviewPosy(session="other", loss=1)).arrived is None
    assert show(PreviewPosy(session="one")).arrived


@pytest.mark.parametrize(
    ("name", "sends", "part"),
    [
        ("jawOpen", ["perfect_sync"], "expressions"),
        ("jawOpen", ["expressions"], "perfect_sync"),
        ("leftToes", ["bones", "toes"], "legs"),
        ("leftFoot", ["legs"], "bones"),
        ("leftIndexTip", ["fingers"], "bones"),
        ("leftIndexCurl", [], "fingers"),
    ],
)
def test_the_advice_names_the_part_that_is_lacking(name, sends, part):
    declared = Declaration()
    declared.declare(sends, None)
    assert _advice(name, declared).startswith(f'Its sender has to declare "{part}".')
