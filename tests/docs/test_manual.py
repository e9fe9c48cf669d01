"""The manual's examples work, its links lead somewhere, and it leaves out no command or key."""

import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import click
import pytest
from msgspec import inspect

from sensa_tray import __version__
from sensa_tray.cli.root import sensa
from sensa_tray.config import document
from sensa_tray.config.profile import Profile, parse_profile
from sensa_tray.config.settings_schema import SETTINGS_FORMAT
from sensa_tray.features.registry import Settings
from tests.rigs.app import App, environment
from tests.rigs.needs import REPOSITORY

PAGES = [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").glob("*.md"))]
TEXT = {page: page.read_text(encoding="utf-8") for page in PAGES}
MANUAL = "\n".join(TEXT.values())
FENCE = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.MULTILINE | re.DOTALL)
# Bold text in the guide that is a warning, a key or one of VRChat's own labels.
NO_LABELS = ("It has not", "Your own", "If VRChat", "Read the", "Ctrl+", "Options >", "Avatar Interactions")
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, *languages):
    return [body for language, body in FENCE.findall(TEXT[page]) if language in languages]


def every_block(*languages):
    return [
        pytest.param(body, id=f"{page.name}-{number}")
        for page in PAGES
        for number, body in enumerate(blocks(page, *languages), 1)
    ]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", page.read_text(encoding="utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def commands(group=sensa, path=("sensa",)):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        yield (*path, name), command
        if isinstance(command, click.Group):
            yield from commands(command, (*path, name))


def keys_of(kind):
    match kind:
        case inspect.StructType():
            for field in kind.fields:
                yield field.encode_name
                yield from keys_of(field.type)
        case inspect.UnionType():
            for option in kind.types:
                yield from keys_of(option)
        case inspect.Metadata(type=inner) | inspect.DictType(value_type=inner):
            yield from keys_of(inner)
        case inspect.CollectionType(item_type=inner):
            yield from keys_of(inner)


@pytest.mark.parametrize("text", every_block("toml"))
def test_a_toml_example_loads_as_a_profile_or_as_settings(text):
    if {"signals", "mappings"} & set(tomllib.loads(text)):
        assert parse_profile(text, Path("example.toml")).profile.signals
    else:
        assert isinstance(document.parse(text, Settings, SETTINGS_FORMAT, "example"), Settings)


def test_every_command_line_shown_is_understood():
    known = dict(commands())
    shown = "".join(block for page in PAGES for block in blocks(page, "sh", "console"))
    lines = re.findall(r"^(?:uv run )?(sensa .*)", shown, re.MULTILINE)
    assert len(lines) > 10
    for line in lines:
        words = shlex.split(line.partition(" > ")[0], comments=True)
        if words[1:] and words[1].startswith("-"):
            words.insert(1, "run")
        if len(words) > 1:
            path = max((path for path in known if tuple(words[: len(path)]) == path), key=len)
            assert not isinstance(known[path], click.Group), line
            known[path].make_context(line, words[len(path) :])


def test_every_command_and_flag_named_in_passing_exists():
    known = dict(commands())
    for quoted in re.findall(r"`(sensa [a-z][^`]*)`", MANUAL):
        words = quoted.split()
        path = max((path for path in known if tuple(words[: len(path)]) == path), key=len, default=None)
        assert path, quoted
        if isinstance(known[path], click.Group):
            assert words[len(path) :] in ([], ["..."]), quoted
        flags = {flag for option in known[path].params for flag in option.opts + option.secondary_opts}
        assert set(re.findall(r"--[a-z][a-z-]*", quoted)) <= flags | {"--help"}, quoted


def test_every_command_flag_and_key_is_documented():
    quoted = " ".join(
        [body for _, body in FENCE.findall(MANUAL)] + re.findall("`[^`]+`", FENCE.sub("", MANUAL))
    )
    documented = set(re.findall(r"[\w-]+", quoted.replace("[no-]", "")))
    wanted = {key for schema in (Profile, Settings) for key in keys_of(inspect.type_info(schema))}
    for path, command in commands():
        flags = (option.opts[0] for option in command.params if isinstance(option, click.Option))
        wanted |= {path[-1], *flags}
    assert " ".join(sorted(wanted - documented)) == ""


@each_page
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!https?://)([^)]+)\)", FENCE.sub("", TEXT[page])):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_readme_lists_every_page_and_shows_the_test_command_of_ci():
    readme = TEXT[PAGES[0]]
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []
    command = re.search(r"^uv run pytest[^#\n]*", readme, re.MULTILINE)[0].strip()
    assert command in (REPOSITORY / ".ci" / "run").read_text().splitlines()


def english(table):
    for entry in table.values():
        yield from english(entry) if isinstance(entry, dict) else [entry[0]]


def test_every_label_that_the_guide_names_is_in_the_program():
    source = REPOSITORY / "sensa_tray"
    files = [*source.rglob("messages.toml"), *source.glob("workbench/catalogue/*.toml")]
    texts = [text for file in files for text in english(tomllib.loads(file.read_text(encoding="utf-8")))]
    # A label may go on with a value or a unit, as in "Feel: {name}".
    labels = {*texts, *(re.split(r":? \{|, ", text)[0] for text in texts)}
    guide = TEXT[REPOSITORY / "docs" / "guide.md"].replace("\n", " ")
    bold = [text for text in re.findall(r"\*\*([A-Z].*?)\*\*", guide) if not text.startswith(NO_LABELS)]
    named = {re.sub(r" (…|\d+%)$", "", label) for text in bold for label in text.split(" > ")}
    assert len(named) > 40 and named - labels == set()


def test_the_version_is_the_same_everywhere_and_has_release_notes():
    project = tomllib.loads((REPOSITORY / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert project["version"] == __version__
    notes = REPOSITORY / ".github" / "release-notes" / f"{__version__}.md"
    assert f"SensaTray-{__version__}.exe" in notes.read_text(encoding="utf-8")


def test_the_api_example_stops_the_program_and_the_documented_status_is_there(home):
    page = REPOSITORY / "docs" / "cli.md"
    (example,) = blocks(page, "python")
    table = TEXT[page].partition("### The status")[2].partition("\n## ")[0]
    fields = re.findall(r"`(\w+)`", " ".join(re.findall(r"^\|([^|]*)", table, re.MULTILINE)))
    with App(home, "--device", "virtual") as app:
        app.wait_connected()
        subprocess.run([sys.executable, "-c", example], env=environment(home), check=True)
        status = app.status()
    assert (status["stopped"], status["stop_reason"]) == (True, "my foot pedal")
    assert len(fields) > 10 and set(fields) <= set(status)
    assert {"name", "spec", "connected", "battery"} <= set(status["devices"][0])
