import pytest

from sensa_tray.signals.patterns import Pattern

pytestmark = pytest.mark.portable


@pytest.mark.parametrize(
    ("pattern", "name", "matches"),
    [
        ("/avatar/parameters/Pat", "Pat", True),
        ("Pat", "pat", False),
        ("Left Hand", "Left_Hand", True),
        ("A[1]", "A[1]", True),
        ("A[1]", "A1", False),
        ("Pen*", "PenSelf", False),
        ("A/*", "A/b", True),
        ("A/*", "A/b/c", False),
        ("A/**", "A", True),
        ("A/**/z", "A/b/c/z", True),
        ("A/**/z", "A/b/c", False),
        ("x ; A/*\ny", "y", True),
        ("**", "/".join("a" * 65), False),
        ("/".join(["**"] * 40) + "/z", "/".join("a" * 60), False),
    ],
)
def test_matching(pattern, name, matches):
    assert Pattern(pattern).matches(name) is matches
