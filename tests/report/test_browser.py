"""The self-contained report in Chromium."""

import shutil

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture
def page(run):
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page, errors = browser.new_page(viewport={"width": 390, "height": 800}), []
        page.on("pageerror", lambda error: errors.append(error))
        page.goto((run.folder / "report.html").as_uri())
        yield page
        browser.close()
    assert not errors


def test_candidates_can_be_sorted_filtered_and_inspected_on_a_phone(page, run):
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    table = page.locator("#candidate-table")
    shown = table.locator("tbody tr:visible")
    table.get_by_role("button", name="Genes").first.click()
    assert [int(row.get_attribute("data-size")) for row in shown.all()] == [2] * 4 + [10] * 4 + [30] * 4

    page.get_by_label("Filter by method or gene").fill("wilcoxon dlda")
    assert [row.get_attribute("data-id") for row in shown.all()] == [f"wilcoxon_{size}_dlda" for size in (2, 10, 30)]

    shown.first.get_by_role("button").click()
    index = [candidate.id for candidate in run.result.candidates].index("wilcoxon_2_dlda")
    detail = page.locator("#candidate-detail")
    cells = [float(cell) for cell in detail.locator("tbody td").all_inner_texts()]
    assert cells == pytest.approx(run.result.search_confusions[index].ravel(), abs=0.051)
    genes = ", ".join(run.dataset.genes[gene] for gene in run.result.candidate_genes[index])
    assert detail.locator("[data-part=genes]").inner_text() == genes

    page.get_by_label("Only the best gene count").check()
    page.get_by_label("Filter by method or gene").fill("")
    assert 4 <= shown.count() <= 6  # one for each procedure, and the chosen ones
