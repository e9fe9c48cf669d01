"""A simulated device for every family that is known by name. Each reads its packets back to levels."""

from tests.rigs import ble_toys
from tests.rigs.ble_toys import BATTERY_SERVICE, BOTH, Toy, short

PASSWORD = bytes.fromhex("01020304050608")
_GALAKU_KEYS = (
    "001898f7a53d0d2925504446 00456e6a6f7820532d312e37 00657820546f79730a8e9da3 00c5d6e7f80a32206f620d0a"
)


def _joyhub(data):
    return dict(enumerate(data[2:6])) if data[1] == 3 else {f"pump{data[1]}": data[4]}


def _galaku(data):
    if data[0] == 0xAA:
        return {0: data[4]}
    keys = [bytes.fromhex(row) for row in _GALAKU_KEYS.split()]
    used = [keys[data[place - 1] % 4][place] for place in range(1, 12)]
    plain = [0x23, *((byte - key) % 256 ^ key ^ 0x23 for byte, key in zip(data[1:], used, strict=True))]
    assert sum(plain[:11]) % 256 == plain[11]
    return {0: plain[6]} if plain[5] == 0x31 else {0: plain[7], 1: plain[8]}


def _svakom(data):
    return {data[1]: data[4] and (data[4] if data[1] in (8, 9) else data[5])}


def _vorze(data):
    return (
        {} if data[0] == 3 else dict(enumerate(byte & 0x7F for byte in data[1 if data[0] in (5, 9) else 2 :]))
    )


def _lelo(data):
    return {data[2]: data[8]} if data[0] == 0x0A else dict(enumerate(data[1:]))


def _all(start=0, stop=None, step=1):
    return lambda data: dict(enumerate(data[start:stop:step]))


_KIIROO_2, _VORZE = "-0000-01e6-aace-0002a5d5c51b", "-63ec-4b7f-8ce7-712efd55b90e"
_MYSTERY = [f"f000690{n}-110c-478b-b74b-6f403b364a9c" for n in (0, 3, 1)]
# The service, tx and perhaps a command characteristic; and the levels that a packet sets.
_PLAIN = {
    "joyhub": (["ffa0", "ffa1"], _joyhub),
    "galaku": (["1000", "1001"], _galaku),
    "svakom": (["ffe0", "ffe1"], _svakom),
    "svakom-alex": (["ffe0", "ffe1"], lambda data: {0: data[4] % 0xFF}),
    "svakom-sam": (["ae00", "ae01"], lambda data: {data[1]: data[-1]}),
    "kiiroo-v21": (["1900", "1902"], lambda data: {0: data[1]} if data[0] == 1 else {}),
    "kiiroo-v2-vibrator": ([f"88f82580{_KIIROO_2}", f"88f82581{_KIIROO_2}"], _all()),
    "kiiroo-prowand": (["1400", "1401"], _all(4)),
    "kiiroo-spot": (["1400", "1401"], _all(5)),
    "kiiroo-spot-v2": (["1400", "1801"], _all(1, 3)),
    "kiiroo-powershot": (["1400", "1801"], _all(3, 5)),
    "keon-2": (["1400", "1801"], lambda data: {}),
    "vorze": ([f"40ee1111{_VORZE}", f"40ee2222{_VORZE}"], _vorze),
    "lovedistance": (["ff00", "ff01"], _all(2)),
    "amorelie-joy": (["ffe0", "ffe3"], _all(2)),
    "picobong": (["fff0", "fff1"], lambda data: {0: data[1] != 0xFF}),
    "pink-punch": (["ffe0", "ffe1"], _all(1)),
    "sakuraneko": (["ffe0", "ffe1"], lambda data: {data[0]: data[7]}),
    "libo-vibes": (["6000", "6001", "6002"], _all()),
    "sexverse-v1": (["ffe0", "ffe1"], _all(5, -1, 3)),
    "mysteryvibe": (_MYSTERY, _all()),
    "lelo-f1s": (["fff0", "fff1"], _lelo),
}


def _plain(family, name, has=(), **settings):
    uuids, levels_in = _PLAIN.get(family) or _PLAIN[family.split("-")[0]]
    service, *written = (short(uuid) if len(uuid) == 4 else uuid for uuid in uuids)
    own = [(role, uuid, BOTH) for role, uuid in zip(("tx", "command"), written, strict=False)]
    own += [(uuid, short(uuid), ["read"]) for uuid in has]
    if rx := {"svakom-sam": "ae02", "lelo-f1s": "0aa4"}.get(family):
        own.append(("rx", short(rx), ["notify"]))
    if family == "libo-vibes":
        settings["on_other_write"] = lambda toy, data: toy.levels.update(suction=data[0])
    services = {service: own} | (BATTERY_SERVICE if service == short("1400") else {})
    return Toy(name, services, lambda toy, data: toy.levels.update(levels_in(data)), **settings)


class Lelo(Toy):
    """It ignores levels until it has been given the password that a press of its button reveals."""

    def __init__(self, name="F2", tx="fff2", auth="0a11", password=PASSWORD):
        services = {
            short("fff0"): [("tx", short(tx), BOTH)],
            short("0a00"): [("auth", short(auth), ["read", "write", "notify"])],
        }
        super().__init__(name, services, lambda toy, data: toy.is_unlocked and toy.levels.update(_lelo(data)))
        self._password, self.is_unlocked = password, False
        self.on_subscribed = lambda toy: toy.notify(bytes([toy.is_unlocked]) + bytes(7))
        self.on_other_write = lambda toy, data: setattr(toy, "is_unlocked", data == password)

    def on_connected(self):
        super().on_connected()
        self.is_unlocked = False

    def press_button(self):
        self.notify(self._password)


def of_family(family, name, **settings):
    if family in ("lelo-harmony", "lelo-f1sv3"):
        return Lelo(name, **settings)
    if family == "lelo-f1sv2":
        return Lelo(name, "fff1", "0a10", **settings)
    makers = {
        "wevibe": ble_toys.wevibe,
        "magic": ble_toys.magic_motion,
        "lovehoney": ble_toys.lovehoney,
        "aneros": ble_toys.aneros,
        "keon": ble_toys.keon,
        "handy-fw3": ble_toys.handy3,
        "handy": ble_toys.handy4,
        "tcode": ble_toys.tcode,
    }
    maker = None if family in _PLAIN else makers.get(family) or makers.get(family.split("-")[0])
    return maker(name, **settings) if maker else _plain(family, name, **settings)
