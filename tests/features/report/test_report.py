"""The report says what happened to the devices, and nothing about the person."""

import json
import zipfile

import pytest

from sensa_drivers.exchanges import KEPT, Exchanges
from sensa_drivers.link import Write
from sensa_tray.errors import BadInputError
from sensa_tray.features.report import privacy
from sensa_tray.messages import say
from tests.rigs.app import App, sensa

AVATAR = "avtr_0a1b2c3d-1111-2222-3333-444455556666"
PRIVATE = [
    AVATAR,
    "Foxglove",
    "marisol",
    "192.168.7.42",
    "fe80::1c2d",
    "C4:4F:33:12:AB:9E",
    "SN77QX",
    "0.7319",
]
SETTINGS = """format = 1
[posy]
token = "hunter2-token"
[devices."Foxglove toy"]
spec = "ble:C4:4F:33:12:AB:9E"
enabled = false
options = { family = "lovense" }
[devices."marisol board"]
spec = "tcode:udp://192.168.7.42:8000"
enabled = false
[devices.SN77QX]
spec = "tcode:/dev/serial/by-id/usb-SN77QX"
enabled = false
options = { usb = "10c4:ea60:SN77QX" }
"""
LOG = f"""2026-01-02 03:04:05,678 WARNING sensa_tray.runtime.stop_keeper: Emergency stop: {" ".join(PRIVATE)}
2026-01-02 03:04:06,678 ERROR sensa_tray.runtime.app: Unhandled error in marisol
    Traceback (most recent call last):
      File "C:\\Users\\marisol\\sensa_tray\\store.py", line 12, in write
    ValueError: {" ".join(PRIVATE)}
"""


@pytest.fixture
def planted(tmp_path):
    home = tmp_path / "marisol"
    (home / "logs").mkdir(parents=True)
    (home / "settings.toml").write_text(SETTINGS)
    (home / "logs" / "sensa.log").write_text(LOG)
    return home


def report_of(home, path, *secrets):
    result = sensa(home, "report", path)
    assert result.returncode == 0, result.stderr
    with zipfile.ZipFile(path) as archive:
        files = {name: archive.read(name).decode() for name in archive.namelist()}
    whole = "".join(files.values())
    assert [s for s in [*PRIVATE, "hunter2", str(home), *secrets] if s.lower() in whole.lower()] == []
    assert all(line in result.stdout for line in whole.splitlines())
    assert "store.py, line 12, in write\n    ValueError\n" in files["log.txt"]
    assert "connection: ble\n  family: lovense" in files["devices.txt"]
    assert "connection: tcode:udp\n" in files["devices.txt"]
    return files


def test_a_report_has_the_tests_and_the_answers_and_nothing_private(planted, tmp_path):
    with App(planted, "--device", "virtual") as app, app.game.alive():
        name = next(d["name"] for d in app.wait_connected()["devices"] if d["connected"])
        app.game.set({"/avatar/change": AVATAR, "Foxglove": 0.7319, "OGB/Orf/Foxglove/TouchOthers": 0.7319})
        app.game.send("OGB/Orf/Foxglove/TouchOthersClose", True)
        app.wait_status(lambda status: any(f["output"] for d in status["devices"] for f in d["features"]))
        assert " level " not in app.send("make_report")["files"]["devices.txt"]
        app.send("run_device_test", name=name, feature="motor1")
        app.send("answer_check", name=name, step="feature", feature="motor1", outcome="as_described")
        with pytest.raises(BadInputError):
            app.send("answer_check", name=name, step="stop", feature="marisol", outcome="late")
        app.send("stop", reason="marisol")
        token = json.loads((planted / "run" / "control.json").read_text())["token"]
        files = report_of(planted, tmp_path / "running.zip", token)
    assert "model: Virtual device" in files["devices.txt"]
    # The avatar drove the other motor all through the test.
    assert "motor1 level 25" in files["devices.txt"] and "motor2 level" not in files["devices.txt"]
    assert "Sensa Tray is running." in files["doctor.txt"] and "handing" in files["timings.txt"]

    later = report_of(planted, tmp_path / "ended.zip")
    assert later["doctor.txt"].startswith("broken  program") and "not running" in later["doctor.txt"]
    assert json.loads(later["hardware-check.txt"])["outcome"] == "as_described"
    before = (tmp_path / "ended.zip").read_bytes()
    again = sensa(planted, "report", tmp_path / "ended.zip")
    assert (again.returncode, (tmp_path / "ended.zip").read_bytes()) == (2, before)


def test_the_programs_own_words_stay_in_messages_and_in_the_log():
    message = say("core.about", name="Foxglove", text=say("drivers.stalled"))
    assert privacy.without_arguments(message) == f"[hidden]: {say('drivers.stalled')}"
    line = f"2026-01-02 03:04:05,678 WARNING sensa_tray.x: A ble device was lost: {say('drivers.stalled')}"
    assert list(privacy.log_lines(line)) == [line]


def test_exchanges_are_bounded_and_end_with_the_test(monkeypatch):
    monkeypatch.setattr("sensa_drivers.exchanges.time", type("Clock", (), {"perf_counter": lambda: 10.0}))
    exchanges = Exchanges()
    exchanges.watch(["motor1"])
    for level in range(KEPT + 5):
        exchanges.wrote(Write({"motor1": level}, {}, {}), 10.0)
    exchanges.wrote(Write({"motor1": 9999}, {}, {}), 10.5)
    assert (len(exchanges.kept), exchanges.kept[-1].text) == (KEPT, f"motor1 level {KEPT + 4}")
