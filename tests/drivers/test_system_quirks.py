import ssl
from types import SimpleNamespace

import pytest
import truststore
from serial.tools.list_ports_common import ListPortInfo

from sensa_drivers import trust
from sensa_drivers.tcode import ports

pytestmark = pytest.mark.portable


def test_a_secure_websocket_is_verified_by_the_system():
    context = trust.context_for("wss://relay.example")
    assert isinstance(context, truststore.SSLContext)
    assert (context.verify_mode, context.check_hostname) == (ssl.CERT_REQUIRED, True)
    assert trust.context_for("ws://relay.example") is None


@pytest.mark.parametrize("path", ["com3", r"\\.\COM3"])
def test_on_windows_a_port_is_found_by_its_name_without_touching_it(monkeypatch, path):
    monkeypatch.setattr(ports, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(ports, "os", None)
    port = ListPortInfo("COM3", skip_link_detection=True)
    assert ports.port_named(path, [port]) is port
