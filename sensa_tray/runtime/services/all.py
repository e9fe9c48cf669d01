"""The services of a full run, in the order in which they start."""

from sensa_tray.runtime.service import Service
from sensa_tray.runtime.services.devices import DeviceService
from sensa_tray.runtime.services.editing import EditingService
from sensa_tray.runtime.services.engine_status import EngineStatusService
from sensa_tray.runtime.services.explorer import ExplorerService
from sensa_tray.runtime.services.game import GameService
from sensa_tray.runtime.services.importing import ImportService
from sensa_tray.runtime.services.posy import PosyService
from sensa_tray.runtime.services.profiles import ProfileService
from sensa_tray.runtime.services.recordings import RecordingService
from sensa_tray.runtime.services.settings import SettingsService
from sensa_tray.runtime.services.spatial import SpatialService
from sensa_tray.runtime.services.tiles import TileService

SERVICES: tuple[type[Service], ...] = (
    SettingsService,
    ProfileService,
    EngineStatusService,
    RecordingService,
    GameService,
    SpatialService,
    TileService,
    PosyService,
    EditingService,
    ImportService,
    ExplorerService,
    DeviceService,
)
