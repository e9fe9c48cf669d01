"""The types of the settings and the snapshot, composed from what the services declare."""

from sensa_tray.config.desktop_settings import DESKTOP
from sensa_tray.config.keys import compose
from sensa_tray.config.settings_schema import Settings
from sensa_tray.control.snapshot import Snapshot
from sensa_tray.runtime.service import Service

Services = tuple[type[Service], ...]


def settings_type(services: Services) -> type[Settings]:
    return compose(Settings, [*(table for service in services for table in service.tables), DESKTOP])


def snapshot_type(services: Services) -> type[Snapshot]:
    return compose(Snapshot, (key for service in services for key in service.status_keys))
