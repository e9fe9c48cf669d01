import pytest

from sensa_tray.config.drafts import Draft, MappingDraft, SignalDraft, profile_of
from sensa_tray.errors import BadInputError
from sensa_tray.features.parameters.suggestions import suggest
from sensa_tray.motion.plan import Plan

pytestmark = pytest.mark.portable


@pytest.mark.parametrize(
    ("parameter", "signal"),
    [
        ("Head/Pat", {"kind": "parameter", "path": "Head/Pat"}),
        ("OGB/Orf/A b/PenOthersNewTip", {"kind": "ogb", "path": "socket/A b", "features": ["pen_others"]}),
        ("OGB/Plug/P/TouchSelf", {"kind": "ogb", "path": "plug/P", "features": ["touch_self"]}),
        ("OGB/Touch/Head/Others", {"kind": "ogb", "path": "zone/Head", "features": ["touch_others"]}),
        ("Sensa/SPS/Tip/P2", {"kind": "track", "path": "Sensa/SPS/Tip", "metric": "z"}),
        ("Sensa/Shader/4/Y", {"kind": "track", "path": "Sensa/Shader/4", "metric": "y"}),
        ("Sensa/Body/Aux0/Ray_Hit", {"kind": "raycast", "path": "Sensa/Body/Aux0/Ray", "metric": "ratio"}),
        ("Hand_SenderVelocityMagnitude", {"kind": "contact", "path": "Hand", "metric": "speed"}),
        ("Posy/friend/jawOpen", {"kind": "posy", "path": "friend/jawOpen"}),
    ],
)
def test_a_parameter_becomes_a_signal_that_a_profile_accepts(parameter, signal):
    found = suggest(parameter)
    assert found.signal == signal
    mapping = MappingDraft({"signal": found.name, "channel": "vibrate"} | found.mapping)
    profile = profile_of(Draft({}, [SignalDraft(found.name, found.signal)], [mapping]))
    assert len(Plan(profile.signals, profile.mappings).curves) == 1


def test_a_test_pattern_is_refused():
    with pytest.raises(BadInputError, match="not a measurement"):
        suggest("Sensa/Diagnostics/Shader/0/X")
