"""The site as a user meets it, in Chromium."""

import os
import re
import shutil
from dataclasses import replace

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.helpers import matrix_text, synthetic
from tests.service.conftest import command_line_result
from tests.service.processes import PATIENCE_SECONDS

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
UNLABELLED_CONTROLS = """[...document.querySelectorAll("input:not([type=hidden]), select")]
    .filter((control) => !control.labels.length && !control.ariaLabel).map((control) => control.outerHTML)"""


@pytest.fixture(scope="module")
def browser():
    program = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("Chromium is not installed")
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def page(browser, site):
    """A phone-sized page. Script errors, breaches of the content policy and requests elsewhere fail the test."""
    with browser.new_context(viewport={"width": 390, "height": 844}) as context:
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda request: request.url.startswith((site.url, "data:")) or faults.append(request.url))
        page.goto(site.url)
        yield page
    assert not faults


def arrive(page, heading):
    expect(page.get_by_role("heading", level=1)).to_contain_text(heading)
    page.wait_for_load_state()
    assert page.evaluate(UNLABELLED_CONTROLS) == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_example_leads_to_a_result_and_on_to_predictions(page):
    arrive(page, "Train a predictor")
    click(page, "Try the example")
    arrive(page, "Result for leukemia")
    expect(page.locator(".verdict")).to_contain_text("Better than")
    click(page, "Predict the set-aside samples")
    arrive(page, "Predictions for")
    expect(page.locator("#call-table tbody tr")).to_have_count(6)
    page.get_by_role("link", name="My jobs").click()
    arrive(page, "My jobs")
    expect(page.locator(".state-done")).to_have_count(2)


def test_browser_and_command_line_give_the_same_result(page, study, tmp_path):
    page.get_by_label("Expression matrix").set_input_files(study)
    page.get_by_label(re.compile(r"^\.632\+")).check()
    page.get_by_text("Resampling, permutations and seed").click()
    page.get_by_label("Seed", exact=True).fill("42")
    click(page, "Upload and check")
    arrive(page, "Check what was read")
    assert page.locator(".pca").evaluate("image => image.naturalWidth") > 0
    click(page, "Start the search")
    arrive(page, "Result for study.tsv")
    result = page.request.get(page.url + "files/result.json").body()
    assert result == command_line_result(study, tmp_path, inner="bootstrap", seed="42")

    saved = page.locator("#saved-predictors li").count()
    page.locator("#candidate-choice").select_option(index=page.locator("#candidate-choice option").count() - 1)
    click(page, "Save as a predictor")
    expect(page.locator("#saved-predictors li")).to_have_count(saved + 1)


def test_mistakes_cost_no_choice_and_no_second_upload(page, study, tmp_path):
    broken = tmp_path / "broken.tsv"
    broken.write_text(study.read_text() + "short\t1\t2\n")
    page.get_by_label("Expression matrix").set_input_files(broken)
    page.get_by_text("Methods and gene counts").click()
    page.get_by_label("Gene counts").fill("5, lots")
    click(page, "Upload and check")
    expect(page.locator("#id_sizes_error")).to_contain_text("'lots' is not a whole number")
    page.get_by_label("Gene counts").fill("5, 10")
    click(page, "Upload and check")
    arrive(page, "could not go on")
    expect(page.get_by_role("alert")).to_contain_text(re.compile("line 63", re.IGNORECASE))
    expect(page.get_by_label("Gene counts")).to_have_value("5,10")

    page.get_by_label("Expression matrix").set_input_files(study)
    click(page, "Upload and check")
    arrive(page, "Check what was read")
    click(page, "Start the search")
    arrive(page, "Result for study.tsv")

    dataset = synthetic()
    unlogged = tmp_path / "unlogged.tsv"
    unlogged.write_text(matrix_text(replace(dataset, values=2 ** (dataset.values + 8))))
    page.get_by_label("New samples").set_input_files(unlogged)
    click(page, "Predict")
    arrive(page, "could not go on")
    click(page, "Go on anyway")
    arrive(page, "Predictions for unlogged.tsv")


def test_api_page_can_start_a_search_with_only_a_file(page, site, study):
    page.goto(f"{site.url}/api/v1/docs")
    page.get_by_text("/api/v1/train").click()
    expect(page.get_by_text("The same seed gives the same result.")).to_be_visible()
    click(page, "Try it out")
    page.locator("[data-property-name=data] input[type=file]").set_input_files(study)
    with page.expect_response("**/train") as answer:
        click(page, "Execute")
    assert answer.value.status == 202, answer.value.text()
    assert site.finish(answer.value.json())["state"] == "done"
