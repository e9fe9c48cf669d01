"""What the user chose for this run only. A restart after a crash is not their new run, so it keeps that."""

import contextlib
from typing import Annotated

import msgspec

from sensa_tray.config import files
from sensa_tray.errors import SensaError
from sensa_tray.motion.events import SetIntensity
from sensa_tray.runtime.service import Context


class Choices(msgspec.Struct, frozen=True):
    intensity: Annotated[float, msgspec.Meta(ge=0, le=1)] = 1.0
    # Empty for one that a start would come to by itself.
    profile: str = ""


class Handover:
    """Its file exists only while there is something to hand over."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._path = context.home.run / "choices.json"
        self._saved: Choices | None = None
        self._profile_due = ""

    def take_over(self) -> None:
        with contextlib.suppress(SensaError, ValueError):
            choices = msgspec.json.decode(files.read_text(self._path), type=Choices)
            self._context.engine.post(SetIntensity(choices.intensity))
            # At the first tick, when every service has started.
            self._profile_due = choices.profile

    def tick(self) -> None:
        context, profile = self._context, self._context.profile
        due, self._profile_due = self._profile_due, ""
        # The avatar's own profile outranks it, and is found again from the avatar.
        if due and not profile.current.profile.avatars:
            profile.follow(due)
        usual = context.options.profile or context.settings.current.profile
        is_own = profile.choice != usual and not profile.current.profile.avatars
        self._save(Choices(context.view.permit.intensity, profile.choice if is_own else ""))

    def close(self) -> None:
        self._save(Choices())

    def _save(self, choices: Choices) -> None:
        if choices == self._saved:
            return
        with contextlib.suppress(SensaError, OSError):
            if choices == Choices():
                self._path.unlink(missing_ok=True)
            else:
                files.save_text(self._path, msgspec.json.encode(choices).decode(), backup=False)
            self._saved = choices
