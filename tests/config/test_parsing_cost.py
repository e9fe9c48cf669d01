"""Text that would cost more than its length is refused, and ordinary text is left alone."""

import tomllib

import pytest

from sensa_tray.config import document
from sensa_tray.config.toml_scan import header_spans, scan
from sensa_tray.errors import BadInputError, suggestion

pytestmark = pytest.mark.portable

# At these sizes a pass that reads text again takes hours, so no clock is needed.
COSTLY = {
    "escaped quotes": ('a = "' + '\\"' * 200_000, "Unterminated"),
    "unclosed long text": ('a = """' + '\\"""' * 100_000, "Unterminated"),
    "dotted key": ("a." * 400_000 + "a = 1", "line 1.*too deeply"),
    "quoted dotted key": ("\n" + '"a" . ' * 100_000 + "a = 1", "line 2.*too deeply"),
    "dotted header": ("[" + "a." * 400_000 + "a]", "too deeply"),
    "lists": ("a = " + "[" * 900_000, "too deeply"),
    "tables": ("a = " + "{a = " * 100_000, "too deeply"),
    "many tables": ("".join(f"[k{n}{'.a' * 14}]\n" for n in range(20_000)), "50,000 tables"),
    "number": ("format = 0x" + "f" * 900_000, "number over"),
}


@pytest.mark.parametrize("case", COSTLY)
def test_costly_text_is_refused(case):
    text, words = COSTLY[case]
    with pytest.raises(BadInputError, match=words):
        document.tables_of(text, "mine.toml")


@pytest.mark.parametrize("quotes", ['"{}"', "'{}'", '"""\n{}"""""', "'''\n{}'''''", '"\\"{}\\\\"', "1 # {}"])
def test_what_is_in_text_and_comments_counts_for_nothing(quotes):
    line = "a = " + quotes.format("[{." * 40 + " = TRUE " + "9" * 2000) + "\n"
    text = line + "[t]\nb = [\n[" + "0.5, " * 40 + "]]\n [[ 'u]' ]]\nc = True\n"
    assert document.tables_of(text, "") == tomllib.loads(text.replace("True", "true"))
    assert [text[start:end] for start, end in header_spans(text)] == ["[t]", "[[ 'u]' ]]"]
    assert scan(text, "").dotted_keys == 0


def test_an_edit_that_would_be_slow_is_refused():
    dotted = "".join(f"signals.s{n}.kind = 'ogb'\n" for n in range(401))
    for text, changes in [(dotted, {("a",): 1}), ("", {("a",) * 5000: 1}), ("a." * 99 + "a = 1", {})]:
        with pytest.raises(BadInputError):
            document.edited(text, changes)


def test_a_suggestion_among_long_names_stays_short():
    assert len(suggestion("ab" * 100_000, [f"{'ba' * 100_000}{n}" for n in range(4)])) < 2100
