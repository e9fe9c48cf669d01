import pytest

from tests.rigs import steamvr


@pytest.fixture(scope="session")
def steamvr_runtime(tmp_path_factory):
    return steamvr.runtime_folder(tmp_path_factory)


@pytest.fixture
def vr(steamvr_runtime, tmp_path, monkeypatch):
    stand_in = steamvr.SteamVr(steamvr_runtime, tmp_path / "steamvr")
    for name, value in stand_in.environment.items():
        monkeypatch.setenv(name, value)
    yield stand_in
    assert stand_in.calls("MISUSE") == []
