import pytest

from sensa_tray.config.drafts import Draft, MappingDraft, SignalDraft, profile_of
from sensa_tray.errors import BadInputError
from sensa_tray.features.parameters.suggestions import suggest
from sensa_tray.motion.engine import Engine
from sensa_tray.motion.plan import Plan
from sensa_tray.signals.events import Received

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
        (
            "Sensa/Pose/v1/A/Self/Root/A0",
            {"kind": "track", "path": "Sensa/Pose/v1/A/Self", "metric": "depth"},
        ),
        ("Posy/friend/jawOpen", {"kind": "posy", "path": "friend/jawOpen"}),
    ],
)
def test_a_parameter_becomes_a_signal_that_a_profile_accepts(parameter, signal):
    found = suggest(
        parameter, {"Sensa/Body/Aux0/Ray_Hit": True, "Sensa/Body/Aux0/Ray_Ratio": 0.5, "Hand": 0.5}
    )
    assert found.signal == signal
    mapping = MappingDraft({"signal": found.name, "channel": "vibrate"} | found.mapping)
    profile = profile_of(Draft({}, [SignalDraft(found.name, found.signal)], [mapping]))
    assert len(Plan(profile.signals, profile.mappings).curves) == 1


def test_a_test_pattern_is_refused():
    with pytest.raises(BadInputError, match="not a measurement"):
        suggest("Sensa/Diagnostics/Shader/0/X", {})


@pytest.mark.parametrize(
    ("parameter", "rest", "touch", "others", "level"),
    [
        ("Head_Hit", False, True, {}, 1),
        ("Head_Hit", 0.0, 0.6, {"Head_Ratio": 1.0}, 0.6),
        ("Hand_Distance", 0.0, 0.6, {}, 0.6),
        ("Hand_Ratio", 0.0, 0.6, {}, 0.6),
        ("Ray_Ratio", 1.0, 0.25, {"Ray_Hit": True}, 0.75),
        ("Ray_Distance", 4.0, 3.0, {"Ray_Hit": True}, 0.25),
        ("Hand_SenderLocalPositionX", 0.0, -0.5, {}, 0.5),
        ("Hand_SenderVelocityMagnitude", 0.0, 0.5, {}, 0.5),
        ("Hand_PointSeparation", 4.0, 2.0, {}, 0.5),
        ("Pull", 0.0, -0.9, {}, 0.9),
        ("Pull", 0.0, -40.0, {}, 1),
        ("Count", 0, 200, {}, 1),
        ("Light", 0.0, 0.05, {}, 0.05),
        ("a;b", 0.0, 0.5, {"a": 1.0, "b": 1.0, "a-b": 1.0}, 0.5),
        (";", 0.0, 0.5, {}, 0.5),
        (" Pat ", 0.0, 0.5, {"Pat": 1.0}, 0.5),
        ("Two\nlines", 0.0, 0.5, {}, 0.5),
    ],
)
def test_what_was_seen_to_move_drives(parameter, rest, touch, others, level):
    found = suggest(parameter, {**others, parameter: rest}, (min(rest, touch), max(rest, touch)))
    mapping = MappingDraft({"signal": found.name, "channel": "vibrate"} | found.mapping)
    profile = profile_of(Draft({}, [SignalDraft(found.name, found.signal)], [mapping]))
    engine, levels = Engine(Plan(profile.signals, profile.mappings)), []
    for now_s, value in enumerate((rest, touch)):
        engine.step([Received("game", *pair) for pair in {**others, parameter: value}.items()], now_s)
        levels.append(engine.channel_values()["vibrate"])
    assert levels == [0, pytest.approx(level)]
