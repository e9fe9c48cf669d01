import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")
# Hypothesis also draws literals from whatever modules are loaded, so examples would depend on test order.
providers._get_local_constants = lambda: providers._local_constants


@pytest.fixture(autouse=True)
def no_desktop(tmp_path, monkeypatch):
    """Or tests would fight over the developer's own stop key, and reach their real Bluetooth and SteamVR."""
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.delenv("VR_OVERRIDE", raising=False)
    monkeypatch.setenv("VR_PATHREG_OVERRIDE", str(tmp_path / "no-steamvr"))
    for name in ("DBUS_SESSION_BUS_ADDRESS", "DBUS_SYSTEM_BUS_ADDRESS"):
        monkeypatch.setenv(name, f"unix:path={tmp_path / 'no-bus'}")


@pytest.fixture(autouse=True)
def no_guardian(monkeypatch):
    """It would end a frozen program, and restart a killed one. `App(guardian=True)` has one."""
    monkeypatch.setenv("SENSA_GUARDIAN", "off")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test gets a home of its own, so none can touch the user's settings or running instance."""
    folder = tmp_path / "home"
    monkeypatch.setenv("SENSA_HOME", str(folder))
    return folder
