"""The control API's routes, and who may use them."""

import asyncio
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, cast

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler

from sensa_tray.control.access import has_token, is_from_this_site
from sensa_tray.control.commands import Command, Start
from sensa_tray.control.controller import Controller
from sensa_tray.errors import BadInputError, SensaError, suggestion
from sensa_tray.messages import as_data, as_english, say

MAX_REQUEST_BYTES = 2_000_000
# Files that are the same for everyone and hold no data, so they need no token.
STATIC_PREFIX = "/static/"
_WORDED_FIELDS = ("summary", "stop_reason", "paused", "reasons", "problems", "notices")
_TURNS_TO_TAKE_A_REQUEST = 12
_WORKERS = {"stop": 64, "start": 8, "status": 4, "other": 8}


def make_app(controller: Controller, port: int, token: str) -> web.Application:
    # The event loop only hands work over, so that a stop waits for no snapshot, file or other command.
    pools = {lane: ThreadPoolExecutor(workers, lane) for lane, workers in _WORKERS.items()}
    caught_up_s = 0.0

    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        if not is_from_this_site(request, port):
            return _refusal(request, say("control.foreign_request"), 403)
        if not has_token(request, token) and not request.path.startswith(STATIC_PREFIX):
            return _refusal(request, say("control.wrong_token"), 401)
        try:
            return await handler(request)
        except BadInputError as error:
            return _refusal(request, str(error), 400, key=error.key, fault=error.fault)
        except SensaError as error:
            return _refusal(request, str(error), 409)
        except web.HTTPRequestEntityTooLarge:
            return _refusal(request, say("control.request_too_large", limit=f"{MAX_REQUEST_BYTES:,}"), 413)

    async def status(request: web.Request) -> web.Response:
        snapshot = await asyncio.wrap_future(pools["status"].submit(controller.snapshot))
        if _wants_data(request):
            return _json(request, snapshot)
        codes = {name: _as_data(getattr(snapshot, name)) for name in _WORDED_FIELDS}
        return _json(request, {**msgspec.structs.asdict(snapshot), "messages": codes})

    async def command(request: web.Request) -> web.Response:
        nonlocal caught_up_s
        asked_s, arrived_s = max(controller.moment_s(), caught_up_s), time.perf_counter()
        decoded = decode_command(await request.read()).asked_at(asked_s)
        if isinstance(decoded, Start) and decoded.seen is not None:
            decoded.seen = min(decoded.seen, arrived_s)
        result = await asyncio.wrap_future(pools[decoded.lane].submit(controller.send, decoded))
        if decoded.lane == "stop":
            # Whatever was already waiting is taken in first. So a request that follows this reply is known
            # to be later than the stop, even just after a stall.
            done_s = time.perf_counter()
            for _ in range(_TURNS_TO_TAKE_A_REQUEST):
                await asyncio.sleep(0)
            caught_up_s = max(caught_up_s, done_s)
        return _json(request, {"result": result})

    async def end_workers(app: web.Application) -> None:
        for pool in pools.values():
            pool.shutdown(wait=False, cancel_futures=True)

    app = web.Application(middlewares=[guard], client_max_size=MAX_REQUEST_BYTES)
    app.add_routes([web.get("/api/status", status), web.post("/api/command", command)])
    app.on_cleanup.append(end_workers)
    return app


def decode_command(body: bytes) -> Command[Any]:
    kinds = {str(kind.__struct_config__.tag): kind for kind in _kinds_of(Command) if kind is not Start}
    try:
        name = str(msgspec.json.decode(body, type=dict[str, Any]).get("command"))
        if name not in kinds:
            raise BadInputError(
                say("control.no_such_command", name=name[:60], hint=suggestion(name[:60], kinds))
            )
        return cast(Command[Any], msgspec.json.decode(body, type=kinds[name]))
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise BadInputError(say("control.not_a_command", error=error)) from error


def _kinds_of(base: type[Command[Any]]) -> Iterator[type[Command[Any]]]:
    for kind in base.__subclasses__():
        yield kind
        yield from _kinds_of(kind)


def _wants_data(request: web.Request) -> bool:
    """The page words every message itself."""
    return request.query.get("messages") == "data"


def _as_data(value: object) -> object:
    return msgspec.to_builtins(value, enc_hook=as_data)


def _refusal(request: web.Request, text: str, status: int, **more: str) -> web.Response:
    coded = {} if _wants_data(request) else {"message": _as_data(text)}
    return _json(request, {"error": text, **coded, **more}, status)


def _json(request: web.Request, body: object, status: int = 200) -> web.Response:
    return web.Response(
        body=msgspec.json.encode(body, enc_hook=as_data if _wants_data(request) else as_english),
        status=status,
        content_type="application/json",
        headers={"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"},
    )
