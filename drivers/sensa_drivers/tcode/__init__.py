"""TCode strokers, over a serial port, UDP, TCP or a WebSocket."""

from sensa_drivers.errors import SpecError
from sensa_drivers.link import Link
from sensa_drivers.messages import say
from sensa_drivers.options import Options, check_known, split_url

DEFAULT_UDP_PORT = 8000


def make_link(address: str, options: Options) -> Link:
    from sensa_drivers.tcode import link, network

    scheme, is_url, _ = address.partition("://")
    if not is_url:
        from sensa_drivers.tcode import serial_port

        check_known(options, (*link.OPTIONS, *serial_port.OPTIONS))
        return link.TCodeLink(serial_port.SerialTransport(address, options), options)
    check_known(options, link.OPTIONS)
    url = split_url(address, "tcode:udp://192.168.1.20:8000")
    host = url.hostname or ""
    if url.scheme == "udp":
        return link.TCodeLink(network.UdpTransport(host, url.port or DEFAULT_UDP_PORT), options)
    if url.scheme == "tcp":
        if url.port is None:
            raise SpecError(say("drivers.tcode.no_port", address=f"{address!r}"))
        return link.TCodeLink(network.TcpTransport(host, url.port), options)
    if url.scheme == "ws":
        from sensa_drivers.tcode.websocket import WebSocketTransport

        with_path = address if url.path else f"{address}/ws"
        return link.TCodeLink(WebSocketTransport(with_path, host, url.port or 80), options)
    raise SpecError(say("drivers.tcode.bad_scheme", scheme=f"{scheme!r}"))
