"""Receives Posy streams. The protocol is not imported until a relay is set or the preview is opened."""

import secrets
import threading
import time
from typing import TYPE_CHECKING

from sensa_tray.control.snapshot import Snapshot
from sensa_tray.errors import BadInputError, FieldError, SensaError
from sensa_tray.features.posy.api import (
    POSY_STATUS,
    AvatarExtras,
    GivePosyAvatar,
    InspectPosyPeer,
    ListPosyExtras,
    PeerDetail,
    PosyStatus,
    Preview,
    PreviewPosy,
    RemovePosyAvatar,
    RereadPosyAvatar,
    checks,
)
from sensa_tray.features.posy.settings import POSY, relay_label
from sensa_tray.messages import say
from sensa_tray.motion.events import SetActivation
from sensa_tray.runtime.page_sessions import PageSessions
from sensa_tray.runtime.service import Context, Handlers, Report, Service
from sensa_tray.signals.posy import PosySpec
from sensa_tray.signals.posy_names import Want

if TYPE_CHECKING:
    from sensa_tray.features.posy.avatars import Avatars
    from sensa_tray.features.posy.views import Previewer
    from sensa_tray.inputs.posy.client import PosyClient
    from sensa_tray.inputs.posy.vrm import Avatar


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
        self._avatars: Avatars | None = None
        self._lock = threading.RLock()
        self._handover_lock = threading.Lock()

    def handlers(self) -> Handlers:
        return {
            PreviewPosy: self._preview,
            InspectPosyPeer: self._inspect,
            GivePosyAvatar: self._give,
            RemovePosyAvatar: lambda command: self._avatar_files().assign(command.peer, None),
            RereadPosyAvatar: lambda command: self._avatar_files().read_again(command.peer),
            ListPosyExtras: self._list_extras,
        }

    def start(self) -> None:
        if (url := self.context.options.posy_url) is not None:
            try:
                relay_label(url)
            except FieldError as error:
                raise BadInputError(say("posy.bad_flag", fault=error.fault)) from error
        self._follow(starting=True)

    def tick(self, now_s: float) -> None:
        self._previewers.expire()

    def settings_changed(self) -> None:
        self._follow()

    def profile_changed(self) -> None:
        self._follow()

    def report(self, core: Snapshot) -> Report:
        client, url = self._client, self._relay[0]
        status = PosyStatus(wanted=sorted({want.peer for want in self._wants}))
        if self._avatars:
            status.avatars = self._avatars.status()
        if client and url:
            from sensa_tray.features.posy.views import describe

            status.relay = relay_label(url)
            status.expected = bool(self._wants or self.context.options.posy_url)
            describe(client, status, time.perf_counter())
        return Report({POSY_STATUS: status}, checks(status))

    def close(self) -> None:
        if self._client:
            self._client.close()

    def _follow(self, *, starting: bool = False) -> None:
        with self._lock:
            specs = self.context.profile.current.profile.signals.values()
            self._wants = frozenset(w for spec in specs if isinstance(spec, PosySpec) for w in spec.wants())
            if self._avatars or POSY.of(self.context.settings.current).avatars:
                self._avatar_files().follow(starting=starting)
            if (relay := self._chosen_relay()) != self._relay:
                self.close()
                self._relay, self._client = relay, self._client_for(*relay) if relay[0] else None
            if self._client:
                self._hand_over_skeletons()
                self._client.want(self._wants, POSY.of(self.context.settings.current).tier.upper())

    def _avatar_files(self) -> "Avatars":
        from sensa_tray.features.posy.avatars import Avatars

        with self._lock:
            if self._avatars is None:
                self._avatars = Avatars(
                    self.context.settings, self._deactivate_for, self._hand_over_skeletons
                )
            return self._avatars

    def _deactivate_for(self, peer: str) -> None:
        """Another body moves every position at once, which could mean any level."""
        if any(want.peer == peer for want in self._wants):
            self.context.engine.post(SetActivation(False, say("posy.by_avatar_file")))

    def _hand_over_skeletons(self) -> None:
        with self._handover_lock:
            if (client := self._client) and self._avatars:
                client.skeletons = {peer: each.skeleton for peer, each in self._avatars.loaded.items()}
        self.context.activity.stir()

    def _avatar_of(self, peer: str) -> "Avatar | None":
        loaded = self._avatars.loaded.get(peer) if self._avatars else None
        return loaded.avatar if loaded else None

    def _give(self, command: GivePosyAvatar) -> None:
        if not (peer := command.peer.strip()):
            raise BadInputError(say("posy.peer_needed"))
        self._avatar_files().give(peer, command.head)

    def _list_extras(self, command: ListPosyExtras) -> AvatarExtras:
        if avatar := self._avatar_of(command.peer):
            return AvatarExtras(bones=list(avatar.extra_bones), values=list(avatar.extra_values))
        return AvatarExtras(bones=[], values=[])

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
            return previewer.show(command, time.perf_counter(), self._avatar_of(command.avatar))

    def _inspect(self, command: InspectPosyPeer) -> PeerDetail:
        watcher = self._client.watcher if self._client else None
        for peer in list(watcher.peers.values()) if watcher else ():
            if peer.name == command.peer:
                from sensa_tray.features.posy.views import detail

                return detail(peer, self._avatar_of(peer.name))
        raise SensaError(say("posy.no_such_peer"))
