"""Sounds and folders on the systems that have a program for each."""

import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from sensa_tray.errors import SensaError
from sensa_tray.messages import say

_PLAY_TIMEOUT_S = 5


def play_with(players: Sequence[str], wave: bytes) -> None:
    """Try each player in turn: one may be installed while its sound server is not running."""
    with tempfile.NamedTemporaryFile(suffix=".wav") as file:
        file.write(wave)
        file.flush()
        for player in filter(None, map(shutil.which, players)):
            try:
                subprocess.run([player, file.name], capture_output=True, timeout=_PLAY_TIMEOUT_S, check=True)
            except subprocess.SubprocessError:
                continue
            return
    raise OSError(f"none of these programs could play it: {', '.join(players)}")


def open_with(opener: str, path: Path) -> None:
    quiet = subprocess.DEVNULL
    if not shutil.which(opener) or subprocess.call(
        [opener, path], stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True
    ):
        raise SensaError(say("desktop.not_opened", path=path))
