"""The connection with the game in both directions: its datagrams, its answers, and what is written to it."""

import math
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from sensa_tray.errors import BadInputError
from sensa_tray.features.vrchat.api import GameStatus
from sensa_tray.features.vrchat.ports import Ports
from sensa_tray.features.vrchat.settings import GAME
from sensa_tray.inputs.vrchat import network
from sensa_tray.inputs.vrchat.fallback import Fallback
from sensa_tray.inputs.vrchat.local_game import LocalGame
from sensa_tray.inputs.vrchat.network import GAME_INPUT_PORT, GAME_OUTPUT_PORT, LOOPBACK, Address
from sensa_tray.inputs.vrchat.osc import OscDecoder
from sensa_tray.inputs.vrchat.presence import Presence
from sensa_tray.inputs.vrchat.receiver import Job, Receiver
from sensa_tray.inputs.vrchat.senders import Likeness, Senders
from sensa_tray.inputs.vrchat.tree import Tree
from sensa_tray.inputs.vrchat.writer import GameWriter
from sensa_tray.messages import say
from sensa_tray.runtime.service import Context
from sensa_tray.signals.events import Event, Unconfirmed, Value

if TYPE_CHECKING:
    from sensa_tray.inputs.vrchat.query import Answer, Querier

# Where nothing else can tell, the game counts as running for this long after its last datagram.
_REMEMBERED_S = 60.0
# How long silence is no cause for a complaint: from a game that answers, and from one that may be starting.
_ANSWERING_GRACE_S, _STARTING_GRACE_S = 30.0, 120.0
_POLLS_PER_TIMEOUT, _QUIET_POLLS_PER_TIMEOUT = 4, 2
_LONGEST_POLL_S = 1.0
# How long a second client counts as being there after its last datagram.
_RIVAL_REMEMBERED_S = 10.0
_RIVAL_READ_S = 2.0

OnTree = Callable[[Tree, float, list[Event], float], None]


