import re

import pytest

from sensa_tray.simulation.catalogue import make_scene
from sensa_tray.workbench import glossary, texts
from tests.rigs import needs, trackers

pytestmark = pytest.mark.portable


def entry_for(name):
    found = (each for each in glossary.for_page() if re.match(each["pattern"], name))
    return next((f"{each['family']}.{each['key']}" for each in found), None)


def test_the_manual_is_what_the_catalogue_generates():
    manual = (needs.REPOSITORY / "docs" / "parameters.md").read_text(encoding="utf-8")
    assert manual == glossary.markdown(), "run: python -m sensa_tray.workbench.glossary docs/parameters.md"


def test_every_known_name_has_a_meaning_a_unit_a_use_and_a_source():
    for each in glossary.for_page():
        keys = [f"{each['family']}.{each['key']}.{part}" for part in ("title", "what", "use")]
        keys += [f"unit.{each['unit']}", f"{each['family']}.source"]
        assert {f"glossary.{key}" for key in keys} <= set(texts.catalogue())


def test_every_field_of_every_tracker_is_explained_by_its_own_family():
    samples = {
        "anchors": trackers.anchors(0.1),
        "direct": trackers.contact(0.1),
        "shader": trackers.tile(0.1),
        "reference": [
            name for scene in ("point", "handle", "paired-pose") for name in make_scene(scene).values_at(0)
        ],
    }
    for family, sample in samples.items():
        assert {str(entry_for(name)).partition(".")[0] for name in sample} == {family}


@pytest.mark.parametrize(
    ("name", "entry"),
    [
        ("OGB/Socket/My hand/DepthOthers", "sps3.socket_depth"),
        ("OGB/Socket/A/DepthSelf_CollisionTag_SPS/Plug/_public/self/12345", "reports.tag"),
        ("OGB/Plug/A/LengthMult2", "sps3.plug_length"),
        ("OGB/Orf/A/PenOthers", "classic.socket_legacy"),
        ("OGB/Orf/A/PenOthersNewTip", "classic.tip"),
        ("OGB/Pen/A/FrotOthersClose", "classic.close"),
        ("VFH/Zone/Touch/Head/Self", "classic.zone"),
        ("TPS_Internal/Orf/0/Depth_In", "tps.socket"),
        ("Sensa/Select/ShaderCapture_1", "menu.tile"),
        ("Sensa/Body/Aux0/Vibrate_Ratio", "raycast.ratio"),
        ("Hand_SenderLossyScaleZ", "reports.scale"),
        ("HeadPat", None),
        ("OGB/Orf/A/B/PenOthers", None),
    ],
)
def test_a_name_finds_its_entry(name, entry):
    assert entry_for(name) == entry
