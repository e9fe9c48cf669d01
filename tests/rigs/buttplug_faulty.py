"""A Buttplug server of our own, for the faults that the real one cannot be made to show."""

import asyncio
import contextlib
import json
import time

from websockets.asyncio.server import serve
from websockets.exceptions import ConnectionClosed

from sensa_drivers.loop_thread import LoopThread
from tests.rigs import needs


def record(index, name, scalars=("Vibrate",), *, linear=False, rotate=False, battery=False, **fields):
    def attributes(kind, steps=20):
        return {"FeatureDescriptor": "N/A", "ActuatorType": kind, "StepCount": steps}

    sensor = {"FeatureDescriptor": "Battery Level", "SensorType": "Battery", "SensorRange": [[0, 100]]}
    messages = {
        "ScalarCmd": [attributes(kind) for kind in scalars],
        "LinearCmd": [attributes("Position", 100)] * linear,
        "RotateCmd": [attributes("Rotate")] * rotate,
        "SensorReadCmd": [sensor] * battery,
    }
    listed = {name: features for name, features in messages.items() if features} | {"StopDeviceCmd": {}}
    return {"DeviceIndex": index, "DeviceName": name, "DeviceMessages": listed, **fields}


def schema_errors(frames):
    """What the official schema for spec v3 finds wrong in these frames."""
    import jsonschema

    schema = json.loads(needs.vectors("buttplug-schema.json").read_text(encoding="utf-8"))
    del schema["anyOf"]
    validator = jsonschema.Draft7Validator({**schema, "$ref": "#/specs/MessageSpecV3"})
    return [(frame, error.message) for frame in frames for error in validator.iter_errors(frame)]


class FaultyButtplug:
    """`fault(name, body)` sees each request, and may return a way to mishandle it:

    "ignore", "abort" (drop the connection), "error", or a number of seconds to delay the reply.
    """

    def __init__(self, *records, max_ping_ms=0, extra_fields=None, port=0, tls=None):
        self.records = {each["DeviceIndex"]: each for each in records}
        self.battery = 85
        self.fault = lambda name, body: None
        # (perf_counter, name, body) of each request, and every frame in either direction.
        self.requests, self.frames = [], []
        self.connections = 0
        self._max_ping_ms, self._extra_fields = max_ping_ms, extra_fields or {}
        self._peer = None
        self._thread = LoopThread("faulty-buttplug")
        self._server = self._thread.call(self._listen(port, tls), 10)
        self.port = self._server.sockets[0].getsockname()[1]
        self.url = f"{'wss' if tls else 'ws'}://127.0.0.1:{self.port}"
        self.spec = f"buttplug:{self.url}"

    def __enter__(self):
        return self

    def __exit__(self, error_type, *_):
        self.close()
        # The schema does not bound these.
        values = [part[key] for _, _, body in self.requests for part, key in _fractions(body)]
        assert error_type or all(0 <= value <= 1 for value in values)

    def close(self):
        async def shut():
            self._server.close()
            await self._server.wait_closed()

        if self._server.is_serving():
            self._thread.call(shut(), 20)
        self._thread.close()

    @property
    def has_client(self):
        return self._peer is not None

    def add(self, device):
        self.records[device["DeviceIndex"]] = device
        self.announce("DeviceAdded", device)

    def remove(self, index):
        del self.records[index]
        self.announce("DeviceRemoved", {"DeviceIndex": index})

    def announce(self, name, body):
        if self._peer is not None:
            self._thread.call(self._send(self._peer, name, {"Id": 0, **body}), 10)

    def send_raw(self, frame):
        self._thread.call(self._peer.send(frame), 10)

    def hang_up(self):
        self._thread.call(self._peer.close(), 10)

    def received(self, name, since_s=0.0):
        return [body for at_s, kind, body in self.requests.copy() if kind == name and at_s >= since_s]

    def levels(self, index=0, feature=0, since_s=0.0):
        bodies = [body for body in self.received("ScalarCmd", since_s) if body["DeviceIndex"] == index]
        return [part["Scalar"] for body in bodies for part in body["Scalars"] if part["Index"] == feature]

    def level(self, index=0, feature=0):
        return next(reversed(self.levels(index, feature)), None)

    def stepped_positions(self):
        """Where server 10 sends a Solace Pro: a step each 100 ms, from an assumed start at 0."""
        positions = [0.0]
        for body in self.received("LinearCmd"):
            start, goal = positions[-1], body["Vectors"][0]["Position"]
            count = max(1, body["Vectors"][0]["Duration"] // 100)
            positions += [round(start + (goal - start) * (step + 1) / count, 2) for step in range(count)]
        return positions[1:]

    async def _listen(self, port, tls):
        return await serve(self._serve, "127.0.0.1", port, ssl=tls, close_timeout=0.5)

    async def _serve(self, peer):
        self.connections += 1
        self._peer = peer
        with contextlib.suppress(ConnectionClosed):
            async for text in peer:
                self.frames.append(frame := json.loads(text))
                [[(name, body)]] = (message.items() for message in frame)
                self.requests.append((time.perf_counter(), name, body))
                self._handle(peer, name, body)
        if self._peer is peer:
            self._peer = None

    def _handle(self, peer, name, body):
        fault = self.fault(name, body)
        if fault == "abort":
            peer.transport.abort()
        elif fault == "error":
            error = {"Id": body["Id"], "ErrorMessage": "refused", "ErrorCode": 4}
            self._thread.spawn(self._send(peer, "Error", error))
        elif fault != "ignore":
            self._thread.spawn(self._reply(peer, name, body, fault or 0))

    async def _reply(self, peer, name, body, delay_s):
        await asyncio.sleep(delay_s)
        info = {"ServerName": "Faulty", "MessageVersion": 3, "MaxPingTime": self._max_ping_ms}
        reply, fields = {
            "RequestServerInfo": ("ServerInfo", info),
            "RequestDeviceList": ("DeviceList", {"Devices": list(self.records.values())}),
            "SensorReadCmd": ("SensorReading", {**body, "Data": [self.battery]}),
        }.get(name, ("Ok", {}))
        await self._send(peer, reply, {"Id": body["Id"], **fields})

    async def _send(self, peer, name, body):
        self.frames.append(frame := [{name: body | self._extra_fields}])
        with contextlib.suppress(ConnectionClosed):
            await peer.send(json.dumps(frame))


def _fractions(body):
    for group, key in (("Scalars", "Scalar"), ("Vectors", "Position"), ("Rotations", "Speed")):
        yield from ((part, key) for part in body.get(group, ()))
