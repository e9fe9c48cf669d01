import pytest

from sensa_tray.inputs.posy.client import PosyClient
from tests.rigs.posy import Relay
from tests.rigs.waiting import wait_for

pytestmark = pytest.mark.portable


def test_a_redirect_does_not_take_the_token_elsewhere():
    with Relay() as named, Relay() as other:
        named.moved_to = other.url
        client = PosyClient(named.url, "me", "hush", lambda events: None)
        client.want(frozenset(), "FULL")
        try:
            wait_for(lambda: client.trouble or other.heard, "the attempt to end")
        finally:
            client.close()
        assert other.heard == []
        assert "did not accept" in client.trouble
