"""The Posy view, in a real browser."""

import pytest
from playwright.sync_api import expect

from tests.rigs.app import App
from tests.rigs.browser import workbench
from tests.rigs.posy import EVERYTHING, Relay
from tests.rigs.vrm import document, glb
from tests.rigs.waiting import wait_for

# How many pixels of a canvas have the colour of the legs.
LEG_PIXELS = """canvas => {
  const colour = getComputedStyle(canvas).getPropertyValue("--series-1");
  const wanted = colour.match(/\\w\\w/g).map((hex) => parseInt(hex, 16));
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  let count = 0;
  for (let at = 0; at < data.length; at += 4) count += wanted.every((part, i) => data[at + i] === part);
  return count;
}"""


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    with App(tmp_path_factory.mktemp("home"), "--profile", "posy") as running:
        yield running


def test_the_scene_shows_what_is_declared_and_what_gets_through(browser, app):
    with workbench(browser, app, "posy") as page:
        sent, arrived = (page.get_by_role("region", name=name, exact=True) for name in ("Sent", "Arrived"))

        def legs(side):
            return side.locator("canvas").evaluate(LEG_PIXELS) > 100

        wait_for(lambda: legs(sent) and legs(arrived), "two figures with legs")
        page.get_by_role("button", name="Stool").click()
        expect(sent).to_contain_text("Hips at 0.75 m")
        expect(arrived).to_contain_text("estimated from the legs")
        page.get_by_role("checkbox", name="Root").check()
        expect(arrived).to_contain_text("Hips at 0.75 m")
        page.get_by_role("checkbox", name="Legs").uncheck()
        wait_for(lambda: legs(sent) and not legs(arrived), "the legs to go")
        expect(page.locator(".chip.void")).to_have_text("Toes")
        page.get_by_role("button", name="Minimal").click()
        expect(page.locator(".facts")).to_contain_text("100 ms")
        page.get_by_role("slider", name="Loss").fill("100")
        expect(arrived).to_contain_text("No fresh pose")
        assert set(app.status()["signals"].values()) == {None}


def test_a_relay_is_joined_from_the_page_and_its_peers_are_shown_as_text(browser, app):
    sends = {"demo": EVERYTHING, "<b>a/b</b>": ["bones"]}
    with Relay(**sends) as relay, workbench(browser, app, "posy", locale="zh-CN") as page:
        address = page.get_by_role("textbox", name="中继地址")
        address.fill(relay.url)
        address.press("Enter")
        expect(page.locator(".peer h3")).to_have_text(["demo", "<b>a%2Fb<%2Fb>"])
        with relay.streaming("demo", jaw=51):
            page.locator(".peer summary").first.click()
            expect(page.locator("li", has_text="demo/jawOpen")).to_contain_text("0.20")
        relay.greeting = [{"t": "error", "code": "BAD_VERSION"}]
        relay.hang_up()
        expect(page.locator(".view-posy .notice")).to_contain_text("拒绝加入")


def test_a_large_avatar_file_is_given_drawn_and_its_extras_picked(browser, app, tmp_path):
    file = tmp_path / "mini.vrm"
    # Even its JSON part is larger than a request.
    file.write_bytes(glb(document() | {"accessors": [{"count": 1}] * 200_000}, mesh_bytes=30_000_000))
    (picture := tmp_path / "picture.vrm").write_bytes(b"\x89PNG" * 99)
    with workbench(browser, app, "posy") as page:
        for each in (picture, file):
            with page.expect_file_chooser() as chooser:
                page.get_by_role("button", name="Choose a .vrm file").click()
            chooser.value.set_files(each)
            expect(page.locator("body")).to_contain_text(
                "Mini (VRM 1.0)" if each == file else "not a VRM file"
            )
        expect(page.get_by_role("region", name="Sent", exact=True)).to_contain_text("Hips at 0.60 m")
        rows = page.locator(".sending tr")
        expect(rows.filter(has_text="Toes").locator("td")).to_have_text(["Toes", "Yes", "No", "No"])
        page.get_by_role("checkbox", name="Tail", exact=True).check()
        page.get_by_role("checkbox", name="Hearts").check()
        expect(rows.filter(has_text="Extras").locator("td")).to_have_text(["Extras", "Yes", "Yes", "Yes"])
        expect(page.locator(".extras li", has_text="demo/Hearts")).to_contain_text("0.")
        page.get_by_role("button", name="Remove").click()
        expect(page.get_by_role("region", name="Sent", exact=True)).to_contain_text("Hips at 0.93 m")
