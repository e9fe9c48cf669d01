"""The Profiles submenu, with the entries that only some profiles need."""

from sensa_tray.control.commands import Activate, Deactivate, UseProfile
from sensa_tray.control.profile_titles import title_of
from sensa_tray.desktop.menu_parts import MenuParts, separated
from sensa_tray.desktop.menu_tasks import CENTRE_COUNTDOWN_S
from sensa_tray.desktop.view import Item
from sensa_tray.features.calibration.api import FOLLOWS_PARTNER
from sensa_tray.features.profiles.api import PROFILE_NAMES, Group, group_of, in_menu_order
from sensa_tray.features.tiles.api import TILES_STATUS
from sensa_tray.messages import say


def profile_menu(parts: MenuParts) -> tuple[Item, ...]:
    current, names = parts.snapshot.profile, in_menu_order(PROFILE_NAMES.of(parts.snapshot))

    def listed(group: Group) -> tuple[Item, ...]:
        return tuple(
            parts.option(f"profile {name}", title_of(name), UseProfile(name), name == current)
            for name in names
            if group_of(name) == group
        )

    # A profile given as a file is in use without being in the list.
    outside = Item("file", current, enabled=False, checked=True, radio=True)
    special, label = listed("special"), say("desktop.menu.special_profiles")
    if any(item.checked for item in special):
        label = say("desktop.menu.with_detail", text=label, detail=title_of(current))
    folder = parts.actions.doing(parts.tasks.open_profiles_folder)
    return separated(
        [*_activation(parts), *_centring(parts), *_tiles(parts)],
        listed("everyday"),
        [*listed("own"), *([] if current in names else [outside])],
        [Item("special", label, children=special)] if special else [],
        [Item("folder", say("desktop.menu.profiles_folder"), folder)],
    )


def _activation(parts: MenuParts) -> list[Item]:
    snapshot, sending, label = parts.snapshot, parts.actions.sending, say("desktop.menu.activate")
    # Two keys, so that a click meant to switch it off cannot switch it on after it was revoked.
    if snapshot.spatial_active:
        return [Item("deactivate", label, sending(Deactivate()), checked=True)]
    if snapshot.spatial_used:
        return [Item("activate", label, sending(Activate()), enabled=not snapshot.stopped, checked=False)]
    return []


def _centring(parts: MenuParts) -> list[Item]:
    if not FOLLOWS_PARTNER.of(parts.snapshot):
        return []
    label = say("desktop.menu.centre", seconds=CENTRE_COUNTDOWN_S)
    return [Item("centre", label, parts.actions.doing(parts.tasks.centre_partner))]


def _tiles(parts: MenuParts) -> list[Item]:
    status = TILES_STATUS.of(parts.snapshot)
    if status.unregistered or status.none_registered or any(tile.state != "unused" for tile in status.tiles):
        return [Item("tiles", say("desktop.menu.find_tiles"), parts.actions.doing(parts.tasks.find_tiles))]
    return []
