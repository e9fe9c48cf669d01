"""Who gets the page, and under what policy. Every request goes to the test's own program."""

import http.client
import json
import re
from urllib.parse import urlsplit

import pytest

from sensa_tray.control.api import MAX_REQUEST_BYTES
from sensa_tray.workbench.routes import STATIC
from tests.rigs.app import App, sensa

pytestmark = pytest.mark.portable


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    with App(tmp_path_factory.mktemp("home")) as running:
        yield running


@pytest.fixture(scope="module")
def url(app):
    return urlsplit(app.cli("workbench", "--print-url").stdout.strip())


def ask(url, path, body=None, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", url.port, timeout=60)
    try:
        connection.request("GET" if body is None else "POST", path, body, headers)
        response = connection.getresponse()
        return response.status, response.read().decode(), response.headers
    finally:
        connection.close()


def test_the_page_needs_this_runs_token_and_our_own_host_and_origin(url):
    page = f"/?{url.query}"
    assert (url.hostname, ask(url, page)[0], ask(url, page, Host=f"localhost:{url.port}")[0]) == (
        "127.0.0.1", 200, 200,
    )  # fmt: skip
    for path in ("/", "/?token=", page[:-1], "/static/../api/status"):
        assert ask(url, path)[0] in (401, 404), path
    for path in (page, "/static/catalogue.json"):
        assert ask(url, path, Host=f"example.invalid:{url.port}")[0] == 403
        assert ask(url, path, Origin="http://127.0.0.1")[0] == 403


def test_the_policy_allows_only_our_own_files(url):
    headers = ask(url, f"/?{url.query}")[2]
    policy = dict(rule.strip().split(" ", 1) for rule in headers["Content-Security-Policy"].split(";"))
    assert policy.pop("require-trusted-types-for") == "'script'"
    assert policy["default-src"] == policy["frame-ancestors"] == policy["trusted-types"] == "'none'"
    assert set(policy.values()) == {"'none'", "'self'"}
    assert (headers["Referrer-Policy"], headers["Cache-Control"]) == ("no-referrer", "no-store")


def test_only_the_pages_files_are_served(url):
    assert ask(url, "/static/shell/main.js")[2].get_content_type() == "text/javascript"
    for name in ("..%2Froutes.py", "%2E%2E/texts.py", "..%5Croutes.py", "shell"):
        assert ask(url, f"/static/{name}")[0] == 404, name


def test_requests_are_bounded(app, url):
    def command(**fields):
        status, text, _ = ask(url, f"/api/command?{url.query}", json.dumps(fields))
        return status, json.loads(text)["error"]

    status, error = command(command="stop", reason="x" * MAX_REQUEST_BYTES)
    assert (status, "over the limit" in error, app.status()["stopped"]) == (413, True, False)
    assert command(command="query_parameters", count=10_000)[0] == 400
    assert command(command="find_movement", session="x" * 100)[0] == 400


def test_no_file_names_remote_code_or_builds_markup_from_text():
    for path in STATIC.rglob("*.*"):
        text = path.read_text(encoding="utf-8").replace("http://www.w3.org/2000/svg", "")
        assert not re.search(r"https?://|innerHTML|outerHTML|insertAdjacentHTML|\beval\(", text), path


def test_the_command_says_when_nothing_runs(home):
    result = sensa(home, "workbench", "--print-url")
    assert (result.returncode, "not running" in result.stderr) == (1, True)
