"""Every code has every language and gets every argument, and no sentence bypasses the catalogue."""

import ast
import re
import tomllib
from collections import Counter

import pytest

from sensa_drivers.errors import StalledError
from sensa_tray import messages
from sensa_tray.config.library import BUILT_IN
from sensa_tray.errors import SensaError
from sensa_tray.messages import LANGUAGES, PLACEHOLDER, lines_of, say, worded
from sensa_tray.workbench import texts
from tests.rigs import needs

pytestmark = pytest.mark.portable

CJK = re.compile("[\u3000-\u9fff\uff00-\uffef]")
# What takes a message. The terminal's own output is English, so `cli` and the demo are left out.
TAKERS = re.compile(
    r"(Sensa|BadInput|Field|Located|Device|Spec)Error|Check|_check|fault|_?notify|Pause|Stop|SetActivation|revoke"
)


def sources():
    for top in ("sensa_tray", "drivers"):
        for path in (needs.REPOSITORY / top).rglob("*.py"):
            yield path, ast.parse(path.read_bytes())


def calls():
    for path, tree in sources():
        for node in ast.walk(tree):
            if isinstance(node, ast.Call):
                yield path, getattr(node.func, "attr", getattr(node.func, "id", "")), node


def strings_in(node):
    if isinstance(node, ast.IfExp):
        return strings_in(node.body) + strings_in(node.orelse)
    return [node.value] if isinstance(node, ast.Constant) and isinstance(node.value, str) else []


def test_every_text_has_every_language_and_the_same_arguments():
    for code, each in texts.catalogue().items():
        assert isinstance(each, list) and len(each) == len(LANGUAGES) and all(each), code
        english, *others = each
        assert not CJK.search(english), code
        for other in others:
            assert set(PLACEHOLDER.findall(english)) == set(PLACEHOLDER.findall(other)), code
            # Names and units are the same in all.
            assert CJK.search(other) or len(PLACEHOLDER.sub("", english).split()) <= 3, code


def test_a_command_is_named_only_after_a_click_or_where_there_can_be_none():
    no_click = re.compile(r"cli\.|.*no_display|.*stop_key|runtime\.second_start")
    for code, (english, *others) in messages.catalogue().items():
        if not no_click.match(code):
            advice, _, _ = english.partition("\nIn a terminal: ")
            assert not re.search(r"\bsensa [a-z]", "".join([advice, *others])), code


def test_only_a_terminal_is_told_of_a_command():
    text = messages.say("control.stopped", reason=messages.say("guardian.by_death"))
    assert text.endswith("In a terminal: sensa resume")
    assert messages.lines_of(text) == ["Stopped by a crash of Sensa Tray.", "Choose Resume."]


def test_no_code_is_defined_twice():
    areas = {code.partition(".")[0] for code in messages.catalogue()}
    codes = [code for area in areas for p in messages.files_of(area) for code in messages.read_texts(p, area)]
    assert [code for code, count in Counter([*codes, *texts.page_texts()]).items() if count > 1] == []


def test_every_use_names_a_known_code_and_gives_exactly_its_arguments():
    catalogue, checked = messages.catalogue(), 0
    for path, name, call in calls():
        if name != "say":
            continue
        codes = strings_in(call.args[0])
        if isinstance(call.args[0], ast.JoinedStr):
            codes = [code for code in catalogue if code.startswith(call.args[0].values[0].value)]
            assert codes, f"{path}:{call.lineno}"
        for code in codes:
            wanted = set(PLACEHOLDER.findall(catalogue[code][0]))
            assert {keyword.arg for keyword in call.keywords} == wanted, f"{path}:{call.lineno}: {code}"
            checked += 1
    assert checked > 500


def test_every_message_is_used():
    named = {text for _, tree in sources() for node in ast.walk(tree) for text in strings_in(node)}
    scripts = "".join(path.read_text(encoding="utf-8") for path in texts.FOLDER.parent.rglob("*.js"))
    prefixes = tuple(text for text in named if re.fullmatch(r"\w+\.[\w.]+\.", text))
    unused = [
        c for c in messages.catalogue() if c not in named and not c.startswith(prefixes) and c not in scripts
    ]
    assert unused == []


def test_no_sentence_is_written_into_an_error_a_check_a_notice_or_a_pause():
    def is_sentence(node):
        parts = node.values if isinstance(node, ast.JoinedStr) else [node]
        return any(re.search("[a-z]{2} [a-z]+ [a-z]{2}", text) for part in parts for text in strings_in(part))

    found = [
        f"{path}:{call.lineno}"
        for path, name, call in calls()
        if TAKERS.fullmatch(name)
        and path.parent.name not in ("cli", "simulation")
        and any(map(is_sentence, call.args))
    ]
    assert not found, "\n".join(found)


def test_a_built_in_profiles_description_is_the_one_in_its_file():
    for path in BUILT_IN.glob("*.toml"):
        described = tomllib.loads(path.read_text(encoding="utf-8"))["description"]
        assert say(f"profiles.built_in.{path.stem.replace('-', '_')}") == described


def test_a_message_keeps_its_code_through_errors_and_other_messages():
    outer = str(SensaError(say("core.about", name="Toy", text=StalledError())))
    assert outer == "Toy: It has stopped answering. Check its power and connection."
    assert lines_of(outer)[0] == "Toy: It has stopped answering."
    assert worded(outer, "zh") == "Toy：它已停止应答。请检查电源和连接。"  # noqa: RUF001


def test_other_peoples_text_stays_as_it_is_and_on_its_line():
    name = "AFK {name}\nx"
    assert lines_of(say("control.running", profile=name), "zh") == ["正在使用配置 AFK {name} x 运行。"]
