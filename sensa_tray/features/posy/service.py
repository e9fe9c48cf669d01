"""Receives Posy streams. The protocol is not imported until a relay is set or the preview is opened."""

import secrets
import threading
import time
from typing import TYPE_CHECKING

from sensa_tray.control.snapshot import Snapshot
from sensa_tray.errors import BadInputError, FieldError, SensaError
from sensa_tray.features.posy.api import (
    POSY_STATUS,
    InspectPosyPeer,
    PeerDetail,
    PosyStatus,
    Preview,
    PreviewPosy,
    checks,
)
from sensa_tray.features.posy.settings import POSY, relay_label
from sensa_tray.messages import say
from sensa_tray.runtime.page_sessions import PageSessions
from sensa_tray.runtime.service import Context, Handlers, Report, Service
from sensa_tray.signals.posy import PosySpec
from sensa_tray.signals.posy_names import Want

if TYPE_CHECKING:
    from sensa_tray.features.posy.views import Previewer
    from sensa_tray.inputs.posy.client import PosyClient


class PosyService(Service):
    tables = (POSY,)
    status_keys = (POSY_STATUS,)

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._client: PosyClient | None = None
        # The address, uid and token in use.
        self._relay = ("", "", "")
        self._wants: frozenset[Want] = frozenset()
        self._previewers: PageSessions[Previewer] = PageSessions()
        self._lock = threading.Lock()

    def handlers(self) -> Handlers:
        return {PreviewPosy: self._preview, InspectPosyPeer: self._inspect}

    def start(self) -> None:
        if (url := self.context.options.posy_url) is not None:
            try:
                relay_label(url)
            except FieldError as error:
                raise BadInputError(say("posy.bad_flag", fault=error.fault)) from error
        self._follow()

    def tick(self, now_s: float) -> None:
        self._previewers.expire()

    def settings_changed(self) -> None:
        self._follow()

    def profile_changed(self) -> None:
        self._follow()

    def report(self, core: Snapshot) -> Report:
        client, url = self._client, self._relay[0]
        status = PosyStatus(wanted=sorted({want.peer for want in self._wants}))
        if client and url:
            from sensa_tray.features.posy.views import describe

            status.relay = relay_label(url)
            status.expected = bool(self._wants or self.context.options.posy_url)
            describe(client, status, time.perf_counter())
        return Report({POSY_STATUS: status}, checks(status))

    def close(self) -> None:
        if self._client:
            self._client.close()

    def _follow(self) -> None:
        with self._lock:
            specs = self.context.profile.current.profile.signals.values()
            self._wants = frozenset(w for spec in specs if isinstance(spec, PosySpec) for w in spec.wants())
            if (relay := self._chosen_relay()) != self._relay:
                self.close()
                self._relay, self._client = relay, self._client_for(*relay) if relay[0] else None
            if self._client:
                self._client.want(self._wants, POSY.of(self.context.settings.current).tier.upper())

    def _chosen_relay(self) -> tuple[str, str, str]:
        options, saved = self.context.options, POSY.of(self.context.settings.current)
        given, saved_url = (options.posy_url or "").strip(), saved.url.strip()
        # The saved token is for the saved relay alone.
        if options.demo or (given and saved_url and relay_label(given) != relay_label(saved_url)):
            return given, "", ""
        return given or saved_url, saved.uid, saved.token

    def _client_for(self, url: str, uid: str, token: str) -> "PosyClient":
        from sensa_tray.inputs.posy.client import PosyClient

        return PosyClient(url, uid or f"watcher-{secrets.token_hex(4)}", token, self.context.engine.post)

    def _preview(self, command: PreviewPosy) -> Preview:
        from sensa_tray.features.posy.views import Previewer

        previewers = self._previewers
        with previewers.lock:
            previewer = previewers.get(command.session) or previewers.put(command.session, Previewer())
            return previewer.show(command, time.perf_counter())

    def _inspect(self, command: InspectPosyPeer) -> PeerDetail:
        watcher = self._client.watcher if self._client else None
        for peer in list(watcher.peers.values()) if watcher else ():
            if peer.name == command.peer:
                from sensa_tray.features.posy.views import detail

                return detail(peer)
        raise SensaError(say("posy.no_such_peer"))
