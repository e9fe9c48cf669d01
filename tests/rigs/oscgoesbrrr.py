"""OscGoesBrrr's files, written for these tests from the description of its formats."""


def history_entry(name, kind):
    return {"intiface": {"device": {"DeviceName": name}, "selectedOutput": kind}}


HISTORY = {
    "deviceHistory": {
        "intiface.0.0": history_entry("Lovense Edge", "Vibrate"),
        "intiface.0.1": history_entry("Lovense Edge", "Vibrate"),
        "intiface.3.0": history_entry("The Handy", "HwPositionWithDuration"),
        "intiface.4.0": history_entry("Machine", "Oscillate"),
    }
}
GAME_OPTIONS = {"useOscQuery": False, "oscProxy": ["127.0.0.1:9002", "pc:9003"], "maxLevelParam": "Level"}
SERVER_OPTIONS = {"intifaceAddress": "ws://localhost:23456", "useIntifaceMdns": True}

TEXT = """# My toys
bio.port=23456
osc.proxy=9002, 127.0.0.1:9003
// Halved for everything
all.scale=0.5
all.touchSelf=true
lovenseedge-1.type=orf
lovenseedge-1.id=Mouth, Left Hand
lovenseedge-1.key=HeadPat
lovenseedge-1.scale=2
lovenseedge-1.idle=-0.25
thehandy-0.scale=0
"""


def socket_link(version, **fields):
    """Other people's depth and the wearer's own touch."""
    if version == 1:
        switches = {"penOthers": True, "touchSelf": True, "touchOthers": False}
    elif version < 5:
        switches = {"otherPlugs": True, "ownHands": True, "otherHands": False}
    else:
        switches = {
            "plugin": "vrchat",
            "plugs": {"mode": "proximity", "self": False, "others": True},
            "hands": {"mode": "proximity", "self": True, "others": False},
            "sockets": {"mode": "off", "self": True, "others": True},
        }
    return {"kind": "vrchat.sps.socket", "filter": {"include": [], "exclude": []}, **switches, **fields}


def config(version):
    shaped = [
        {"kind": "scale", "scale": 2},
        {"kind": "deadZone", "level": 0.2},
        {"kind": "scale", "scale": 9},
    ]
    pat = {"kind": "vrchat.avatarParameter", "parameter": "HeadPat", "mutators": shaped}
    outputs = [
        {
            "id": "intiface.0.0",
            "links": [socket_link(version, filter={"include": [], "exclude": [" Mouth "]})],
        },
        {"id": "intiface.0.1", "links": [pat, {"kind": "constant", "level": 0.1}, {"kind": "systemAudio"}]},
        {
            "id": "intiface.3.0",
            "links": [socket_link(version)],
            "linear": {"min": 0.1, "max": 0.6, "maxv": 1},
        },
        {"id": "intiface.9.0", "links": [pat]},
    ]
    if version < 5:
        return {"version": version, "outputs": outputs, **GAME_OPTIONS, **SERVER_OPTIONS}
    plugins = {"vrchat": {"version": 1, **GAME_OPTIONS}, "intiface": {"version": 1, **SERVER_OPTIONS}}
    return {"version": version, "outputs": outputs, "plugins": plugins}
