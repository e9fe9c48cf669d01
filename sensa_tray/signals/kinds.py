"""Every kind of signal that a profile can name."""

from sensa_tray.signals.computed.signal import ComputedSpec
from sensa_tray.signals.native.contact import ContactSpec
from sensa_tray.signals.native.raycast import RaycastSpec
from sensa_tray.signals.ogb.signal import OgbSpec
from sensa_tray.signals.parameter import ParameterSpec
from sensa_tray.signals.partner.signal import PartnerSpec
from sensa_tray.signals.posy import PosySpec
from sensa_tray.signals.tracking.signal import TrackSpec

AnySignalSpec = (
    ParameterSpec | OgbSpec | TrackSpec | ContactSpec | RaycastSpec | ComputedSpec | PosySpec | PartnerSpec
)
