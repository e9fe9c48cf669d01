"""Which profile an avatar calls for."""

import contextlib

from sensa_tray.config import files
from sensa_tray.config.library import ProfileLibrary
from sensa_tray.config.profile import Profile, parse_profile
from sensa_tray.errors import BadInputError


class AvatarFollower:
    def __init__(self, library: ProfileLibrary) -> None:
        self._library = library
        # The profile that an avatar chose, and the one that it replaced.
        self._followed: tuple[str, str] | None = None

    def choose(self, avatar_id: str, choice: str, in_use: Profile) -> str | None:
        """The profile to switch to for this new avatar, if any. `choice` names the one in use."""
        if self._followed and self._followed[0] != choice:
            # The user has chosen since, and that choice is now the one to come back to.
            self._followed = None
        if _lists(in_use, avatar_id):
            return None
        usual = self._followed[1] if self._followed else choice
        wanted = self._profile_for(avatar_id)
        self._followed = (wanted, usual) if wanted else None
        return None if (wanted or usual) == choice else wanted or usual

    def _profile_for(self, avatar_id: str) -> str | None:
        faulty = None
        for name, path in self._library.paths().items():
            text = ""
            try:
                text = files.read_text(path)
                # Searched first, because loading a profile can be slow.
                if avatar_id.lower() in text.lower() and _lists(parse_profile(text, path).profile, avatar_id):
                    return name
            except BadInputError:
                faulty = faulty or (name if text else None)
        # Choosing it drives nothing and says why, where passing it over could run a stronger one.
        return faulty or self._damaged_profile_for(avatar_id)

    def _damaged_profile_for(self, avatar_id: str) -> str | None:
        """One that listed this avatar when it was last whole, and is now missing, faulty or cut short."""
        for name in self._library.known.names():
            path = self._library.folder / f"{name}.toml"
            text = self._library.known.text(path) or ""
            if avatar_id.lower() not in text.lower():
                continue
            with contextlib.suppress(BadInputError):
                if _lists(parse_profile(text, path).profile, avatar_id) and not self._is_whole(name):
                    return name
        return None

    def _is_whole(self, name: str) -> bool:
        try:
            self._library.load_whole(name)
        except BadInputError:
            return False
        return True


def _lists(profile: Profile, avatar_id: str) -> bool:
    return avatar_id.lower() in (each.strip().lower() for each in profile.avatars)
