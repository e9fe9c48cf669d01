"""The manual's Markdown pages, as HTML that needs no network."""

import functools
import html
from pathlib import Path

from markdown_it import MarkdownIt
from mdit_py_plugins.anchors import anchors_plugin

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries them inside the package; a checkout has them beside it.
_IN_WHEEL = _PACKAGE / "manual"
FOLDER = _IN_WHEEL if _IN_WHEEL.is_dir() else _PACKAGE.parent / "docs"

_FIRST_PAGES = ("guide.md", "safety.md", "troubleshooting.md")
# For those who work on the program.
_LAST_PAGES = ("adding-a-driver.md", "architecture.md", "performance.md", "testing.md")
_FRAME = """<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>Sensa Tray</title><link rel="icon" href="/static/icon.svg">
<link rel="stylesheet" href="/static/styles/manual.css">
<main>{body}</main><nav aria-label="Pages">{contents}</nav></html>"""


@functools.cache
def files() -> dict[str, Path]:
    """Pages and images, with the page to start at first. A request's text never becomes a path."""
    others = sorted(FOLDER.rglob("*"), key=lambda path: (path.name in _LAST_PAGES, path))
    found = [*(FOLDER / name for name in _FIRST_PAGES), *others]
    return {path.relative_to(FOLDER).as_posix(): path for path in found if path.is_file()}


def page(name: str) -> str:
    markdown = MarkdownIt("js-default").use(anchors_plugin, max_level=6)
    tokens = markdown.parse(files()[name].read_text(encoding="utf-8"))
    for token in (child for block in tokens for child in block.children or ()):
        # Source files are not served, so a link to one stays plain text.
        if str(token.attrs.get("href")).startswith("../"):
            del token.attrs["href"]
    body = markdown.renderer.render(tokens, markdown.options, {})
    return _FRAME.format(body=body, contents="".join(_link(each, each == name) for each in _pages()))


def _pages() -> list[str]:
    return [name for name in files() if name.endswith(".md")]


def _link(name: str, is_current: bool) -> str:
    title = files()[name].read_text(encoding="utf-8").partition("\n")[0].lstrip("# ")
    mark = ' aria-current="page"' if is_current else ""
    return f'<a href="/static/manual/{name}"{mark}>{html.escape(title)}</a>'
