from hypothesis import given
from hypothesis import strategies as st

from sensa_tray.motion.offers import Offers


@given(st.lists(st.tuples(st.integers(0, 4), st.sampled_from([None, 0.0]) | st.floats(0, 1))))
def test_it_chooses_as_a_walk_over_every_mapping_would(changes):
    offers, held = Offers(), [None] * 5
    for number, value in changes:
        offers.put(number, value)
        held[number] = value
        values = [each for each in held if each is not None]
        assert (offers.largest(), offers.first()) == ((max(values), values[0]) if values else (None, None))
