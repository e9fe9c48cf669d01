"""Serves the page. Everything that it shows or does goes through the control API."""

import asyncio
import functools
from collections.abc import Callable
from pathlib import Path

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler

from sensa_tray.control.access import PAGE_HEADERS
from sensa_tray.control.api import STATIC_PREFIX
from sensa_tray.control.controller import Controller
from sensa_tray.workbench import glossary, texts

STATIC = Path(__file__).with_name("static")

# Not the mimetypes module: the Windows registry can call a script plain text, which browsers refuse to run.
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_IMAGE_TYPES = {".png": "image/png", ".gif": "image/gif", ".jpg": "image/jpeg", ".svg": "image/svg+xml"}


def add_routes(app: web.Application, controller: Controller) -> None:
    app.add_routes(
        [
            web.get("/", _off_loop(_page)),
            web.get(STATIC_PREFIX + "catalogue.json", _off_loop(_catalogue)),
            web.get(STATIC_PREFIX + "glossary.json", _off_loop(_glossary)),
            web.get(STATIC_PREFIX + "manual/{name:.*}", _off_loop(_manual)),
            web.get(STATIC_PREFIX + "{name:.+}", _off_loop(_static)),
        ]
    )


def _off_loop(respond: Callable[[web.Request], web.Response]) -> Handler:
    """They read files, and a stop arrives on the same event loop."""

    async def handle(request: web.Request) -> web.Response:
        return await asyncio.to_thread(respond, request)

    return handle


def _page(request: web.Request) -> web.Response:
    return _file(STATIC / "index.html")


def _catalogue(request: web.Request) -> web.Response:
    return _response(msgspec.json.encode(texts.catalogue()), "application/json")


def _glossary(request: web.Request) -> web.Response:
    return _response(msgspec.json.encode(glossary.for_page()), "application/json")


def _manual(request: web.Request) -> web.Response:
    # Not at the top, since most runs never show it.
    from sensa_tray.workbench import manual

    name = request.match_info["name"] or next(iter(manual.files()))
    path = manual.files().get(name)
    if path and path.suffix == ".md":
        return _response(manual.page(name).encode(), "text/html")
    if path and path.suffix in _IMAGE_TYPES:
        return web.Response(
            body=path.read_bytes(), content_type=_IMAGE_TYPES[path.suffix], headers=PAGE_HEADERS
        )
    raise web.HTTPNotFound(headers=PAGE_HEADERS)


def _static(request: web.Request) -> web.Response:
    path = _files().get(request.match_info["name"])
    if path is None:
        raise web.HTTPNotFound(headers=PAGE_HEADERS)
    return _file(path)


@functools.cache
def _files() -> dict[str, Path]:
    """A request picks from this list; its text never becomes a path."""
    return {path.relative_to(STATIC).as_posix(): path for path in STATIC.rglob("*") if path.suffix in _TYPES}


def _file(path: Path) -> web.Response:
    return _response(path.read_bytes(), _TYPES[path.suffix])


def _response(body: bytes, content_type: str) -> web.Response:
    return web.Response(body=body, content_type=content_type, charset="utf-8", headers=PAGE_HEADERS)