class GameLink:
    """`decoder`, `senders` and `presence` change on the engine's thread only."""

    def __init__(self, context: Context, on_batch: Job, on_tree: OnTree) -> None:
        self.decoder = OscDecoder()
        self.senders = Senders(self.decoder, context.settings.current.source_timeout_s)
        self.presence = Presence(self.senders)
        self.receiver = Receiver(self.senders, self.decoder, on_batch)
        self.ports = Ports(context, self.receiver, self.senders, self._hurry)
        self._context, self._on_batch, self._on_tree = context, on_batch, on_tree
        self._writer = GameWriter()
        self._local_game = LocalGame()
        self._fallback = Fallback()
        self._querier: Querier | None = None
        self._given: Address | None = None
        self._answer: Answer | None = None
        self._running_since_s = math.inf

    def start(self) -> None:
        if url := self._context.options.vrchat_url:
            from sensa_tray.inputs.vrchat.query import parse_url

            try:
                self._given = parse_url(url)
            except ValueError:
                example = say("vrchat.url_example")
                raise BadInputError(say("vrchat.bad_url", url=url[:80], hint=example)) from None
        self._context.engine.add_input(self.receiver)
        self.tick(time.perf_counter())

    def tick(self, now_s: float) -> None:
        self.senders.timeout_s = timeout_s = self._context.settings.current.source_timeout_s
        answering = self.presence.is_answering(now_s)
        self.senders.expects_rival = not answering and bool(self._querier and self._querier.others)
        running = answering or (self.ports.discovers and bool(self._local_game.running))
        self._running_since_s = min(self._running_since_s, now_s) if running else math.inf
        advertiser, reached = self.ports.advertiser, self._has_reached(self.ports.main, now_s)
        fixed = [sender.heard_s for sender in self.senders.all() if sender.port == GAME_OUTPUT_PORT]
        self._fallback.update(
            now_s,
            running=running,
            answering=answering,
            asked=bool(advertiser and advertiser.was_asked),
            reached=reached,
            fixed_heard_s=max(fixed, default=-math.inf),
            announced=not (advertiser and advertiser.failed),
        )
        self.ports.arrange(
            fall_back=self._fallback.wanted, allowed_hosts=self._allowed(), game=self.input_address
        )
        if advertiser:
            advertiser.set_urgent(not (reached and answering) and (running or bool(self._allowed())))
        if self._querier is None and (self._given or self.ports.discovers):
            self._start_asking()
        if self._querier:
            polls = _QUIET_POLLS_PER_TIMEOUT if self._context.activity.is_quiet else _POLLS_PER_TIMEOUT
            self._querier.poll_s = min(timeout_s / polls, _LONGEST_POLL_S)

    def on_engine_thread(self, job: Job) -> None:
        """What it adds is in order with the datagrams, and is looked over like them."""

        def run(events: list[Event], now_s: float) -> None:
            job(events, now_s)
            self._on_batch(events, now_s)

        self._context.engine.post(run)

    def review(self, events: list[Event], now_s: float) -> None:
        """On the engine's thread."""
        presence = self.presence
        self.senders.review(now_s, events)
        presence.check_silence(now_s, events)
        source = self._context.view.sources().get(presence.source)

        def is_relied_on(name: str) -> bool:
            entry = source.entries.get(name) if source else None
            return entry is not None and entry.watched and not entry.order and not entry.stale

        in_doubt, overdue = presence.listed.review(is_relied_on, now_s)
        if overdue:
            events.append(Unconfirmed(presence.source, overdue))
        if in_doubt:
            presence.read_soon(now_s)
        elif self.senders.rivals(now_s - _RIVAL_REMEMBERED_S):
            presence.read_soon(now_s, _RIVAL_READ_S)
        self.read_tree_if_due(now_s)

    def has_other_client(self, now_s: float) -> bool:
        rivals = self.senders.rivals(now_s - _RIVAL_REMEMBERED_S)
        return any(rival.ran_beside for rival in rivals) or bool(self._querier and self._querier.others)

    def change_client(self, events: list[Event], now_s: float) -> None:
        """On the engine's thread."""
        rivals = self.senders.rivals(-math.inf)
        lately = self.senders.rivals(now_s - _RIVAL_REMEMBERED_S)
        if self._querier:
            self._querier.change_client()
        self._answer = None
        self.presence.change_client(next(iter(lately or rivals[::-1]), None), now_s, events)

    def read_tree_if_due(self, now_s: float) -> None:
        if self._querier and self.presence.tree_is_due(now_s):
            self._querier.want_tree()

    @property
    def input_address(self) -> Address:
        """Never the port that the game sends from, which is ephemeral."""
        answer, game = self._answer, self.senders.game
        host = answer.address[0] if answer else game.address[0] if game else LOOPBACK
        chosen = self._context.options.game_port or GAME.of(self._context.settings.current).game_port
        port = chosen or (answer and answer.info.osc_port) or GAME_INPUT_PORT
        return host if host in self.receiver.allowed_hosts else LOOPBACK, port

    @property
    def is_known(self) -> bool:
        """Whether a game has shown itself in this run. Until then nothing is written unasked."""
        return bool(self.senders.game or self._answer)

    def is_present(self, now_s: float) -> bool:
        game = self.senders.game
        if self.presence.is_answering(now_s) or (game and self.senders.is_alive(game, now_s)):
            return True
        if not game or game.vouched_s > game.heard_s - _REMEMBERED_S or self._process_runs() is False:
            return False
        return now_s - game.heard_s < _REMEMBERED_S or bool(self._process_runs())

    def write(self, name: str, value: Value) -> None:
        self._writer.write(self.input_address, name, value)

    def status(self, now_s: float) -> GameStatus:
        ports, answer, preferences = self.ports, self._answer, self._local_game.preferences
        answering, present = self.presence.is_answering(now_s), self.is_present(now_s)
        heard = self.presence.is_heard if answering else present
        overdue = now_s > self._running_since_s + (_ANSWERING_GRACE_S if answering else _STARTING_GRACE_S)
        process = self._process_runs()
        failed, off = process and self._local_game.log.osc_failed, preferences.osc is False
        tree = self.presence.tree
        is_wrong = self._querier and self._given in self._querier.strangers
        return GameStatus(
            running=True if present else False if process is None and self._given else process,
            osc="on" if present else "failed" if failed else "off" if off else "unknown",
            discovery="off" if not ports.advertiser else "failed" if ports.advertiser.failed else "on",
            url="http://{}:{}".format(*answer.address) if answer and answering else "",
            wrong_url=(self._context.options.vrchat_url or "") if is_wrong else "",
            traffic="heard" if heard else "overdue" if overdue else "none",
            ports=ports.numbers,
            # The fixed port is no loss while our own works.
            busy_port=None if heard and ports.main else ports.busy,
            spare_port=ports.spare,
            game_port=self.input_address[1],
            refused_address=""
            if self.receiver.refused_host in self._allowed()
            else self.receiver.refused_host,
            announced_address=ports.advertiser.game_elsewhere() if ports.advertiser and not present else "",
            other_client=self.has_other_client(now_s),
            tree_is_cut=answering and bool(tree and tree.is_cut),
            everyone_may_touch=preferences.everyone_may_touch,
            self_touch=preferences.self_touch,
        )

    def close(self) -> None:
        if self._querier:
            self._querier.close()
        self.ports.close()
        self.receiver.close()
        self._writer.close()

    def _process_runs(self) -> bool | None:
        return self._local_game.running if self.ports.discovers and not self._given else None

    def _allowed(self) -> tuple[str, ...]:
        listed = GAME.of(self._context.settings.current).allowed_addresses
        # Naming another machine's game admits its datagrams.
        return listed if not self._given or network.is_own(self._given[0]) else (self._given[0], *listed)

    def _has_reached(self, port: int | None, now_s: float) -> bool:
        game, presence = self.senders.game, self.presence
        if game is None or (presence.is_answering(now_s) and not presence.is_heard):
            return False
        since_s = min(self._running_since_s, now_s) - self.senders.timeout_s
        if not presence.is_answering(now_s) and game.heard_s < since_s:
            return False
        return any(
            sender is game
            or sender.mirrors is game
            or (sender.likeness is Likeness.CERTAIN and sender.heard_s >= game.first_s)
            for sender in self.senders.all()
            if sender.port == port
        )

    def _start_asking(self) -> None:
        from sensa_tray.inputs.vrchat.query import Querier

        self._querier = Querier(self._candidates, self._post_answer, self._post_tree, self._post_closed)
        self._querier.awaited = self._given
        self._querier.start()

    def _candidates(self) -> list[Address]:
        given, advertiser = [self._given] if self._given else [], self.ports.advertiser
        if not self.ports.discovers:
            return given
        from_log = self._local_game.look(
            GAME.of(self._context.settings.current).data_folder, time.perf_counter()
        )
        return [*given, *(advertiser.games() if advertiser else ()), *from_log]

    def _hurry(self) -> None:
        if self._querier:
            self._querier.hurry()

    def _post_answer(self, answer: "Answer") -> None:
        answered_s = time.perf_counter()

        def take(events: list[Event], now_s: float) -> None:
            # One that waited for a stalled engine proves nothing now.
            is_passed_over = self._querier and answer.launch in self._querier.passed_over
            if now_s - answered_s < self.senders.timeout_s / 2 and not is_passed_over:
                self._answer = answer
                self.presence.answered(answer.launch, now_s, events)
                self.read_tree_if_due(now_s)

        self.on_engine_thread(take)

    def _post_closed(self) -> None:
        self.on_engine_thread(lambda events, now_s: self.presence.closed(events))

    def _post_tree(self, tree: Tree, asked_s: float) -> None:
        self.on_engine_thread(lambda events, now_s: self._on_tree(tree, asked_s, events, now_s))
