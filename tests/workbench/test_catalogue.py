import re

import pytest

from sensa_tray.features.profiles import forms
from sensa_tray.features.registry import Settings
from sensa_tray.workbench import texts
from sensa_tray.workbench.routes import STATIC

pytestmark = pytest.mark.portable


def scripts():
    return {path: path.read_text(encoding="utf-8") for path in STATIC.rglob("*.js")}


def test_every_key_that_a_script_names_is_in_the_catalogue():
    named = {key for text in scripts().values() for key in re.findall(r'\bt\("([\w.]+)"', text)}
    assert named
    assert named - set(texts.catalogue()) == set()


def test_no_script_holds_chinese_text_of_its_own():
    assert [path.name for path, text in scripts().items() if re.search("[\u4e00-\u9fff]", text)] == []


def test_every_key_and_choice_of_a_form_has_words():
    described, known = forms.describe(Settings), texts.catalogue()
    profile = {field["key"]: field for field in described["profile"]["fields"]}
    settings = described["settings"]["fields"]
    tables = [(kind["tag"], kind["fields"]) for kind in profile.pop("signals")["item"]["options"]]
    tables += [("mapping", profile.pop("mappings")["item"]["fields"]), ("profile", profile.values())]
    tables += [(table["key"], table["fields"]) for table in settings if "fields" in table]
    tables += [("settings", [field for field in settings if field["key"] not in ("profile", "devices")])]
    missing = []
    for owner, fields in tables:
        for field in fields:
            key = field["key"]
            if key != "format" and not {f"fields.{owner}.{key}.label", f"fields.any.{key}.label"} & set(
                known
            ):
                missing.append(f"fields.{owner}.{key}")
            values = field.get("item", field).get("values", ())
            missing += {f"choices.{key}.{value}" for value in values} - set(known)
    assert missing == []
