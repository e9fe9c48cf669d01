"""The workbench in real Chromium.

    with chromium() as browser, App(home) as app, workbench(browser, app, "setup") as page:
        page.get_by_role("button", name="Search").click()

Leaving the block fails the test if the page threw, broke its content policy or lacked a text.
The policy forbids eval, so wait with `expect` or `wait_for`, not with `page.wait_for_function`.
"""

import contextlib

from playwright.sync_api import expect, sync_playwright

from tests.rigs import needs

_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
_TIMEOUT_MS = 30_000
# Chromium logs every refused command and failed request, which tests cause on purpose.
_EXPECTED = ("status of 400", "status of 409", "net::ERR_")
# The controls that are too small for a VR pointer, or have no name.
POOR_CONTROLS = """least => [...document.querySelectorAll("a, button, input, select, summary")]
  .filter(each => each.checkVisibility())
  .map(each => each.closest("label") ?? each)
  .filter(each => Math.min(each.offsetHeight, each.offsetWidth) < least
    || !(each.ariaLabel || each.textContent))
  .map(each => each.outerHTML)"""


@contextlib.contextmanager
def chromium():
    program = needs.program("chromium")
    expect.set_options(timeout=_TIMEOUT_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=_FLAGS)
        try:
            yield browser
        finally:
            browser.close()


@contextlib.contextmanager
def workbench(browser, app, view="overview", *, locale="en-US", theme="dark", size=(1360, 900), scale=1):
    context = browser.new_context(
        locale=locale,
        color_scheme=theme,
        viewport={"width": size[0], "height": size[1]},
        device_scale_factor=scale,
    )
    context.set_default_timeout(_TIMEOUT_MS)
    faults = []

    def logged(message):
        if message.type == "error" and not any(words in message.text for words in _EXPECTED):
            faults.append(f"{message.text} ({message.location['url']})")

    try:
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error.stack or error.message))
        page.on("console", logged)
        page.goto(f"{app.send('workbench_url')}#{view}")
        _wait_until_shown(page, view)
        yield page
    except Exception as error:
        error.add_note(f"The page's faults: {faults}")
        raise
    finally:
        context.close()
    assert not faults, faults


def choose(scope, label, option):
    """Pick from a list as a pointer does."""
    box = scope.get_by_role("combobox", name=label, exact=True)
    box.click()
    box.get_by_role("option", name=option, exact=True).click()


def press(scope, label):
    scope.get_by_role("button", name=label, exact=True).click()


def enter(scope, label, text):
    box = scope.get_by_role("textbox", name=label, exact=True)
    box.fill(str(text))
    box.press("Enter")


def point_in(element, across=0.5, down=0.5):
    element.scroll_into_view_if_needed()
    box = element.bounding_box()
    return box["x"] + across * box["width"], box["y"] + down * box["height"]


def go_to(page, view):
    page.locator(f'nav a[href="#{view}"]').click()
    _wait_until_shown(page, view)


def _wait_until_shown(page, view):
    page.locator(f".view-{view.partition('?')[0]}[data-ready]").wait_for(state="attached")
