"""Two yardsticks from UDP to a serial port: `python -m tests.benchmarks.baselines relay|polling PATH`.

Each prints its UDP port, and sends the float in each datagram's last four bytes to V0.
"""

import socket
import struct
import sys
import threading
import time

import serial

POLL_S = 1 / 15


def line_for(datagram):
    return b"V0%04dI1\n" % min(9999, int(struct.unpack(">f", datagram[-4:])[0] * 10000))


def relay(udp, port):
    """The least that any Python program can do."""
    while True:
        port.write(line_for(udp.recv(2048)))


def polling(udp, port):
    """Keep the newest value, and send it 15 times a second."""
    newest = [b"\0\0\0\0"]

    def listen():
        while True:
            newest[0] = udp.recv(2048)

    threading.Thread(target=listen, daemon=True).start()
    while True:
        time.sleep(POLL_S - time.perf_counter() % POLL_S)
        port.write(line_for(newest[0]))


if __name__ == "__main__":
    with socket.socket(type=socket.SOCK_DGRAM) as udp, serial.Serial(sys.argv[2], 115200) as port:
        udp.bind(("127.0.0.1", 0))
        print(udp.getsockname()[1], flush=True)
        {"relay": relay, "polling": polling}[sys.argv[1]](udp, port)
