"""The thread that keeps a connection to a relay, and plays its peers into the engine."""

import contextlib
import logging
import socket
import ssl
import threading
import time
from collections.abc import Callable, Mapping, Sequence

from websockets.exceptions import ConnectionClosed, WebSocketException
from websockets.sync.client import ClientConnection, connect
from websockets.uri import parse_uri

from sensa_drivers import trust
from sensa_tray.inputs.posy.messages import MAX_MESSAGE_BYTES
from sensa_tray.inputs.posy.skeleton import Skeleton
from sensa_tray.inputs.posy.watcher import HANDSHAKE_S, RelayError, Watcher
from sensa_tray.messages import say
from sensa_tray.signals.events import Event
from sensa_tray.signals.posy_names import Want

FIRST_RETRY_S, LONGEST_RETRY_S = 0.25, 5.0
STEADY_AFTER_S = 10.0
# How soon a change of profile or the end of the program is noticed while nothing plays.
_LONGEST_WAIT_S = 0.1
_KEEPALIVE_S = 5.0

# The library's own log would hold the token and the poses, and a traceback for each lost connection.
_SILENT = logging.Logger(__name__, logging.CRITICAL + 1)


class PosyClient:
    def __init__(self, url: str, uid: str, token: str, post: Callable[[Sequence[Event]], None]) -> None:
        # By the peers' names. Any thread may replace it whole.
        self.skeletons: Mapping[str, Skeleton | None] = {}
        # The connection in use, for the status.
        self.watcher: Watcher | None = None
        # Why there is none. It completes "The Posy relay ...".
        self.trouble = ""
        self._url, self._uid, self._token = url, uid, token
        self._post = post
        self._wanted: tuple[frozenset[Want], str] = frozenset(), "FULL"
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, name="posy", daemon=True)

    def want(self, wants: frozenset[Want], tier: str) -> None:
        """The first call connects."""
        self._wanted = wants, tier
        if self._thread.ident is None:
            self._thread.start()

    def close(self) -> None:
        self._closing.set()
        # A thread that is still connecting has nothing to stop, and ends by itself.
        if self.watcher:
            self._thread.join(1.0)

    def _run(self) -> None:
        delay_s = FIRST_RETRY_S
        while not self._closing.is_set():
            began_s = time.perf_counter()
            self.trouble = self._attempt()
            if time.perf_counter() - began_s > STEADY_AFTER_S:
                delay_s = FIRST_RETRY_S
            self._closing.wait(delay_s)
            delay_s = min(2 * delay_s, LONGEST_RETRY_S)

    def _attempt(self) -> str:
        with contextlib.ExitStack() as stack:
            try:
                relay = parse_uri(self._url)
                # On a socket of our own no redirect is followed, so the token goes to this relay alone.
                link = stack.enter_context(socket.create_connection((relay.host, relay.port), HANDSHAKE_S))
                link.settimeout(None)
                connection = stack.enter_context(
                    connect(
                        self._url,
                        sock=link,
                        ssl=trust.context_for(self._url),
                        proxy=None,
                        compression=None,
                        user_agent_header=None,
                        open_timeout=HANDSHAKE_S,
                        ping_interval=_KEEPALIVE_S,
                        ping_timeout=_KEEPALIVE_S,
                        close_timeout=0.5,
                        max_size=MAX_MESSAGE_BYTES,
                        logger=_SILENT,
                    )
                )
            except ssl.SSLCertVerificationError:
                return say("posy.trouble.certificate")
            except (OSError, UnicodeError):
                return say("posy.trouble.unreachable")
            except (WebSocketException, EOFError, ValueError):
                return say("posy.trouble.no_websocket")
            return self._watch(connection)

    def _watch(self, connection: ClientConnection) -> str:
        self.watcher = watcher = Watcher(self._uid, self._token, time.perf_counter())
        wanted = skeletons = None
        try:
            while not self._closing.is_set():
                if skeletons is not self.skeletons:
                    skeletons = self.skeletons
                    self._emit(watcher.use_skeletons(skeletons))
                if wanted is not self._wanted:
                    wanted = self._wanted
                    self._emit(watcher.want(*wanted, time.perf_counter()))
                self._emit(watcher.poll(time.perf_counter()))
                while watcher.outgoing:
                    connection.send(watcher.outgoing.popleft())
                wait_s = min(max(watcher.next_poll_s() - time.perf_counter(), 0.0), _LONGEST_WAIT_S)
                try:
                    message = connection.recv(wait_s)
                except TimeoutError:
                    continue
                self._emit(watcher.receive(message, time.perf_counter()))
        except RelayError as error:
            return str(error)
        except ConnectionClosed:
            return (
                say("posy.trouble.closed_after", error=watcher.error)
                if watcher.error
                else say("posy.trouble.closed")
            )
        finally:
            # Before the closing handshake, which can take a while.
            self._emit(watcher.close())
            self.watcher = None
        return ""

    def _emit(self, events: Sequence[Event]) -> None:
        if events:
            self._post(events)
