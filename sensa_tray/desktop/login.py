"""Start at login, as the OS has it: nothing of it is kept in our settings, so it cannot fall out of step."""

from sensa_tray.desktop.host import LoginState
from sensa_tray.desktop.platforms import login_entry
from sensa_tray.errors import SensaError
from sensa_tray.messages import say

RECHECK_S = 2.0


class LoginStart:
    def __init__(self) -> None:
        self._entry = login_entry()
        self._recent: LoginState = "off"
        self._recheck_s = float("-inf")

    def state(self) -> LoginState:
        try:
            return self._entry.state()
        except OSError:
            # An entry that we cannot read is one that the desktop cannot read either.
            return "off"

    def recent_state(self, now_s: float) -> LoginState:
        if now_s >= self._recheck_s:
            self._recheck_s = now_s + RECHECK_S
            self._recent = self.state()
        return self._recent

    def set(self, on: bool) -> None:
        try:
            if on:
                self._entry.enable()
            else:
                self._entry.disable()
        except OSError as error:
            raise SensaError(say("desktop.login_unchanged", error=error)) from error
        finally:
            self._recheck_s = float("-inf")
