"""The remote's page, its two routes, and who may use them."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler

from sensa_tray.control.access import PAGE_HEADERS, has_token, is_from_this_site
from sensa_tray.control.controller import Controller
from sensa_tray.control.panel import Press
from sensa_tray.errors import BadInputError, SensaError
from sensa_tray.features.remote.address import Address
from sensa_tray.features.remote.panel import panel_of
from sensa_tray.features.remote.presses import obey
from sensa_tray.messages import say, worded

_STATIC = Path(__file__).with_name("static")
# The same for everyone, so they need no token.
_FILES = {
    "/": ("index.html", "text/html"),
    "/remote.js": ("remote.js", "text/javascript"),
    "/remote.css": ("remote.css", "text/css"),
    "/icon.svg": ("icon.svg", "image/svg+xml"),
}
_MAX_REQUEST_BYTES = 10_000
_WORKERS = {"stop": 16, "press": 1, "panel": 2}


def make_app(controller: Controller, address: Address) -> web.Application:
    contents = {path: ((_STATIC / name).read_bytes(), kind) for path, (name, kind) in _FILES.items()}
    # The event loop only hands work over, so that a stop waits for nothing else.
    pools = {lane: ThreadPoolExecutor(workers, f"remote {lane}") for lane, workers in _WORKERS.items()}
    language = "en"

    def refusal(text: str, status: int) -> web.Response:
        return _json({"error": worded(text, language)}, status)

    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        if not is_from_this_site(request, address.port):
            return refusal(say("control.foreign_request"), 403)
        if request.path not in contents and not has_token(request, address.token):
            return refusal(say("remote.wrong_token"), 401)
        try:
            return await handler(request)
        except SensaError as error:
            return refusal(str(error), 400 if isinstance(error, BadInputError) else 409)

    async def file(request: web.Request) -> web.Response:
        body, kind = contents[request.path]
        return web.Response(body=body, content_type=kind, charset="utf-8", headers=PAGE_HEADERS)

    async def panel(request: web.Request) -> web.Response:
        nonlocal language
        snapshot = await asyncio.wrap_future(pools["panel"].submit(controller.snapshot))
        language = snapshot.language
        words = {name: worded(say(f"remote.page.{name}"), language) for name in ("offline", "less", "more")}
        return _json({"panel": panel_of(snapshot, language), "words": words})

    async def press(request: web.Request) -> web.Response:
        try:
            pressed = msgspec.json.decode(await request.read(), type=Press)
        except ValueError as error:
            raise BadInputError(say("remote.not_offered")) from error
        pool = pools["stop" if pressed.control in ("stop", "pause") else "press"]
        await asyncio.wrap_future(pool.submit(obey, controller, pressed, say("remote.by")))
        return _json({})

    async def end_workers(app: web.Application) -> None:
        for pool in pools.values():
            pool.shutdown(wait=False, cancel_futures=True)

    app = web.Application(middlewares=[guard], client_max_size=_MAX_REQUEST_BYTES)
    app.add_routes(
        [*(web.get(path, file) for path in contents), web.get("/panel", panel), web.post("/press", press)]
    )
    app.on_cleanup.append(end_workers)
    return app


def _json(body: object, status: int = 200) -> web.Response:
    return web.Response(
        body=msgspec.json.encode(body), status=status, content_type="application/json", headers=PAGE_HEADERS
    )
