"""Damage for parsed documents, for Hypothesis."""

from hypothesis import strategies as st

VALUES = st.recursive(
    st.booleans() | st.integers() | st.floats() | st.text(max_size=8) | st.sampled_from(["*", "depth", "x"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner, max_size=2),
    max_leaves=6,
)


def replace_any_value(document, data):
    table, key = data.draw(st.sampled_from(list(_places(document))))
    table[key] = data.draw(VALUES)


def _places(table):
    for key, value in table.items() if isinstance(table, dict) else enumerate(table):
        yield table, key
        if isinstance(value, dict | list):
            yield from _places(value)
