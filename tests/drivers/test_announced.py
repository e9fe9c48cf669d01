import threading

from sensa_drivers import discovery
from sensa_drivers.specs import parse_spec
from tests.rigs.namespace import OTHER_HOST, in_namespace, other_host


def announce():
    from zeroconf import ServiceInfo, Zeroconf

    zeroconf = Zeroconf([OTHER_HOST])
    for name, kind, port in ("Intiface A1", "_intiface_engine._tcp", 12345), ("OSR2", "_tcode._udp", 8000):
        where = {"server": "phone.local.", "parsed_addresses": [OTHER_HOST]}
        zeroconf.registry.async_add(ServiceInfo(f"{kind}.local.", f"{name}.{kind}.local.", port, **where))
    return zeroconf


@in_namespace
def test_a_phones_intiface_and_a_board_are_found():
    found, done = {}, threading.Event()

    def note(each):
        found[each.name] = str(parse_spec(each.spec))
        if len(found) == 2:
            done.set()

    with other_host() as there, there(announce):
        discovery.search_network(30, note, done)
    assert found == {
        "Intiface A1": f"buttplug:ws://{OTHER_HOST}:12345",
        "OSR2": f"tcode:udp://{OTHER_HOST}:8000",
    }
