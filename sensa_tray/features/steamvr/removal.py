"""Run by the uninstaller: takes Sensa Tray out of SteamVR's lists."""

import contextlib
import shutil

import openvr

from sensa_tray.config.home import Home
from sensa_tray.features.steamvr.manifests import APP_KEY, application_file


def remove(home: Home) -> None:
    manifest = application_file(home)
    if not manifest.exists():
        return
    try:
        # A utility needs no headset, and does not start SteamVR.
        openvr.init(openvr.VRApplication_Utility)
        applications = openvr.VRApplications()
        with contextlib.suppress(openvr.OpenVRError):
            applications.setApplicationAutoLaunch(APP_KEY, False)
        applications.removeApplicationManifest(str(manifest))
        openvr.shutdown()
    finally:
        # Without the file, SteamVR has nothing to start even if it could not be told.
        shutil.rmtree(manifest.parent)


if __name__ == "__main__":
    remove(Home())
