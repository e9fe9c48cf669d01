import pytest

from tests.rigs import needs

OUTCOMES = (pytest.skip.Exception, pytest.fail.Exception)


@pytest.mark.parametrize("ci", ["true", ""])
def test_conformance_tests_skip_only_in_a_plain_clone(tmp_path, monkeypatch, ci):
    monkeypatch.setenv("CI", ci)
    monkeypatch.setattr(needs, "REPOSITORY", tmp_path / "clone")
    with pytest.raises(OUTCOMES, match="conformance") as outcome:
        needs.vectors("cases.json")
    assert outcome.type is pytest.skip.Exception

    data = tmp_path / "shared" / "vectors" / "cases.json"
    data.parent.mkdir(parents=True)
    with pytest.raises(OUTCOMES, match="lacks") as outcome:
        needs.vectors("cases.json")
    assert outcome.type is pytest.fail.Exception

    data.touch()
    assert needs.vectors("cases.json") == data
