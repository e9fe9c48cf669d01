"""Keeps up with the avatar: what it has, what it is called, and which profile it calls for."""

import math
from collections.abc import Collection

from msgspec.structs import replace

from sensa_tray.features.vrchat.api import AvatarParameter, AvatarStatus
from sensa_tray.features.vrchat.avatar_fit import HAPTICS_DISABLED, assess_avatar
from sensa_tray.features.vrchat.avatar_profiles import AvatarFollower
from sensa_tray.features.vrchat.settings import AVATAR_MENU, GAME
from sensa_tray.inputs.vrchat import installation
from sensa_tray.inputs.vrchat.installation import AvatarFile
from sensa_tray.inputs.vrchat.presence import Presence
from sensa_tray.messages import say
from sensa_tray.runtime.service import Context

_ASSESS_EVERY_S = 1.0
# The game writes the avatar's file, and fills its tree, during the load.
_FILE_READS_S = (0.0, 1.0, 5.0)
_LOADING_S = 1.5
# So that a config that the user has reset is noticed.
_REREAD_S = 10.0


class AvatarWatch:
    def __init__(self, context: Context, presence: Presence) -> None:
        self.status = AvatarStatus()
        self._context, self._presence = context, presence
        self._follower = AvatarFollower(context.profile.library)
        self._id = ""
        self._file: AvatarFile | None = None
        self._file_reads_s: list[float] = []
        self._changed_s = self._assessed_s = -math.inf
        self._assessed: object = None
        self._has_offered_menu = False

    def tick(self, senders: Collection[str], now_s: float) -> None:
        """`senders` are the sources whose values tell of this avatar."""
        is_new = self._presence.avatar_id != self._id
        if is_new:
            self._id, self._file, self._changed_s = self._presence.avatar_id, None, now_s
            self._file_reads_s = [now_s + delay_s for delay_s in _FILE_READS_S]
        if self._file_reads_s and now_s >= self._file_reads_s[0]:
            del self._file_reads_s[0]
            folder = installation.data_folder(GAME.of(self._context.settings.current).data_folder)
            self._file = installation.read_avatar_file(folder, self._id) if folder else None
        elif not self._file_reads_s and (self.status.unconfigured or self.status.missing):
            self._file_reads_s = [now_s + _REREAD_S]
        if is_new and self._id:
            self._follow()
        if is_new or now_s >= self._assessed_s + _ASSESS_EVERY_S:
            self._assess(senders, now_s)

    def parameters(self) -> list[AvatarParameter]:
        tree, file = self._presence.tree, self._file
        types = (file.types if file and not (tree and tree.whole) else {}) | (tree.types if tree else {})
        return [AvatarParameter(name, type_name) for name, type_name in sorted(types.items())]

    def _follow(self) -> None:
        context = self._context
        choice = self._follower.choose(self._id, context.profile.choice, context.profile.current.profile)
        if choice is None:
            return
        called = (
            say("vrchat.named_avatar", name=self._file.name)
            if self._file and self._file.name
            else say("vrchat.this_avatar")
        )
        profile = context.profile
        profile.follow(choice)
        context.notify(
            "info",
            profile.problem or say("vrchat.profile_for_avatar", avatar=called, name=profile.current.name),
        )

    def _assess(self, senders: Collection[str], now_s: float) -> None:
        tree, file = self._presence.tree, self._file
        loaded, settled = self._context.profile.current, now_s >= self._changed_s + _LOADING_S
        self._assessed_s = now_s
        sources = [s for s in self._context.view.sources().values() if s.name in senders]
        sizes = [(source.name, len(source.entries)) for source in sources]
        # It walks every name, so it is done only when something that it rests on has changed.
        menu = AVATAR_MENU.of(self._context.settings.current)
        state = menu, self._id, tree and (tree.types, tree.whole), file, loaded.text, sizes, settled
        if state == self._assessed:
            return
        self._assessed = state
        heard = {e.name: e.value for source in sources for e in list(source.entries.values()) if e.order}
        values = dict.fromkeys(tree.types, 0) | tree.values if tree else {}
        if HAPTICS_DISABLED in heard:
            values[HAPTICS_DISABLED] = heard[HAPTICS_DISABLED]
        status = assess_avatar(
            loaded,
            in_tree=tree.types if tree and tree.whole and settled else None,
            in_file=file.types if file and settled else None,
            heard=heard,
            values=values,
        )
        known = {*heard, *values, *(file.types if file and not tree else ())}
        unused = not known.isdisjoint(menu.left_off(menu.parameters()).values())
        if unused and not self._has_offered_menu:
            self._has_offered_menu = True
            self._context.notify("info", say("vrchat.menu_unused"))
        self.status = replace(status, id=self._id, name=file.name if file else "", menu_unused=unused)
