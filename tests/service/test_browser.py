"""The site as a user meets it, in Chromium."""

import os
import re

import pytest
from playwright.sync_api import expect

from tests.helpers import matrix_text, synthetic
from tests.jobs.pages import other_lab, without_labels
from tests.service.browser import DESKTOP, arrive, assert_accessible, browser, click, page, tab_to  # noqa: F401
from tests.service.conftest import QUICK, command_line_result

pytestmark = pytest.mark.xdist_group("site")

# ruff: noqa: F811 (the fixtures are imported)


def open_result(page, site, data, **options):
    job = site.submit("train", data, **QUICK | options)
    page.goto(job["url"])
    arrive(page, "Result for")
    return job


def upload_and_check(page, data):
    page.get_by_label("Expression matrix").set_input_files(data)
    click(page, "Upload and check")
    arrive(page, "Check what was read")


def written(path, text):
    path.write_text(text)
    return path


def test_example_leads_to_a_result_and_on_to_predictions(page):
    arrive(page, "Train a predictor")
    assert_accessible(page)
    click(page, "Try the example")
    arrive(page, "Result for leukemia")
    expect(page.locator(".verdict").first).to_contain_text("Better than")
    assert_accessible(page)
    click(page, "Predict the set-aside samples")
    arrive(page, "Predictions for")
    expect(page.locator("#call-table tbody tr")).to_have_count(6)
    assert_accessible(page)
    page.get_by_role("link", name="Predict more samples with this predictor").click()
    arrive(page, "Predict new samples")
    assert_accessible(page)

    page.get_by_role("link", name="My jobs").click()
    arrive(page, "My jobs")
    expect(page.locator(".state-done")).to_have_count(2)
    started = page.locator("time").first
    utc_minute = int(started.get_attribute("datetime")[14:16])
    assert started.inner_text().endswith(f":{(utc_minute + 30) % 60:02}")  # India is 5:30 ahead
    assert_accessible(page)
    page.on("dialog", lambda dialog: dialog.accept())
    click(page, "Forget these jobs")
    expect(page.get_by_text("No jobs yet")).to_be_visible()


def test_keyboard_alone_gives_the_result_of_the_command_line(page, study, tmp_path):
    page.set_viewport_size(DESKTOP)
    with page.expect_file_chooser() as chooser:  # which takes a moment to start listening
        tab_to(page, page.get_by_label("Expression matrix"))
        page.keyboard.press("Space")
    chooser.value.set_files(study)
    tab_to(page, page.get_by_role("button", name="Upload and check"))
    page.keyboard.press("Enter")
    arrive(page, "Check what was read")
    assert page.locator(".pca").evaluate("image => image.naturalWidth") > 0

    tab_to(page, page.get_by_text("Resampling and seed"))
    page.keyboard.press("Enter")
    tab_to(page, page.get_by_label("Seed", exact=True))
    page.keyboard.type("42")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    arrive(page, "Check what was read")  # Enter in a field updates the page, and starts nothing
    tab_to(page, page.get_by_role("button", name="Start the search"))
    page.keyboard.press("Enter")
    arrive(page, "Result for study.tsv")
    assert page.request.get(page.url + "files/result.json").body() == command_line_result(study, tmp_path, seed="42")

    tab_to(page, page.locator("#candidates > summary"))
    page.keyboard.press("Enter")
    page.locator("#candidate-choice").focus()
    page.keyboard.press("End")
    tab_to(page, page.get_by_role("button", name="Save as a predictor"))
    page.keyboard.press("Enter")
    expect(page.get_by_text("Saved as a predictor")).to_be_focused()
    expect(page.get_by_text("Saved as a predictor")).to_be_in_viewport()


def test_mistakes_cost_no_choice_and_no_second_upload(page, study, tmp_path):
    mine = written(tmp_path / "mine.tsv", study.read_text() + "short\t1\t2\n")
    page.get_by_label("Expression matrix").set_input_files(mine)
    page.get_by_text("Methods and gene counts").click()
    page.get_by_label("Gene counts").fill("5, 2,500")
    click(page, "Upload and check")
    page.get_by_role("link", name="Go to “Gene counts”").click()
    expect(page.get_by_label("Gene counts")).to_be_focused()
    expect(page.locator("#id_sizes_error")).to_contain_text("one number or several")
    page.get_by_label("Gene counts").fill("5, 10")

    os.utime(mine, (1, 1))  # saved again, after it was chosen
    click(page, "Upload and check")
    expect(page.get_by_role("alert")).to_contain_text("mine.tsv has changed since you chose it")
    page.get_by_label("Expression matrix").set_input_files(mine)
    click(page, "Upload and check")
    arrive(page, "could not go on")
    expect(page.get_by_role("alert")).to_contain_text(re.compile("line 63", re.IGNORECASE))
    expect(page.get_by_label("Gene counts")).to_have_value("5,10")
    assert_accessible(page)

    click(page, "Upload and check")
    expect(page.get_by_role("alert")).to_contain_text("If you have mended the file, choose it again")
    upload_and_check(page, written(mine, study.read_text()))
    expect(page.get_by_label("Gene counts")).to_have_value("5,10")


