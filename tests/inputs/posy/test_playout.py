import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensa_tray.inputs.posy.playout import Playout
from sensa_tray.inputs.posy.pose import Pose
from sensa_tray.inputs.posy.quaternions import Y, about, rotation_vector

pytestmark = pytest.mark.portable


def pose(degrees):
    return Pose({"head": about(Y, degrees)}, {"level": degrees / 100})


def degrees_at(playout, now_s):
    found = playout.pose_at(now_s)
    return found and rotation_vector(found.rotation("head"))[1]


def turning(count, step_ms=40, seq=0, timestamp_ms=0):
    """100 degrees a second, with no transit. At 40 ms apart the buffer is 80 ms."""
    playout = Playout()
    for index in range(count):
        ms = index * step_ms
        assert playout.push((seq + index) % 2**16, (timestamp_ms + ms) % 2**32, pose(ms / 10), ms / 1000)
    return playout


@pytest.mark.parametrize(("step_ms", "buffer_s"), [(10, 0.05), (40, 0.08), (200, 0.1)])
def test_the_buffer_holds_two_frames_within_its_bounds(step_ms, buffer_s):
    assert turning(3, step_ms).buffer_s == pytest.approx(buffer_s)


@pytest.mark.parametrize("start", [{}, {"seq": 2**16 - 3, "timestamp_ms": 2**32 - 100}])
def test_it_interpolates_one_buffer_behind_even_across_a_wrap(start):
    playout = turning(6, **start)
    assert degrees_at(playout, 0.21) == pytest.approx(13)
    assert playout.pose_at(0.25).values["level"] == pytest.approx(0.17)


def test_a_reordered_frame_takes_its_place_and_a_repeat_does_not():
    playout = turning(3)
    assert playout.push(4, 160, pose(16), 0.16)
    assert playout.push(3, 120, pose(50), 0.17)
    assert not playout.push(3, 120, pose(99), 0.18)
    assert degrees_at(playout, 0.2) == pytest.approx(50)


def test_a_frame_past_its_moment_is_dropped():
    playout = turning(3)
    assert not playout.push(3, 120, pose(99), 0.21)
    assert playout.arrived_s == 0.08


def test_rotation_is_carried_on_ever_slower_while_levels_stay():
    playout = turning(6)
    early = degrees_at(playout, 0.291) - 20
    assert early == pytest.approx(1.1, abs=0.05)
    assert -degrees_at(playout, 0.43) + degrees_at(playout, 0.441) == pytest.approx(early / 2, abs=0.01)
    assert playout.guessing
    assert playout.pose_at(0.5).values["level"] == 0.2


def test_a_jump_is_not_carried_into_a_spin():
    playout = turning(3)
    playout.push(3, 120, pose(100), 0.12)
    assert degrees_at(playout, 0.44) == pytest.approx(145)


def test_where_a_drawing_would_hold_there_is_no_pose():
    playout = turning(6)
    assert playout.pose_at(0.529)
    assert playout.pose_at(0.531) is None
    assert not playout.busy


def test_returning_frames_blend_from_the_guess_in_200_ms():
    playout = turning(6)
    guess = degrees_at(playout, 0.4)
    shown = []
    for index in range(10, 17):
        playout.push(index, 40 * index, pose(0), 0.04 * index)
        shown.append(degrees_at(playout, 0.04 * index))
    assert shown[0] == pytest.approx(guess)
    assert shown[:6] == sorted(shown[:6], reverse=True) and shown[4] > 1
    assert shown[6] == pytest.approx(0)


def test_nothing_is_blended_in_from_before_a_stale_gap():
    playout = turning(6)
    playout.push(25, 1000, pose(70), 1.0)
    assert playout.pose_at(1.05) is None
    assert degrees_at(playout, 1.09) == pytest.approx(70)


def test_a_frozen_sender_never_comes_back_by_repeating_itself():
    playout = turning(6)
    for index in range(6, 300):
        assert not playout.push(5, 200, pose(20), 0.04 * index)
        assert not playout.push(index, 200, pose(20), 0.04 * index)
    assert playout.pose_at(12) is None


def test_a_backlog_is_dropped_up_to_the_present():
    playout = turning(6)
    taken = [index for index in range(6, 251) if playout.push(index, 40 * index, pose(1), 10.001)]
    assert taken == [249, 250]


@pytest.mark.parametrize(("seq", "timestamp_ms"), [(40000, 1000), (25, -90000), (25, 700)])
def test_a_restarted_sender_or_a_slower_route_is_followed_within_a_second(seq, timestamp_ms):
    playout = turning(25)
    for index in range(20):
        playout.push(seq + index, (timestamp_ms + 40 * index) % 2**32, pose(7), 1 + 0.04 * index)
    assert degrees_at(playout, 1.8) == pytest.approx(7)


def test_after_an_interruption_only_a_newer_frame_plays():
    playout = turning(6)
    playout.interrupt()
    assert not playout.push(5, 200, pose(20), 0.21)
    assert playout.pose_at(0.3) is None
    assert playout.push(6, 240, pose(24), 5.0)
    assert degrees_at(playout, 5.1) == pytest.approx(24)


stamps = st.integers(0, 20) | st.integers(0, 2**16 - 1), st.integers(0, 900) | st.integers(0, 2**32 - 1)


@given(st.lists(st.tuples(*stamps, st.integers(0, 100), st.floats(0, 0.3)), max_size=40))
def test_whatever_arrives_levels_stay_in_range_and_end_within_350_ms(arrivals):
    playout, now_s = Playout(), 0.0
    for seq, timestamp_ms, degrees, gap_s in arrivals:
        playout.push(seq, timestamp_ms, pose(degrees), now_s)
        now_s += gap_s
        if found := playout.pose_at(now_s):
            assert 0 <= found.values["level"] <= 1
            assert now_s - playout.arrived_s < 0.351
    assert playout.pose_at(now_s + 0.351) is None
