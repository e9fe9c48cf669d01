import http.client
import json
import os
import stat

import pytest

from tests.rigs.app import App

pytestmark = pytest.mark.portable


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    with App(tmp_path_factory.mktemp("home")) as running:
        yield running


def ask(app, body=None, **headers):
    address = json.loads((app.home / "run" / "control.json").read_text())
    headers = {"Authorization": f"Bearer {address['token']}"} | headers
    connection = http.client.HTTPConnection("127.0.0.1", address["port"], timeout=60)
    try:
        method, path = ("GET", "/api/status") if body is None else ("POST", "/api/command")
        connection.request(method, path, body, {name: text for name, text in headers.items() if text})
        response = connection.getresponse()
        return response.status, response.read().decode()
    finally:
        connection.close()


def test_the_documented_routes(app):
    assert ask(app, '{"command": "stop"}') == (200, '{"result":null}')
    assert json.loads(ask(app)[1])["stopped"] is True
    assert ask(app, '{"command": "activate"}')[0] == 409
    assert ask(app, '{"command": "resume"}')[0] == 200
    assert ask(app, '{"command": "use_profile", "name": "gentle"}')[0] == 200
    assert json.loads(ask(app)[1])["profile"] == "gentle"


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Authorization": None}, 401),
        ({"Authorization": "Bearer wr\xf6ng"}, 401),
        ({"Host": "example.invalid"}, 403),
        ({"Origin": "http://example.invalid"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_strangers_can_neither_read_nor_command(app, headers, status):
    assert ask(app, **headers)[0] == ask(app, '{"command": "quit"}', **headers)[0] == status
    assert app.process.poll() is None


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (b"", "Not a command"),
        (b"\xff", "Not a command"),
        (b'{"command": "stpo"}', "Did you mean"),
        (b'{"command": "use_profile"}', "name"),
        (b'{"command": "use_profile", "name": "a\\u0000/b"}', "cannot be read"),
        (b'{"command": "change_settings", "changes": [[["source_timeout_s"], -1]]}', "at least"),
        pytest.param(b'{"x":' + b"[" * 100_000, "Not a command", id="deep"),
    ],
)
def test_a_bad_command_is_refused_and_stops_nothing(app, body, words):
    status, text = ask(app, body)
    assert (status, words in text) == (400, True), text
    assert not app.status()["stopped"]


@pytest.mark.skipif(os.name == "nt", reason="on Windows the user's profile folder guards it")
def test_only_the_user_can_read_the_token(app):
    assert stat.S_IMODE((app.home / "run" / "control.json").stat().st_mode) == 0o600


def test_messages_come_in_english_and_as_codes(app):
    app.send("stop", reason="my pedal")
    status = app.status()
    refusal = json.loads(ask(app, '{"command": "activate"}')[1])
    app.send("resume")
    assert status["summary"].startswith("Stopped by my pedal.")
    assert status["messages"]["summary"] == {"code": "control.stopped", "args": {"reason": "my pedal"}}
    assert "Resume first" in refusal["error"] and refusal["message"]["code"] == "runtime.resume_first"
