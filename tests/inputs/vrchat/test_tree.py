import json
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sensa_tray.inputs.vrchat import query
from sensa_tray.inputs.vrchat.tree import MAX_PARAMETERS, HostInfo, Tree, read_host_info, read_tree
from tests.rigs.fuzzing import replace_any_value
from tests.rigs.vrchat import VRChat, tree_of

pytestmark = pytest.mark.portable

VALUES = {"Left Hand[1]#": 0.5, "Count": 3, "On": True, "On/Child": 0.25, "OGB/Plug/P/LengthMult2": 25.0}
BODY = json.dumps(tree_of(VALUES, "avtr_1")).encode()


def parsed(body):
    return read_tree({"/": body}.get)


def test_odd_names_and_a_node_with_a_value_and_children():
    tree = parsed(BODY)
    assert (tree.values, tree.avatar_id, tree.whole) == (VALUES, "avtr_1", True)
    assert [tree.types[name] for name in ("Count", "On", "On/Child")] == ["int", "bool", "float"]


@pytest.mark.parametrize("value", ["", ',"VALUE":[]', ',"VALUE":[null]', ',"VALUE":[NaN]', ',"VALUE":[1e99]'])
def test_a_leaf_without_a_usable_value_still_exists(value):
    tree = parsed(f'{{"FULL_PATH":"/avatar/parameters/A","TYPE":"f"{value}}}'.encode())
    assert (tree.types, tree.values) == ({"A": "float"}, {})


def test_a_whole_number_for_a_float_is_a_float_and_bad_bytes_are_spelt_as_over_udp():
    tree = parsed(b'\xef\xbb\xbf{"FULL_PATH":"/avatar/parameters/\xe5,\x9e","TYPE":"f","VALUE":[1]}')
    assert repr(tree.values) == repr({r"\xe5,\x9e": 1.0})


def test_a_cut_at_any_byte_keeps_only_true_values_and_is_never_called_whole():
    for length in range(len(BODY)):
        tree = parsed(BODY[:length]) or Tree()
        assert tree.values.items() <= VALUES.items() and not tree.whole
    assert tree.values == VALUES


def test_a_cut_tree_is_completed_from_smaller_ones():
    with VRChat({"笑" * 300: 0.0, "OGB/Plug/P/LengthMult2": 25.0}) as game:
        game.spell_in_tree = str
        tree = query.fetch_tree(query.parse_url(game.url))
    assert (tree.values["OGB/Plug/P/LengthMult2"], tree.avatar_id, tree.whole) == (25.0, "avtr_first", False)


@given(st.data())
def test_damaged_trees_give_only_sound_values(data):
    document = json.loads(BODY)
    for _ in range(3):
        replace_any_value(document, data)
    tree = parsed(json.dumps(document).encode()) or Tree()
    for name, value in tree.values.items():
        assert math.isfinite(value) and type(value).__name__ == tree.types[name]


@given(st.binary(max_size=40) | st.sampled_from([b"[" * 100_000, b"9" * 5000, b"null", b'{"NAME":1}']))
def test_what_is_not_oscquery_is_no_tree_and_no_game(body):
    assert parsed(body) is None and not read_host_info(body).is_game


def test_the_limit_on_parameters_leaves_the_list_incomplete():
    tree = parsed(json.dumps(tree_of({f"P{n}": 0 for n in range(MAX_PARAMETERS + 1)})).encode())
    assert (len(tree.types), tree.whole) == (MAX_PARAMETERS, False)


def test_the_limit_on_a_reply(monkeypatch):
    monkeypatch.setattr(query, "MAX_REPLY_BYTES", 1000)
    with VRChat({f"P{n}": 0 for n in range(3000)}) as game:
        assert 1000 < len(query.get(query.parse_url(game.url), "/", 60)) <= 1000 + 65536
        assert query.get(query.parse_url(game.url), "/nothing", 60) is None


@pytest.mark.parametrize(
    ("port", "taken"), [(9100, 9100), (0, None), (70000, None), ("9", None), (True, None)]
)
def test_the_input_port_is_taken_only_if_it_is_one(port, taken):
    body = json.dumps({"NAME": "VRChat-Client-ABC123", "OSC_PORT": port}).encode()
    assert read_host_info(body) == HostInfo("VRChat-Client-ABC123", taken)


@pytest.mark.parametrize("url", ["http://localhost:5/", "127.0.0.1:5", " HTTP://127.0.0.1:5/?HOST_INFO "])
def test_an_address_by_hand_never_uses_the_name_localhost(url):
    assert query.parse_url(url) == ("127.0.0.1", 5)


@pytest.mark.parametrize(
    "url", ["", "http://127.0.0.1", "https://127.0.0.1:5", "http://:5", "pc:5", "1.2.3.4:x"]
)
def test_what_is_no_address_is_refused(url):
    with pytest.raises(ValueError):
        query.parse_url(url)
