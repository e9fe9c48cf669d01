"""A stand-in SteamVR behind the real `openvr` package and Valve's loader.

It cannot show that SteamVR accepts our manifests, delivers input or draws.
`python -m tests.rigs.steamvr FOLDER` builds it for Windows, for Wine to use.
"""

import contextlib
import json
import os
import platform
import struct
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from tests.rigs import needs
from tests.rigs.waiting import wait_for

SYSTEM, PANEL, THUMBNAIL, NOTICE, BUTTONS = range(5)
LEFT, RIGHT, BOUND = 1, 2, 4
MOUSE_DOWN, HIDDEN, QUIT, BINDING_FAILED = 301, 501, 700, 1701


def _tables(source):
    """In the order of the package's own tables. A function that the stand-in lacks ends the caller."""
    import openvr

    lines, lookups = [], []
    for interface in ("IVRSystem", "IVRApplications", "IVRInput", "IVROverlay"):
        slots = []
        for name, _ in getattr(openvr, f"{interface}_FnTable")._fields_:
            slots.append(f"vr_{name}" if f" vr_{name}(" in source else f"{interface}_{name}")
            if not slots[-1].startswith("vr_"):
                lines.append(f'static void {slots[-1]}(void) {{ require(0, "{name}"); }}')
        lines.append(f"static void *{interface}[] = {{{', '.join(slots)}}};")
        version = getattr(openvr, f"{interface}_Version")
        lookups.append(f'if (!strcmp(name, "FnTable:{version}")) return {interface};')
    return "\n".join([*lines, "static void *table_named(const char *name) {", *lookups, "return 0; }"])


def build(folder, compiler, for_windows):
    source = Path(__file__).with_suffix(".c").read_text(encoding="utf-8")
    library = folder / "bin" / ("vrclient_x64.dll" if for_windows else "linux64/vrclient.so")
    library.parent.mkdir(parents=True)
    (folder / "all.c").write_text(source + _tables(source), encoding="utf-8")
    monitor = folder / ("vrmonitor.exe" if for_windows else "vrmonitor")
    for words in (["-shared", "-fPIC", "-o", library], ["-DMONITOR", "-o", monitor]):
        subprocess.run([compiler, folder / "all.c", *words], check=True)
    return folder


def runtime_folder(tmp_path_factory):
    if sys.platform == "darwin" or platform.machine().lower() not in ("x86_64", "amd64", ""):
        pytest.skip("SteamVR is for x86 Windows and Linux")
    if built := os.environ.get("SENSA_STEAMVR_STAND_IN"):
        return Path(built)
    return build(tmp_path_factory.mktemp("steamvr"), needs.program("gcc"), sys.platform == "win32")


class SteamVr:
    def __init__(self, runtime, folder):
        self.runtime, self.folder = runtime, folder
        folder.mkdir()
        (folder / "calls").touch()
        paths = {"jsonid": "vrpathreg", "version": 1, "runtime": [str(runtime)]}
        (folder / "openvrpaths.vrpath").write_text(json.dumps(paths))
        self.environment = {
            "VR_PATHREG_OVERRIDE": str(folder / "openvrpaths.vrpath"),
            "STAND_IN_FOLDER": str(folder),
        }

    @contextlib.contextmanager
    def monitor(self):
        with subprocess.Popen([next(self.runtime.glob("vrmonitor*"))], stdin=subprocess.PIPE) as process:
            try:
                yield process
            finally:
                # Under Wine it does not end when its input closes.
                process.kill()

    def set(self, flag, on=True):
        """The flags are the names given to `flag` in steamvr.c."""
        (self.folder / flag).touch() if on else (self.folder / flag).unlink(missing_ok=True)

    def has(self, flag):
        return (self.folder / flag).exists()

    def post(self, queue, kind, x=0.0, y=0.0, button=0):
        with (self.folder / f"queue-{queue}").open("ab") as file:
            file.write(struct.pack("<IffI", kind, x, y, button))

    def buttons(self, *states):
        """One for each time that they are read. The last one stays."""
        for state in states:
            self.post(BUTTONS, state)

    def click(self, x, row):
        """`row` counts from the top of the picture."""
        self.post(PANEL, MOUSE_DOWN, x, float(self.calls("scale")[-1].split()[1]) - row, 1)

    def calls(self, name):
        lines = (self.folder / "calls").read_text(encoding="utf-8").split("\n")[:-1]
        return [line.partition(" ")[2] for line in lines if line.partition(" ")[0] == name]

    def picture(self, overlay):
        def latest():
            return [call.split()[1:] for call in self.calls("picture") if call.startswith(f"{overlay} ")][-1:]

        ((width, height, name),) = wait_for(latest, "a picture")
        return Image.frombytes("RGBA", (int(width), int(height)), (self.folder / name).read_bytes())


if __name__ == "__main__":
    build(Path(sys.argv[1]), "x86_64-w64-mingw32-gcc", for_windows=True)
