"""The files of a report, and their archive."""

import contextlib
import importlib.metadata
import io
import platform
import statistics
import time
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from sensa_tray import __version__
from sensa_tray.config.home import Home
from sensa_tray.control.checks import Check
from sensa_tray.features.devices.api import DeviceRecord
from sensa_tray.features.report import answers, privacy
from sensa_tray.features.report.api import MadeReport

_LIBRARIES = ("bleak", "pyserial", "aiohttp", "zeroconf", "openvr", "pystray", "msgspec", "numpy")
_LAST_LINES = 1000
_SLEEPS = 20


def make(home: Home, checks: Sequence[Check], devices: Sequence[DeviceRecord]) -> MadeReport:
    log = _read(home.log_file.with_name(f"{home.log_file.name}.1")) + _read(home.log_file)
    lines: dict[str, Iterable[str]] = {
        "versions.txt": _versions(),
        "doctor.txt": (f"{c.state:<8}{c.link:<14}{privacy.without_arguments(c.text)}" for c in checks),
        "devices.txt": (line for number, each in enumerate(devices, 1) for line in _device(number, each)),
        "timings.txt": _timings(devices),
        "hardware-check.txt": _read(home.logs / answers.FILE).splitlines()[-_LAST_LINES:],
        "log.txt": list(privacy.log_lines(log))[-_LAST_LINES:],
    }
    files = {name: ("\n".join(each) or "None.") + "\n" for name, each in lines.items()}
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return MadeReport(files, packed.getvalue())


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8", errors="replace")
    except OSError:
        return ""


def _versions() -> Iterator[str]:
    yield f"Sensa Tray {__version__}"
    yield f"Python {platform.python_version()}"
    yield f"{platform.system()} {platform.release()} ({platform.version()}) {platform.machine()}"
    for name in _LIBRARIES:
        with contextlib.suppress(importlib.metadata.PackageNotFoundError):
            yield f"{name} {importlib.metadata.version(name)}"


def _device(number: int, device: DeviceRecord) -> Iterator[str]:
    yield f"Device {number}: {device.state}"
    for key, text in (privacy.identification(device) | device.features).items():
        yield f"  {key}: {text}"
    for age_s, text, _ in device.exchanges:
        yield f"  {age_s:10.3f} s ago  {text}"


def _timings(devices: Sequence[DeviceRecord]) -> Iterator[str]:
    yield f"A sleep of 1 ms: {_spread([_sleep_s() for _ in range(_SLEEPS)])}"
    for number, device in enumerate(devices, 1):
        if device.write_gap_s is not None:
            yield f"Device {number}, pace of writes: {device.write_gap_s * 1000:.0f} ms"
        if took_s := [each for _, _, each in device.exchanges if each is not None]:
            yield f"Device {number}, handing a test's write to the link: {_spread(took_s)}"


def _sleep_s() -> float:
    began_s = time.perf_counter()
    time.sleep(0.001)
    return time.perf_counter() - began_s


def _spread(times_s: list[float]) -> str:
    median_ms, longest_ms = statistics.median(times_s) * 1000, max(times_s) * 1000
    return f"median {median_ms:.2f} ms, longest {longest_ms:.2f} ms, of {len(times_s)}"
