"""The control API's routes, and who may use them."""

import asyncio
import hmac
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, cast

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler

from sensa_tray.control.commands import Command, Start
from sensa_tray.control.controller import Controller
from sensa_tray.errors import BadInputError, SensaError, suggestion

MAX_REQUEST_BYTES = 2_000_000
# Files that are the same for everyone and hold no data, so they need no token.
STATIC_PREFIX = "/static/"
_WORKERS = {"stop": 64, "start": 8, "status": 4, "other": 8}


def make_app(controller: Controller, port: int, token: str) -> web.Application:
    hosts = {f"127.0.0.1:{port}", f"localhost:{port}"}
    # The event loop only hands work over, so that a stop waits for no snapshot, file or other command.
    pools = {lane: ThreadPoolExecutor(workers, lane) for lane, workers in _WORKERS.items()}

    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        host = request.headers.get("Host", "")
        # Any page in the user's browser can send here, by address or by a name that it has pointed at us.
        if host not in hosts or request.headers.get("Origin", f"http://{host}") != f"http://{host}":
            return _json({"error": "Requests from other sites are refused."}, 403)
        given = request.headers.get("Authorization", "").removeprefix("Bearer ") or request.query.get("token")
        known = hmac.compare_digest((given or "").encode(errors="replace"), token.encode())
        if not known and not request.path.startswith(STATIC_PREFIX):
            return _json({"error": "The token is missing or from another run. Run: sensa workbench"}, 401)
        try:
            return await handler(request)
        except BadInputError as error:
            return _json({"error": str(error), "key": error.key}, 400)
        except SensaError as error:
            return _json({"error": str(error)}, 409)
        except web.HTTPRequestEntityTooLarge:
            return _json({"error": f"The request is over the limit of {MAX_REQUEST_BYTES:,} bytes."}, 413)

    async def status(request: web.Request) -> web.Response:
        return _json(await asyncio.wrap_future(pools["status"].submit(controller.snapshot)))

    async def command(request: web.Request) -> web.Response:
        asked_s, arrived_s = controller.moment_s(), time.perf_counter()
        decoded = decode_command(await request.read()).asked_at(asked_s)
        if isinstance(decoded, Start) and decoded.seen is not None:
            decoded.seen = min(decoded.seen, arrived_s)
        result = await asyncio.wrap_future(pools[decoded.lane].submit(controller.send, decoded))
        return _json({"result": result})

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
            raise BadInputError(f'There is no command "{name[:60]}". {suggestion(name[:60], kinds)}')
        return cast(Command[Any], msgspec.json.decode(body, type=kinds[name]))
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise BadInputError(f'Not a command: {error}. Send JSON such as {{"command": "stop"}}.') from error


def _kinds_of(base: type[Command[Any]]) -> Iterator[type[Command[Any]]]:
    for kind in base.__subclasses__():
        yield kind
        yield from _kinds_of(kind)


def _json(body: object, status: int = 200) -> web.Response:
    return web.Response(
        body=msgspec.json.encode(body),
        status=status,
        content_type="application/json",
        headers={"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"},
    )
