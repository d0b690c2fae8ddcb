"""Chromium on the shared site, and the checks that every page must pass."""

import os
import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from tests.service.processes import PATIENCE_SECONDS

PHONE = {"width": 390, "height": 844}
DESKTOP = {"width": 1280, "height": 800}

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
_UNFOLD = "document.querySelectorAll('details').forEach((fold) => (fold.open = true))"
_REPEATED_IDS = """[...document.querySelectorAll("[id]")].map((element) => element.id)
    .filter((id, index, ids) => ids.indexOf(id) !== index)"""


@pytest.fixture(scope="module")
def browser():
    program = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("Chromium is not installed")
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=_QUIET)


@pytest.fixture
def page(browser, site):
    """A phone-sized page. Script errors, breaches of the content policy and requests elsewhere fail the test."""
    with browser.new_context(viewport=PHONE, has_touch=True, timezone_id="Asia/Kolkata", locale="en-GB") as context:
        page = context.new_page()
        faults = []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda request: request.url.startswith((site.url, "data:")) or faults.append(request.url))
        page.goto(site.url)
        yield page
    assert not faults


def arrive(page, heading):
    expect(page.get_by_role("heading", level=1)).to_contain_text(heading)
    page.wait_for_load_state()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def assert_accessible(page):
    """With every fold open, which this leaves so."""
    page.evaluate(_UNFOLD)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert page.evaluate(_REPEATED_IDS) == []
    violations = Axe().run(page).response["violations"]
    serious = [fault for fault in violations if fault["impact"] in ("serious", "critical")]
    assert [(fault["id"], fault["nodes"][0]["html"]) for fault in serious] == []


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def tab_to(page, locator):
    """Press Tab until the control has the focus. It must then be on the screen, and under no sticky bar."""
    for _ in range(150):
        page.keyboard.press("Tab")
        if locator.evaluate("control => control === document.activeElement"):
            assert locator.evaluate("""control => {
                const box = control.getBoundingClientRect();
                return control.contains(document.elementFromPoint(box.x + 5, box.y + box.height / 2));
            }""")
            return
    raise AssertionError(f"the keyboard does not reach {locator}")
