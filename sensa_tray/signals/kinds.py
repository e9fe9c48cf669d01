"""Every kind of signal that a profile can name."""

from sensa_tray.signals.ogb.signal import OgbSpec
from sensa_tray.signals.parameter import ParameterSpec

AnySignalSpec = ParameterSpec | OgbSpec
