import pytest

from sensa_tray.inputs.tiles.freshness import Freshness
from sensa_tray.inputs.tiles.packet import Measurement

pytestmark = pytest.mark.portable


@pytest.mark.parametrize(
    "story",
    [
        pytest.param("65535@0- 65535@.1- 0@.2+ 65534@.3- 0@.6- 1@.7- 2@.8+", id="wrap and reorder"),
        pytest.param("10@0- 11@.1+ 12@2- 12@2.1- 13@2.2+", id="gap"),
        pytest.param("5@0- 6@.02+ 6@.3+ 6@.38- 7@.4- 8@.42+", id="freeze"),
        pytest.param("0@0- 32767@.02+ 65535@.04-", id="half the clock"),
        pytest.param("5@0- 5@.2- 5@.4- 5@.6- 5@.8- 6@.9- 7@1+", id="a still picture"),
        pytest.param("1@0- 2@.02+ ?@.03- 2@.035- 3@.04- 4@.06+", id="unreadable"),
        pytest.param("1@0- 2@.02+ 2'@.03+ 2'@.059+ 3@.06+", id="a fast game shares a frame"),
        pytest.param("1@0- 2@.02+ 2'@.061- 3@.07- 4@.09+", id="other values later"),
        pytest.param("900@0- 901@.02+ 1@.04- 2@.2- 3@.38- 4@.4+", id="a restarted game"),
    ],
)
def test_frames_at_times(story):
    freshness = Freshness()
    for step in story.split():
        frame, time_s = step[:-1].split("@")
        sample = None if frame == "?" else Measurement(1, int(frame.rstrip("'")), x=frame.count("'"))
        freshness.observe(sample, float(time_s))
        valid = freshness.valid_sample(float(time_s))
        assert bool(valid) == step.endswith("+"), step
        assert not valid or valid.x == 0


def test_time_spent_after_the_capture_began_counts():
    freshness = Freshness()
    freshness.observe(Measurement(1, 1), 0)
    freshness.observe(Measurement(1, 2), 0.02)
    assert freshness.valid_sample(0.369)
    assert freshness.valid_sample(0.371) is None
