"""What the command line chose for this run."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, kw_only=True)
class Options:
    profile: str | None = None
    devices: tuple[str, ...] = ()
    osc_port: int | None = None
    game_port: int | None = None
    discovery: bool = True
    vrchat_url: str | None = None
    registrations: tuple[Path, ...] = ()
    posy_url: str | None = None
    activate: bool = False
    record: Path | None = None
    # The command with which the guardian starts this run again; empty if it must not.
    restart: tuple[str, ...] = ()
    # A demo opens no OSC port, and drives no device but those in `devices`.
    demo: bool = False
