import re

import pytest

from sensa_tray.workbench import texts
from sensa_tray.workbench.routes import STATIC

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
