import subprocess
import sys

import pytest

from sensa_tray.inputs.tiles.regions import Rect
from sensa_tray.inputs.tiles.screen import CaptureError, Desktop
from tests.rigs import needs


@pytest.mark.skipif(sys.platform != "linux", reason="it needs an X server")
def test_losing_the_screen_between_captures_is_a_capture_error(monkeypatch):
    command = [needs.program("Xvfb"), "-displayfd", "1", "-screen", "0", "64x64x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
        try:
            monkeypatch.setenv("DISPLAY", f":{int(server.stdout.readline())}")
            monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
            screen = Desktop()
            screen.grab(Rect(0, 0, 8, 8))
        finally:
            server.terminate()
    for _ in range(2):
        with pytest.raises(CaptureError):
            screen.grab(Rect(0, 0, 8, 8))


@pytest.mark.portable
@pytest.mark.skipif(sys.platform != "win32", reason="the flag is Windows's")
def test_a_capture_does_not_ask_for_layered_windows(monkeypatch):
    screen, operations = Desktop(), []
    screen.monitors()
    monkeypatch.setattr(screen._capture._impl.gdi32, "BitBlt", lambda *words: operations.append(words[-1]))
    screen.grab(Rect(0, 0, 8, 8))
    screen.close()
    assert operations == [0x00CC0020]
