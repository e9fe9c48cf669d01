import ast
import re

import pytest

from sensa_tray.config.library import BUILT_IN
from sensa_tray.features.profiles import forms
from sensa_tray.features.registry import Settings
from sensa_tray.workbench import texts
from sensa_tray.workbench.routes import STATIC
from tests.rigs import needs

pytestmark = pytest.mark.portable

PLACEHOLDER = re.compile(r"\{(\w+)\}")
CHINESE = re.compile("[\u3000-\u9fff\uff00-\uffef]")


def scripts():
    return {path: path.read_text(encoding="utf-8") for path in STATIC.rglob("*.js")}


def test_every_text_has_both_languages_and_the_same_placeholders():
    for key, pair in texts.catalogue().items():
        assert isinstance(pair, list) and len(pair) == 2 and all(pair), key
        english, chinese = pair
        assert set(PLACEHOLDER.findall(english)) == set(PLACEHOLDER.findall(chinese)), key
        assert not CHINESE.search(english), key
        # Names and units are the same in both.
        assert CHINESE.search(chinese) or len(PLACEHOLDER.sub("", english).split()) <= 3, key


def test_every_key_that_a_script_names_is_in_the_catalogue():
    named = {key for text in scripts().values() for key in re.findall(r'\bt\("([\w.]+)"', text)}
    assert named
    assert named - set(texts.catalogue()) == set()


def test_no_script_holds_chinese_text_of_its_own():
    assert [path.name for path, text in scripts().items() if re.search("[\u4e00-\u9fff]", text)] == []


def test_the_programs_sentences_are_translated_as_it_words_them():
    """A reworded sentence would otherwise turn English without anyone noticing."""
    sources = (path for top in ("sensa_tray", "drivers") for path in (needs.REPOSITORY / top).rglob("*.py"))
    nodes = (node for path in sources for node in ast.walk(ast.parse(path.read_bytes())))
    wording = "\n".join(str(node.value) for node in nodes if isinstance(node, ast.Constant))
    wording += "".join(path.read_text(encoding="utf-8") for path in BUILT_IN.iterdir())
    wording += (STATIC / "shell" / "safety-bar.js").read_text(encoding="utf-8")

    def is_worded(piece):
        # A sentence may be put together from two texts.
        cuts = (0, *(space.start() for space in re.finditer(" ", piece)))
        return any(all(half.strip(' .,:"') in wording for half in (piece[:cut], piece[cut:])) for cut in cuts)

    stale = [
        key
        for key, (english, _) in texts.catalogue().items()
        if "said" in key.split(".") and not all(map(is_worded, re.split(r"\{\w+\}", english)))
    ]
    assert not stale, f"no longer said in these words: {stale}"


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
