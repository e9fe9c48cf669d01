"""The submenu for the remote and SteamVR."""

from sensa_tray.control.commands import ChangeSettings
from sensa_tray.desktop.menu_parts import MenuParts, separated
from sensa_tray.desktop.view import Item
from sensa_tray.features.remote.api import REMOTE_STATUS, RevokeRemote
from sensa_tray.features.steamvr.api import STEAMVR_STATUS
from sensa_tray.features.steamvr.settings import STEAMVR
from sensa_tray.messages import say


def headset_menu(parts: MenuParts) -> tuple[Item, ...]:
    snapshot, actions = parts.snapshot, parts.actions
    starts = STEAMVR.of(snapshot.settings).start_with_steamvr
    news = next((check.text for check in snapshot.checks if check.link == "steamvr"), "")
    return separated(
        [
            Item("remote", say("desktop.menu.remote"), actions.doing(parts.tasks.open_remote)),
            Item(
                "revoke",
                say("desktop.menu.revoke_remote"),
                actions.sending(RevokeRemote()),
                enabled=REMOTE_STATUS.of(snapshot).on,
            ),
        ],
        [
            Item(
                f"start {starts}",
                say("desktop.menu.start_with_steamvr"),
                actions.sending(ChangeSettings([(["steamvr", "start_with_steamvr"], not starts)])),
                enabled=starts or STEAMVR_STATUS.of(snapshot).installed,
                checked=starts,
            )
        ],
        parts.paragraph("steamvr", news, "settings"),
    )
