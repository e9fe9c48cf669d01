"""Two yardsticks from UDP to a serial port: `python -m tests.benchmarks.baselines relay|polling PATH`.

Each prints its UDP port, and sends the float in each contact datagram's last four bytes to V0. With a
Buttplug server's address in place of PATH, it goes to that server's first device.
"""

import contextlib
import json
import socket
import struct
import sys
import threading
import time

import serial
from websockets.sync.client import connect

POLL_S = 1 / 15


def line_for(datagram):
    return b"V0%04dI1\n" % min(9999, int(struct.unpack(">f", datagram[-4:])[0] * 10000))


@contextlib.contextmanager
def serial_sender(path):
    with serial.Serial(path, 115200) as port:
        yield lambda datagram: port.write(line_for(datagram))


@contextlib.contextmanager
def buttplug_sender(url):
    with connect(url, proxy=None, max_queue=None) as server:

        def say(name, **fields):
            server.send(json.dumps([{name: {"Id": 1, **fields}}]))

        say("RequestServerInfo", ClientName="loop", MessageVersion=3)
        server.recv()
        say("StartScanning")
        while "DeviceAdded" not in (message := json.loads(server.recv())[0]):
            pass

        def send(datagram):
            scalar = {"Index": 0, "Scalar": struct.unpack(">f", datagram[-4:])[0], "ActuatorType": "Vibrate"}
            say("ScalarCmd", DeviceIndex=message["DeviceAdded"]["DeviceIndex"], Scalars=[scalar])

        yield send


def relay(udp, send):
    """The least that any Python program can do."""
    while True:
        if b"OGB/" in (datagram := udp.recv(2048)):
            send(datagram)


def polling(udp, send):
    """Keep the newest value, and send it 15 times a second."""
    newest = [b"\0\0\0\0"]

    def listen():
        while True:
            newest[0] = udp.recv(2048)

    threading.Thread(target=listen, daemon=True).start()
    while True:
        time.sleep(POLL_S - time.perf_counter() % POLL_S)
        send(newest[0])


if __name__ == "__main__":
    sender = buttplug_sender if sys.argv[2].startswith("ws:") else serial_sender
    with socket.socket(type=socket.SOCK_DGRAM) as udp, sender(sys.argv[2]) as send:
        udp.bind(("127.0.0.1", 0))
        print(udp.getsockname()[1], flush=True)
        {"relay": relay, "polling": polling}[sys.argv[1]](udp, send)
