"""What the views show and how they lay it out, in a real browser."""

import pytest
from playwright.sync_api import expect

from tests.rigs.app import App
from tests.rigs.browser import go_to, press, workbench
from tests.rigs.buttplug_faulty import FaultyButtplug, record

TOYS = ("Lovense Lush on the left", "Lovense Lush on the right")
PULL = """
signals.pat = { kind = "parameter", path = "Pull" }
signals.my_own = { kind = "parameter", path = "Other" }
mappings = [{ signal = "pat", channel = "vibrate", output = [0.15, 1] }]
"""
# The text of each thing that is cut short, or that sticks out of its row, field or card.
CUT = """() => [...document.querySelectorAll("main :is(button, .button, .badge, strong, .name, .stepper)")]
  .filter((each) => {
    const room = each.parentElement.closest(".row, .field, .card")?.getBoundingClientRect();
    if (!each.checkVisibility() || each.closest(".parameter-table, select")) return false;
    return each.scrollWidth > each.clientWidth + 1 || each.getBoundingClientRect().right > room?.right + 1;
  }).map((each) => each.textContent || each.className)"""
TIME_LABELS = """async ([fromS, toS]) => {
  const { plot } = await import("/static/lib/plot.js");
  const { clock } = await import("/static/views/recordings/format.js");
  const labels = new Set();
  const timeLabel = (...given) => (labels.add(clock(...given)), "");
  const shown = document.querySelector("main").appendChild(plot("", { timeLabel }));
  shown.style.width = "460px";
  shown.show([], fromS, toS);
  while (!labels.has(clock(toS, 1)) && !labels.has(clock(toS))) await new Promise(requestAnimationFrame);
  shown.remove();
  return [...labels];
}"""


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    (home / "profiles").mkdir()
    (home / "profiles" / "pull.toml").write_text(PULL)
    with (
        FaultyButtplug(*(record(index, name) for index, name in enumerate(TOYS))) as server,
        App(home, "--profile", "pull", "--device", server.spec) as running,
        running.game.alive(),
    ):
        running.send("pair_device", spec=server.spec)
        running.wait_status(lambda status: len(status["devices"]) == 3)
        yield running


@pytest.fixture(scope="module")
def page(browser, app):
    with workbench(browser, app) as opened:
        yield opened


def open_view(page, address):
    page.evaluate("(address) => { location.hash = address; }", address)
    page.locator(f".view-{address.partition('?')[0]}[data-ready]").wait_for(state="attached")


def test_the_overview_names_signals_and_toys_in_full(page):
    go_to(page, "overview")
    expect(page.get_by_role("region", name="Signals").locator(".name")).to_have_text(["Head pat", "my_own"])
    expect(page.locator(".legend").first).to_contain_text("Head pat")
    expect(page.get_by_role("region", name="Devices")).to_contain_text(TOYS[1])
    assert page.evaluate(CUT) == []


def test_the_styles_of_a_view_leave_with_it(page):
    look = "(each) => [getComputedStyle(each).padding, getComputedStyle(each, '::before').content]"
    go_to(page, "overview")
    assert page.locator(".stage").first.evaluate(look) == ["16px", '""']
    for view in ("explorer", "posy"):
        go_to(page, view)
        assert page.locator(".stage").first.evaluate(look) == ["0px", "none"]


def test_a_server_is_offered_no_strength(page):
    go_to(page, "devices")
    expect(page.get_by_role("button", name="Test", exact=True)).to_have_count(len(TOYS) + 1)
    expect(page.get_by_role("group", name="Strength", exact=True)).to_have_count(len(TOYS))


def test_a_toast_is_below_the_view_and_moves_nothing(page):
    go_to(page, "profiles")
    importer = page.get_by_role("button", name="Import").first
    before = importer.bounding_box()
    page.evaluate("async () => (await import('/static/lib/feedback.js')).toast('Long. '.repeat(30), 'bad')")
    main, toast = page.locator("main").bounding_box(), page.locator(".toast").bounding_box()
    assert toast["y"] >= main["y"] + main["height"]
    assert importer.bounding_box() == before
    press(page.locator(".toast"), "Close")


def test_time_labels_are_exact(page):
    assert page.evaluate(TIME_LABELS, [0, 10])[-5:] == ["0:00.0", "0:02.5", "0:05.0", "0:07.5", "0:10.0"]


@pytest.mark.parametrize(("zero", "full"), [(0.3137255, 0.7843137), (0.7843637, 0.3137255)])
def test_the_reading_that_was_set_as_0_percent_gives_nothing(page, app, zero, full):
    go_to(page, "overview")
    open_view(page, "profiles?name=pull")

    def hold(reading):
        app.game.send("Pull", reading)
        expect(page.locator("output.reading")).to_have_text(f"{reading:.3f}")

    for reading, label in ((zero, "Set 0% here"), (full, "Set 100% here")):
        hold(reading)
        press(page, label)
    result = page.get_by_role("meter", name="Result").locator(".value")
    expect(result).to_have_text("100%")
    hold(zero)
    expect(result).to_have_text("0%")
    press(page, "Discard")


@pytest.mark.parametrize(("locale", "size"), [("en-US", (1360, 900)), ("ja-JP", (544, 360))])
def test_nothing_is_cut_short_or_sticks_out(browser, app, locale, size):
    """The smaller size is the larger one with text at 250%."""
    cut = {}
    with workbench(browser, app, locale=locale, size=size) as page:
        views = [link.get_attribute("href")[1:] for link in page.locator('nav a[href^="#"]').all()]
        for view in [*views, "profiles?name=pull", "setup?step=limits"]:
            open_view(page, view)
            if view == "profiles?name=pull":
                expect(page.locator(".end-point")).to_have_count(2)
            cut[view] = page.evaluate(CUT)
        assert page.locator("main").bounding_box()["height"] > size[1] / 2
        expect(page.locator("button.stop")).to_be_in_viewport(ratio=1)
    assert {view: texts for view, texts in cut.items() if texts} == {}


def test_faulty_settings_are_not_taken_for_a_first_run(browser, home):
    home.mkdir(parents=True, exist_ok=True)
    with App(home) as app, workbench(browser, app) as page:
        invitation = page.get_by_role("link", name="Start the set-up")
        expect(invitation).to_be_visible()
        (home / "settings.toml").write_text("[devices")
        expect(page.locator(".faults")).to_contain_text("settings.toml")
        expect(invitation).to_be_hidden()
