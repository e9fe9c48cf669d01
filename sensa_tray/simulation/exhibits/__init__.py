"""The explorer's scenes: a target among receivers, and the parameters that the game would send for it."""

from sensa_tray.simulation.exhibits import plugs, references, sockets, trackers
from sensa_tray.simulation.exhibits.exhibit import Exhibit

EXHIBITS: dict[str, type[Exhibit]] = {
    "sps3_depth": sockets.Sps3Depth,
    "sps2_depth": sockets.RootAndTip,
    "sps1_depth": sockets.LegacyDepth,
    "socket_touch": sockets.SocketTouch,
    "socket_frot": sockets.SocketFrot,
    "plug_depth": plugs.PlugDepth,
    "partner": plugs.PartnerPosition,
    "plug_touch": plugs.PlugTouch,
    "plug_frot": plugs.PlugFrot,
    "touch_zone": plugs.TouchZone,
    "contact_direct": trackers.ContactDirect,
    "four_anchor": trackers.FourAnchor,
    "shader": trackers.Shader,
    "point": references.Point,
    "handle": references.Handle,
    "paired_pose": references.PairedPose,
}
