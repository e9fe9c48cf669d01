"""A loopback relay in front of one of our own servers, which can drop its connections or go mute."""

import contextlib
import socket
import threading


class TcpTap:
    def __init__(self, server_port):
        self._server_port = server_port
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self.refusing = False
        # Clear it to go mute: connections stay open, and what is sent waits.
        self.passing = threading.Event()
        self.passing.set()
        self._open = []
        threading.Thread(target=self._accept, daemon=True).start()

    def drop(self):
        ends, self._open = self._open, []
        for end in ends:
            _hang_up(end)

    def close(self):
        self.passing.set()
        _hang_up(self._listener)
        self.drop()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                near = self._listener.accept()[0]
                if self.refusing:
                    near.close()
                    continue
                far = socket.create_connection(("127.0.0.1", self._server_port))
                self._open += [near, far]
                for ends in ((near, far), (far, near)):
                    ends[0].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    threading.Thread(target=self._carry, args=ends, daemon=True).start()

    def _carry(self, source, sink):
        with contextlib.suppress(OSError):
            while data := source.recv(65536):
                self.passing.wait()
                sink.sendall(data)
        _hang_up(sink)


def _hang_up(end):
    with contextlib.suppress(OSError):
        end.shutdown(socket.SHUT_RDWR)
    end.close()
