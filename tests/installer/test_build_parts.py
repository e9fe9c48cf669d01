import json

import pytest

from installer import licences
from installer.bundle import undo_relocation
from installer.tools import BuildError
from installer.user_path import edited
from tests.rigs.needs import REPOSITORY

pytestmark = pytest.mark.portable

OURS = r"C:\Users\Zoë\SensaTray\bin"


@pytest.mark.parametrize("path", ["", r"%A%\b", r'C:\a;;"C:\b c";', OURS + "2"])
def test_adding_to_the_path_twice_and_removing_leaves_it_as_it_was(path):
    added = edited(path, OURS, present=True)
    assert added.split(";")[-1] == OURS
    assert edited(added, OURS, present=True) == added
    assert edited(added, OURS, present=False) == path


def test_our_entry_is_known_in_any_spelling():
    assert edited(f'a;"{OURS.upper()}\\";b', OURS, present=False) == "a;b"


def library(folder, name, fields="", licence=None):
    info = folder / f"{name}-1.dist-info"
    (info / "licenses").mkdir(parents=True)
    (info / "METADATA").write_text(f"Name: {name}\nVersion: 1\n{fields}")
    if licence:
        (info / "licenses/TERMS").write_text(licence)


def test_each_licence_is_shipped_and_a_library_without_one_ends_the_build(tmp_path):
    library(tmp_path, "first", "License-Expression: MIT\n", "Do as you please.")
    library(tmp_path, "pyserial", "License: BSD\n")
    licences.write(tmp_path / "all.txt", licences.of_libraries(tmp_path))
    text = (tmp_path / "all.txt").read_text()
    assert "first 1\nMIT\n\nDo as you please." in text and "Chris Liechti" in text
    library(tmp_path, "unknown")
    with pytest.raises(BuildError, match="unknown 1"):
        licences.write(tmp_path / "all.txt", licences.of_libraries(tmp_path))


def test_the_licence_of_the_bluetooth_models_is_shipped(tmp_path):
    licences.write(tmp_path / "all.txt", [licences.of_models(REPOSITORY / "drivers")])
    text = (tmp_path / "all.txt").read_text()
    assert "Nonpolynomial Labs" in text and "Redistributions in binary form" in text


def test_a_file_that_conda_relocated_is_shipped_as_it_was_published(tmp_path):
    paths = [{"_path": "tk.pyd", "prefix_placeholder": r"D:\bld"}, {"_path": "untouched.dll"}]
    for name, text in {
        "package/info/paths.json": json.dumps({"paths": paths}),
        "package/tk.pyd": "published",
        "bundle/conda-meta/python.json": json.dumps({"extracted_package_dir": str(tmp_path / "package")}),
        "bundle/tk.pyd": "with the builder's path",
    }.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    undo_relocation(tmp_path / "bundle")
    assert (tmp_path / "bundle/tk.pyd").read_text() == "published"
