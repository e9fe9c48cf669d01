"""Asks the game's OSCQuery server, on threads of its own."""

import contextlib
import http.client
import math
import socket
import threading
import time
from collections.abc import Callable, Iterable
from ipaddress import IPv4Address
from typing import NamedTuple
from urllib.parse import urlsplit

from sensa_tray.inputs.vrchat.network import LOOPBACK, Address
from sensa_tray.inputs.vrchat.tree import HostInfo, Tree, read_host_info, read_tree

MAX_REPLY_BYTES = 8_000_000
_TREE_TIMEOUT_S = 5.0
_ANSWER_TIMEOUT_S = 1.0
_SEARCH_S = 1.0
_LONGEST_RETRY_S = 10.0
_SURVEY_S = 2.5


class Answer(NamedTuple):
    address: Address
    info: HostInfo

    @property
    def launch(self) -> str:
        return f"{self.info.name} {self.address[1]}"


def parse_url(url: str) -> Address:
    """Raises ValueError."""
    parts = urlsplit(url.strip() if "://" in url else f"http://{url.strip()}")
    if parts.scheme != "http" or not parts.port:
        raise ValueError(url)
    # An address, because datagrams are admitted by it. The game has been seen to refuse "localhost".
    return LOOPBACK if parts.hostname == "localhost" else str(IPv4Address(parts.hostname)), parts.port


def get(address: Address, path: str, timeout_s: float) -> bytes | None:
    """The body, or as much of it as came. No proxy is used, and no redirect followed."""
    deadline_s = time.perf_counter() + timeout_s
    body = bytearray()
    with (
        contextlib.closing(http.client.HTTPConnection(*address, timeout=timeout_s)) as connection,
        contextlib.suppress(OSError, http.client.HTTPException, ValueError),
    ):
        connection.request("GET", path, headers={"Connection": "close"})
        with connection.getresponse() as response:
            while response.status == 200 and (chunk := response.read1(65536)):
                body += chunk
                if len(body) > MAX_REPLY_BYTES or time.perf_counter() > deadline_s:
                    break
    return bytes(body) or None


def ask(address: Address) -> HostInfo | None:
    body = get(address, "/?HOST_INFO", _ANSWER_TIMEOUT_S)
    return None if body is None else read_host_info(body)


def is_closed(address: Address) -> bool:
    try:
        socket.create_connection(address, _ANSWER_TIMEOUT_S).close()
    except OSError as error:
        return isinstance(error, ConnectionRefusedError)
    return False


def fetch_tree(address: Address) -> Tree | None:
    return read_tree(lambda path: get(address, path, _TREE_TIMEOUT_S))


def _launch_at(address: Address) -> str:
    info = ask(address)
    return Answer(address, info).launch if info and info.is_game else ""


class Querier:
    """Finds the game among the candidates, and keeps asking whether it is there."""

    def __init__(
        self,
        candidates: Callable[[], Iterable[Address]],
        on_answer: Callable[[Answer], None],
        on_tree: Callable[[Tree, float], None],
        on_closed: Callable[[], None],
    ) -> None:
        """`on_tree` is also told when the tree was asked for."""
        # Launches that are not the user's, because they ran beside it or the user said so.
        self.passed_over: frozenset[str] = frozenset()
        # Those of them that still answer, the one that has waited longest first.
        self.others: list[str] = []
        self._on_closed = on_closed
        self._launch = ""
        self._ended = threading.Event()
        self.poll_s = 0.5
        # If given, the only address at which the user's own client is sought.
        self.awaited: Address | None = None
        # Where something answers that is not the game.
        self.strangers: set[Address] = set()
        self._candidates = candidates
        self._on_answer, self._on_tree = on_answer, on_tree
        self._address: Address | None = None
        self._answered_s = -math.inf
        # For each candidate that failed: when to try it again, and the wait until then.
        self._retries: dict[Address, tuple[float, float]] = {}
        self._closed = False
        self._news, self._tree_wanted = threading.Event(), threading.Event()

    def start(self) -> None:
        # Two threads, so that a slow tree cannot make a still game look gone.
        threading.Thread(target=self._watch, name="game watch", daemon=True).start()
        threading.Thread(target=self._read_trees, name="game tree", daemon=True).start()
        threading.Thread(target=self._survey, name="game survey", daemon=True).start()

    def change_client(self) -> None:
        """Leave this launch for the next."""
        leaving = [self._launch] if self._launch else []
        self.passed_over = self.passed_over.difference(self.others[:1]).union(leaving)
        self.others = self.others[1:] + leaving
        self._address, self._launch, self.awaited = None, "", None
        self.hurry()

    def hurry(self) -> None:
        """There is news of the game, so every candidate is worth trying again."""
        self._retries = {}
        self._news.set()

    def want_tree(self) -> None:
        self._tree_wanted.set()

    def close(self) -> None:
        self._closed = True
        self._ended.set()
        self._news.set()
        self._tree_wanted.set()

    def _watch(self) -> None:
        while not self._closed:
            self._news.clear()
            if not self._poll():
                self._search()
            self._news.wait(self.poll_s if self._answered_lately() else _SEARCH_S)

    def _poll(self) -> bool:
        address = self._address
        if address is None or not self._answered_lately():
            return False
        began_s = time.perf_counter()
        if self._try(address):
            return True
        # Not after a timeout: a second wait would delay the next question to a game that is only busy.
        if time.perf_counter() - began_s < _ANSWER_TIMEOUT_S and is_closed(address):
            self._on_closed()
        return False

    def _survey(self) -> None:
        """Looks for further clients. Listing the candidates also keeps the game's settings up to date."""
        while not self._ended.wait(_SURVEY_S):
            address, launch = self._address, self._launch
            found = {_launch_at(each) for each in set(self._candidates()) if each != address} - {"", launch}
            # Asked last: a successor answers only once this one has gone.
            ran_beside = found and address and _launch_at(address) == launch
            if launch == self._launch:
                self.passed_over |= found if ran_beside else set()
                known = [*self.others, *sorted(found & self.passed_over)]
                self.others = [each for each in dict.fromkeys(known) if each in found]

    def _answered_lately(self) -> bool:
        return time.perf_counter() - self._answered_s < _LONGEST_RETRY_S

    def _search(self) -> None:
        candidates = list(dict.fromkeys(self._candidates()))
        if self.awaited:
            candidates = [self.awaited]
        self._retries = {address: retry for address, retry in self._retries.items() if address in candidates}
        self.strangers &= set(candidates)
        for address in candidates:
            retry_s, wait_s = self._retries.get(address, (-math.inf, _SEARCH_S / 2))
            if self._closed or time.perf_counter() < retry_s:
                continue
            if self._try(address):
                self._retries.pop(address, None)
                return
            # The port in an old log stays closed for ever, but an address that the user gave is awaited.
            longest_s = _SEARCH_S / 2 if address == self.awaited else _LONGEST_RETRY_S
            self._retries[address] = time.perf_counter() + wait_s, min(wait_s * 1.25, longest_s)

    def _try(self, address: Address) -> bool:
        info = ask(address)
        (self.strangers.add if info and not info.is_game else self.strangers.discard)(address)
        if info is None or not info.is_game or (answer := Answer(address, info)).launch in self.passed_over:
            return False
        self._address, self._launch, self._answered_s = address, answer.launch, time.perf_counter()
        self._on_answer(answer)
        return True

    def _read_trees(self) -> None:
        while self._tree_wanted.wait() and not self._closed:
            self._tree_wanted.clear()
            asked_s = time.perf_counter()
            if self._address and (tree := fetch_tree(self._address)):
                self._on_tree(tree, asked_s)
