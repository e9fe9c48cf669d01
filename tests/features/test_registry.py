import pytest

from sensa_tray.config.home import Home
from sensa_tray.config.keys import Key
from sensa_tray.control.commands import ChangeSettings, Stop
from sensa_tray.features.registry import SERVICES
from sensa_tray.runtime.app import Runtime
from sensa_tray.runtime.options import Options
from sensa_tray.runtime.service import Service

pytestmark = pytest.mark.portable


def test_the_order_of_the_services_changes_nothing_and_a_secret_stays_hidden():
    seen = []
    for services in (SERVICES, SERVICES[::-1]):
        runtime = Runtime(Home(), Options(demo=True), services)
        runtime.start()
        try:
            runtime.send(ChangeSettings([(["posy", "token"], "secret")]))
            snapshot = runtime.snapshot()
        finally:
            runtime.close()
        seen.append((snapshot.checks, snapshot.settings.posy.token))
    assert seen[0] == seen[1] and seen[0][1] == "(hidden)"


class SecondStop(Service):
    def handlers(self):
        return {Stop: print}


class SecondSummary(Service):
    status_keys = (Key("summary", str, str),)


@pytest.mark.parametrize("service", [SecondStop, SecondSummary])
def test_a_command_or_a_field_has_one_owner(service):
    with pytest.raises(TypeError, match="twice"):
        Runtime(Home(), Options(), (service,))
