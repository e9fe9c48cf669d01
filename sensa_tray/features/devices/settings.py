"""The [devices.NAME] and [pairing] tables. They are defined a layer down, where pairing needs them."""

from sensa_tray.devices.settings import DeviceSettings, FeatureSettings, PairingSettings
from sensa_tray.devices.table import DEVICES, PAIRING

__all__ = ["DEVICES", "PAIRING", "DeviceSettings", "FeatureSettings", "PairingSettings"]