def test_check_page_holds_still_while_it_is_filled_in(page, tmp_path):
    study = synthetic()
    rows = (
        f"{sample},{label},{'fm'[index % 2]}\n"
        for index, (sample, label) in enumerate(zip(study.samples, study.labels, strict=True))
    )
    page.get_by_label("Labels or sample sheet").set_input_files(
        written(tmp_path / "sheet.csv", "sample,kind,sex\n" + "".join(rows))
    )
    upload_and_check(page, written(tmp_path / "matrix.tsv", without_labels(study)))
    assert_accessible(page)
    start = page.get_by_role("button", name="Start the search")
    bar = page.locator(".start-bar").bounding_box()["height"]
    sent = []
    page.on("request", lambda request: request.method == "POST" and sent.append(request))
    page.get_by_label("Class column").focus()
    page.keyboard.press("ArrowDown")
    page.get_by_label("Class column").select_option("kind")
    page.get_by_label("Gene counts").fill("5")
    expect(page.get_by_text("Update shows the effect")).to_be_visible()
    assert page.locator(".start-bar").bounding_box()["height"] == bar and not sent
    start.tap()
    arrive(page, "Result for matrix.tsv")


def test_cards_clear_what_would_override_them_in_plain_sight(page, site, study):
    open_result(page, site, study, rankers="", genes="g00001,g00002", outer="bbc", repeats="", bootstraps="20")
    click(page, "Rerun with an outer k-fold")
    arrive(page, "Check what was read")
    expect(page.get_by_label("Outer loop")).to_have_value("kfold")
    expect(page.get_by_text("genes.txt")).to_be_visible()
    page.get_by_label(re.compile("^Nested leave-one-out")).check()
    expect(page.get_by_label("Outer loop")).to_have_value("")
    page.get_by_label(re.compile(r"^Prophet \(2007\)")).check()
    expect(page.locator("#id_genes_field").get_by_label("Remove it")).to_be_checked()
    page.get_by_label(re.compile("^DLDA")).check()
    page.get_by_label("Gene counts").fill("5")

    other_tab = page.context.new_page()
    other_tab.goto(page.url)
    click(page, "Start the search")
    arrive(page, "Result for study.tsv")
    result = page.request.get(page.url + "files/result.json").json()
    assert "nested leave-one-out" in result["error"]["method"]
    assert (result["best"]["classifier"], len(result["best"]["genes"])) == ("dlda", 5)
    click(other_tab, "Start the search")
    expect(other_tab.get_by_role("alert")).to_contain_text("These changes were not applied")


def test_controls_on_a_result_say_what_happened(page, site, study, tmp_path):
    job = open_result(page, site, study, sizes="10")
    page.get_by_text("Use your own gene sets or probe map").click()
    page.locator("#id_gene_map").set_input_files(written(tmp_path / "map.tsv", "other1\tA\nother2\tB\n"))
    click(page, "Update the interpretation")
    expect(page.get_by_text("map.tsv was not used")).to_be_in_viewport()
    page.locator("#id_gene_map").set_input_files([])
    sets = "planted\tna\t" + "\t".join(f"g{index:05}" for index in range(10))
    page.get_by_label("Gene sets", exact=True).set_input_files(written(tmp_path / "sets.gmt", sets))
    click(page, "Update the interpretation")
    expect(page.get_by_text("It uses sets.gmt")).to_be_in_viewport()

    page.get_by_text("Lock a threshold").click()
    click(page, "Set an operating point")
    expect(page.get_by_text("An operating point for")).to_be_visible()
    arrive(page, "Result for")
    page.get_by_role("link", name="Go to what it adds").click()
    expect(page.locator("#threshold")).to_be_in_viewport()
    page.goto(job["view_url"])
    page.get_by_text("Lock a threshold").click()
    expect(page.get_by_role("link", name="Operating point: sensitivity=0.9")).to_be_visible()
    assert page.locator("form").count() == 1  # a read-only page can only predict

    page.set_viewport_size({"width": 720, "height": 1000})  # about a sheet of A4
    page.emulate_media(media="print")
    assert page.locator("#works p", has_text="On new samples like").bounding_box()["width"] > 250
    expect(page.locator("form:visible")).to_have_count(0)


def test_another_lab_is_one_click_from_its_calls(page, site, tmp_path):
    open_result(page, site, written(tmp_path / "ours.tsv", matrix_text(synthetic(shift=2.5))))
    page.get_by_label("New samples").set_input_files(written(tmp_path / "theirs.tsv", matrix_text(other_lab())))
    click(page, "Predict")
    arrive(page, "need one more step")
    expect(page.get_by_role("button", name="Align and predict")).to_be_in_viewport()
    assert_accessible(page)
    click(page, "Align and predict")
    arrive(page, "Predictions for theirs.tsv")
    assert_accessible(page)
    page.get_by_role("link", name="Predict this lab’s next samples").click()
    next_sample = written(tmp_path / "next.tsv", matrix_text(other_lab((0, 1), seed=6)))
    page.get_by_label("New samples").set_input_files(next_sample)
    click(page, "Predict")
    arrive(page, "Predictions for next.tsv")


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
