"""Real wss:// handshakes with loopback servers, whose certificates a test authority signs."""

import ssl
import subprocess
import sys

import pytest

from sensa_tray.inputs.posy.client import PosyClient
from tests.rigs import needs
from tests.rigs.buttplug_faulty import FaultyButtplug, record
from tests.rigs.devices import Rack
from tests.rigs.posy import Relay
from tests.rigs.waiting import wait_for

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere trust is not set for one process")


@pytest.fixture(scope="module")
def certificates(tmp_path_factory):
    folder = tmp_path_factory.mktemp("certificates")

    def issue(name, *words):
        key = "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes"
        request = f"req -x509 {key} -days 2 -subj /CN={name} -keyout {name}.key -out {name}.pem"
        command = [needs.program("openssl"), *request.split(), *words]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)

    for authority in ("known", "unknown"):
        issue(authority, "-addext", "keyUsage=keyCertSign")
    for name, authority, subject in (
        ("trusted", "known", "IP:127.0.0.1"),
        ("untrusted", "unknown", "IP:127.0.0.1"),
        ("misnamed", "known", "DNS:other.invalid"),
    ):
        signing = f"-CA {authority}.pem -CAkey {authority}.key -addext basicConstraints=CA:FALSE"
        issue(name, *signing.split(), "-addext", f"subjectAltName={subject}")
    return folder


@pytest.fixture(params=["trusted", "untrusted", "misnamed"])
def kind(request):
    return request.param


@pytest.fixture
def tls(kind, certificates, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(certificates / "known.pem"))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificates / f"{kind}.pem", certificates / f"{kind}.key")
    return context


def test_intiface_is_used_only_with_a_trusted_certificate(kind, tls):
    with FaultyButtplug(record(0, "Toy"), tls=tls) as server, Rack() as rack:
        toy = rack.add(f"{server.spec}#Toy")
        toy.hold(motor1=0.5)
        if kind == "trusted":
            wait_for(lambda: server.level() == 0.5)
        else:
            assert "does not trust" in str(wait_for(lambda: toy.status.error))
            assert server.requests == []


def test_a_relay_is_given_the_token_only_with_a_trusted_certificate(kind, tls):
    with Relay(tls) as relay:
        client = PosyClient(relay.url, "me", "hush", lambda events: None)
        client.want(frozenset(), "FULL")
        try:
            wait_for(lambda: client.trouble or relay.heard, "the attempt to end")
            trouble = client.trouble
        finally:
            client.close()
        if kind == "trusted":
            assert "hush" in str(relay.heard[0])
        else:
            assert ("does not trust" in trouble, relay.heard) == (True, [])
