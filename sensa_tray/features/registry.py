"""The one list of the features, and the types that are composed from it."""

from sensa_tray.config.home import Home
from sensa_tray.config.settings import SettingsFile
from sensa_tray.features.calibration.service import CalibrationService
from sensa_tray.features.devices.service import DeviceService
from sensa_tray.features.explorer.service import ExplorerService
from sensa_tray.features.guardian.service import GuardianService
from sensa_tray.features.importing.service import ImportService
from sensa_tray.features.parameters.service import ParameterService
from sensa_tray.features.posy.service import PosyService
from sensa_tray.features.profiles.service import ProfileService
from sensa_tray.features.recordings.service import RecordingService
from sensa_tray.features.remote.service import RemoteService
from sensa_tray.features.report.service import ReportService
from sensa_tray.features.steamvr.service import SteamVrService
from sensa_tray.features.tiles.service import TileService
from sensa_tray.features.vrchat.service import GameService
from sensa_tray.runtime.schema import Services, settings_type, snapshot_type
from sensa_tray.runtime.settings_service import SettingsService

# Their order is only that of the tables on the Settings page.
SERVICES: Services = (
    SettingsService,
    GameService,
    SteamVrService,
    RemoteService,
    CalibrationService,
    PosyService,
    TileService,
    DeviceService,
    ProfileService,
    ParameterService,
    RecordingService,
    ExplorerService,
    ImportService,
    GuardianService,
    ReportService,
)

Settings = settings_type(SERVICES)
Snapshot = snapshot_type(SERVICES)


def open_settings(home: Home) -> SettingsFile:
    return SettingsFile(home.settings, Settings)
