import io
import json

import pytest

from sensa_tray import bounded_json
from sensa_tray.errors import BadInputError
from sensa_tray.inputs.recording import read_steps
from sensa_tray.inputs.vrchat.installation import parse_avatar_file
from sensa_tray.inputs.vrchat.tree import MAX_PARAMETERS, Tree, read_host_info
from sensa_tray.signals.events import Received

pytestmark = pytest.mark.portable


@pytest.mark.parametrize("junk", [[[]] * bounded_json.MAX_LISTS, [0] * bounded_json.MAX_VALUES], ids=len)
def test_every_reader_refuses_too_many_values(junk):
    text = json.dumps({"NAME": "x", "t": 0, "junk": junk})
    assert not Tree().read(text.encode())
    assert read_host_info(text.encode()).name == ""
    assert parse_avatar_file(text.encode()) is None
    with pytest.raises(BadInputError, match=r"line 1.*100,000 lists"):
        list(read_steps(io.StringIO(text), "take", Received))


def test_the_largest_avatar_fits():
    node = {"TYPE": "f", "ACCESS": 3, "VALUE": [0.5], "RANGE": [{"MIN": 0, "MAX": 1}], "DESCRIPTION": ""}
    nodes = {n: node | {"FULL_PATH": f"/avatar/parameters/P{n}"} for n in range(MAX_PARAMETERS)}
    tree = Tree()
    assert tree.read(json.dumps({"CONTENTS": nodes}).encode())
    assert len(tree.values) == MAX_PARAMETERS
