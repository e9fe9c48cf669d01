"""Our bytes beside those of the makers' Buttplug server, for every model that it knows."""

import itertools
import json
import random

import pytest
from websockets.sync.client import connect

from sensa_drivers import Kind
from sensa_drivers.ble.families import FAMILIES
from sensa_drivers.ble.family import Setup
from sensa_drivers.link import Move, Write
from tests.rigs import buttplug_real
from tests.rigs.waiting import wait_for

LABELS = {
    "Vibrate": "Vibration",
    "Oscillate": "Thrust speed",
    "Constrict": "Constriction",
    "Rotate": "Rotation",
}
# Each model that claims it. The server is older than many, and its rig cannot give a model number.
COMPARED = {
    name: keys
    for name, family in FAMILIES.items()
    if (keys := sorted(key for key, model in family.models.items() if model.tested == "server"))
}


class Client:
    def __init__(self, socket):
        self._socket, self._ids = socket, itertools.count(1)
        self._added = []
        self.ask("RequestServerInfo", ClientName="comparison", MessageVersion=3)

    def ask(self, name, **fields):
        number = next(self._ids)
        self._socket.send(json.dumps([{name: {"Id": number, **fields}}]))
        while self._hear()["Id"] != number:
            pass
        return number

    def find(self):
        self.ask("StartScanning")
        while not self._added:
            self._hear()
        return self._added.pop()

    def _hear(self):
        ((name, body),) = json.loads(self._socket.recv(20))[0].items()
        assert name != "Error", body
        if name == "DeviceAdded":
            self._added.append(body)
        return body


def server_toy(family, key):
    replies, name = {}, key.rstrip("*")
    if family.name == "lovense":
        code, firmware = ("EI", "03") if key == "EI3" else (key, "02")
        replies, name = {"DeviceType;": f"{code}:{firmware}:0082059AD3BD;"}, "LVS-Toy"
    return buttplug_real.toy(name, family.gatt.service, replies, toy_id=key)


def drive_levels(client, device, encoder, chance):
    """Give both the same levels, a feature at a time and then back to zero. Returns our packets."""
    index, offered = device["DeviceIndex"], device["DeviceMessages"]
    theirs = [*offered["ScalarCmd"], *offered.get("RotateCmd", ())]
    assert [(LABELS[each["ActuatorType"]], each["StepCount"]) for each in theirs] == [
        (feature.label.rstrip(" 123"), feature.steps) for feature in encoder.features
    ]
    levels, packets = {feature.name: 0 for feature in encoder.features}, []
    for to_zero in [False] * 4 + [True]:
        for number, (feature, their) in enumerate(zip(encoder.features, theirs, strict=True)):
            # The server words equal levels as one command where we write two, so they are kept apart.
            step = (
                0
                if to_zero
                else chance.choice(sorted(set(range(1, feature.steps + 1)) - set(levels.values())))
            )
            levels[feature.name], level = step, max(0, step - 0.5) / feature.steps
            if number < len(offered["ScalarCmd"]):
                scalar = {"Index": number, "Scalar": level, "ActuatorType": their["ActuatorType"]}
                client.ask("ScalarCmd", DeviceIndex=index, Scalars=[scalar])
            else:
                rotation = {"Index": 0, "Speed": level, "Clockwise": False}
                client.ask("RotateCmd", DeviceIndex=index, Rotations=[rotation])
            packets += encoder.write(Write({feature.name: step}, {}, levels))
    return packets


def drive_moves(client, device, encoder, chance):
    feature, packets = encoder.features[0], []
    for step in chance.sample(range(1, feature.steps), 12):
        duration_ms = chance.randrange(300, 1000)
        # The server rounds a Kiiroo position down, and passes a Handy's on as it is.
        position = step / 100 if feature.steps == 100 else (step + 1e-6) / 99
        vector = {"Index": 0, "Duration": duration_ms, "Position": position}
        client.ask("LinearCmd", DeviceIndex=device["DeviceIndex"], Vectors=[vector])
        packets += encoder.write(Write({}, {feature.name: Move(step, duration_ms)}, {}))
    return packets


def with_known_differences(family, packets):
    levels = []
    for data in packets:
        if data.startswith(b"Mply:"):
            # The server writes -1 for a level that stays; we repeat it.
            given = data.removesuffix(b";").split(b":")[1:]
            levels = [
                old if new == b"-1" else new for old, new in zip(levels or [b"0"] * 3, given, strict=True)
            ]
            yield b"Mply:" + b":".join(levels) + b";"
        elif family.name == "keon" and data[2] == 0:
            # The server lets a slow move's speed round down to none.
            yield bytes([3, 0, 1, data[3]])
        else:
            yield data


def compare(server, client, family, key):
    toy = server_toy(family, key)
    server.switch_on(toy)
    device, encoder = client.find(), family.encoder(Setup(family.models[key], {}))
    drive = drive_moves if encoder.features[0].kind is Kind.POSITION else drive_levels
    ours = [
        packet.data for packet in (*family.handshake, *drive(client, device, encoder, random.Random(key)))
    ]
    # Its report of this message comes after its reports of every write.
    number = client.ask("RequestDeviceList")
    wait_for(lambda: {"Id": number} in server.messages("RequestDeviceList"))
    theirs = [data for data in server.writes(toy) if data != b"DeviceType;"]
    assert ours == list(with_known_differences(family, theirs)), key


@pytest.mark.parametrize("name", COMPARED)
def test_the_same_commands_give_the_same_bytes(name):
    family = FAMILIES[name]
    with buttplug_real.RealButtplug() as server, connect(server.url, proxy=None) as socket:
        client = Client(socket)
        for key in COMPARED[name]:
            compare(server, client, family, key)
