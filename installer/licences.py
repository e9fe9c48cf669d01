"""Gathers the licence of everything in the bundle into one file."""

import json
import re
import zipfile
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from installer.tools import HERE, BuildError

_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)


@dataclass(frozen=True)
class Notice:
    title: str
    licence: str
    texts: list[str]


def of_python(prefix: Path) -> list[Notice]:
    """Call it while the conda environment is still whole."""
    notices = []
    for record in sorted((prefix / "conda-meta").glob("*.json")):
        package = json.loads(record.read_bytes())
        info = Path(package["extracted_package_dir"], "info")
        licence = json.loads((info / "index.json").read_bytes()).get("license", "")
        texts = [
            _read(path)
            for path in sorted(info.glob("licenses/**/*"))
            if path.suffix.upper() not in (".RTF", ".DOCX") and path.is_file()
        ]
        notices.append(Notice(f"{package['name']} {package['version']}", licence, texts))
    with zipfile.ZipFile(next((prefix / "Lib/ensurepip/_bundled").glob("pip-*.whl"))) as pip:
        text = pip.read("pip/_vendor/distlib/LICENSE.txt").decode()
    return [*notices, Notice("distlib (the launcher in bin)", "PSF-2.0", [text])]


def of_models(libraries: Path) -> Notice:
    data = json.loads((libraries / "sensa_drivers/ble/models.json").read_bytes())
    return Notice(
        "Buttplug's list of Bluetooth models", "BSD-3-Clause", [data["credit"], "\n".join(data["licence"])]
    )


def of_libraries(folder: Path) -> list[Notice]:
    notices = []
    for info in sorted(folder.glob("*.dist-info")):
        fields = metadata.PathDistribution(info).metadata
        classifiers = [line for line in fields.get_all("Classifier", []) if line.startswith("License ::")]
        named = [*fields.get_all("License-Expression", []), *classifiers, *fields.get_all("License", [])]
        files = [
            path for path in sorted(info.rglob("*")) if _LICENCE_FILE.search(str(path.relative_to(info)))
        ]
        # Some wheels leave their licence out.
        files.append(HERE / "licence_texts" / f"{fields['Name']}.txt")
        texts = [_read(path) for path in files if path.is_file()]
        licence = named[0].split(" :: ")[-1] if named else ""
        notices.append(Notice(f"{fields['Name']} {fields['Version']}", licence, texts))
    return notices


def write(path: Path, notices: list[Notice]) -> None:
    if unknown := [notice.title for notice in notices if not (notice.licence or notice.texts)]:
        raise BuildError(f"No licence was found for {', '.join(unknown)}, so it cannot be shipped.")
    sections = [
        "\n\n".join([f"{'=' * 79}\n{notice.title}\n{notice.licence}", *notice.texts]) for notice in notices
    ]
    heading = "Sensa Tray includes the software below. The libraries' Python source is in Lib\\site-packages."
    path.write_text("\n\n".join([heading, *sections]), encoding="utf-8", newline="\r\n")


def _read(path: Path) -> str:
    return path.read_text("utf-8", errors="replace")
