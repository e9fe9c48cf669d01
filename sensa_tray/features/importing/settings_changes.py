"""What an import adds to the game's settings. It never changes what the user has already set."""

from sensa_tray.config.document import KeyPath
from sensa_tray.config.settings_schema import Settings
from sensa_tray.features.importing.model import Setup, plain
from sensa_tray.features.vrchat.settings import AVATAR_MENU, GAME, forward_address
from sensa_tray.messages import say
from sensa_tray.signals.patterns import bare, canonical

_MAX_FORWARDS = 16


class SettingsChanges:
    def __init__(self, settings: Settings, setup: Setup) -> None:
        self.changes: dict[KeyPath, object] = {}
        self.done: list[str] = []
        self._settings, self._setup, self._skipped = settings, setup, setup.skipped

    def take_general(self) -> None:
        setup, game, menu = self._setup, GAME.of(self._settings), AVATAR_MENU.of(self._settings)
        forward = list(game.forward)
        for target in setup.forward:
            try:
                if forward_address(target) not in map(forward_address, forward):
                    if len(forward) == _MAX_FORWARDS:
                        raise ValueError(target)
                    forward.append(target.strip())
                    self.changes["vrchat", "forward"] = forward
                    self.done.append(say("importing.forwarded", target=target.strip()))
            except ValueError:
                self._skipped.append(say("importing.bad_forward", target=plain(target, 60)))
        level = bare(plain(setup.level_parameter))
        if level and level != menu.level:
            if menu.level or canonical(level) in map(canonical, menu.parameters().values()):
                self._skipped.append(say("importing.level_clashes", level=level))
            else:
                self.changes["avatar_menu", "level"] = level
                self.done.append(say("importing.level_written", level=level))
        if plain(setup.data_folder) and not game.data_folder:
            self.changes["vrchat", "data_folder"] = plain(setup.data_folder, 1000)
            self.done.append(say("importing.data_folder", folder=plain(setup.data_folder)))
