"""The self-contained report in Chromium."""

import shutil
import tarfile
from dataclasses import replace

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from predictor.report.pages import ASSETS
from tests.helpers import synthetic
from tests.report.helpers import FIRST_RELEASE, Run

LONG_NAMES = tuple(f"Invasive ductal carcinoma of the breast, histological grade {grade}" for grade in (1, 2, 3))


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    page = browser.new_page(viewport={"width": 390, "height": 800})
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    page.close()
    assert not errors


@pytest.fixture(scope="module")
def long_run(tmp_path_factory):
    """More genes and candidates than a page lays out, and classes whose names begin alike."""
    data = synthetic((6, 6, 6), 300, shift=2)
    genes = ("AR", "ARF1", "PARP1", "25", *data.genes[4:])
    data = replace(data, genes=genes, labels=tuple(LONG_NAMES[k] for k in data.y))
    sizes = [2, 25, 250, 300, *range(3, 20)]
    grid = {"rankers": "f-ratio,sam,wilcoxon", "classifiers": "dlda,svm-linear", "sizes": sizes}
    run = Run.of(data, tmp_path_factory.mktemp("long"), outer_folds=2, folds=2, repeats=1, **grid)
    largest = [candidate.id for candidate in run.result.candidates].index("sam_300_dlda")
    shares = run.result.best.selected_share[:1].repeat(300)
    return run.rewritten(best=run.result.best._replace(candidate=largest, selected_share=shares), saved=largest)


def visit(page, run, fragment=""):
    page.goto((run.folder / "report.html").as_uri() + fragment)


def unfold_all(page):
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")


def shown_rows(page, table):
    return page.locator(f"#{table} tbody tr:visible")


def shown_ids(page):
    return shown_rows(page, "candidate-table").evaluate_all("rows => rows.map(row => row.dataset.id)")


def test_the_answer_and_the_next_step_fit_a_phone_and_the_navigation_stays(page, run):
    visit(page, run)
    for selector in (".verdict", ".big", ".lead-button"):
        expect(page.locator(selector).first).to_be_in_viewport(ratio=1)
    page.get_by_role("link", name="Use it on new samples").click()
    expect(page.locator("#use h2")).to_be_in_viewport()
    expect(page.locator(".contents [aria-current]")).to_have_text("Use and cite")
    expect(page.locator(".contents [aria-current]")).to_be_in_viewport()


def test_folds_open_by_keyboard_and_by_link(page, run):
    visit(page, run, "#methods-text")
    expect(page.locator("#methods-text")).to_be_in_viewport()
    expect(page.locator("#command-text")).to_be_hidden()
    page.locator("#repeat summary").press("Enter")
    expect(page.locator("#command-text")).to_be_visible()


def test_candidates_can_be_sorted_filtered_and_inspected(page, run):
    visit(page, run, "#candidates")
    shown = shown_rows(page, "candidate-table")
    page.locator("#candidate-table").get_by_role("button", name="Genes").first.click()
    assert [int(row.get_attribute("data-size")) for row in shown.all()] == [2] * 4 + [10] * 4 + [30] * 4

    page.get_by_label("Filter by method or gene").fill("wilcoxon dlda")
    assert shown_ids(page) == [f"wilcoxon_{size}_dlda" for size in (2, 10, 30)]

    shown.first.get_by_role("button").click()
    index = [candidate.id for candidate in run.result.candidates].index("wilcoxon_2_dlda")
    detail = page.locator("#candidate-detail")
    cells = [float(cell) for cell in detail.locator("tbody td").all_inner_texts()]
    assert cells == pytest.approx(run.result.search_confusions[index].ravel(), abs=0.051)
    genes = ", ".join(run.dataset.genes[gene] for gene in run.result.candidate_genes[index])
    assert detail.locator("[data-part=genes]").inner_text() == genes

    page.get_by_label("Only the best gene count").check()
    page.get_by_label("Filter by method or gene").fill("")
    assert 4 <= shown.count() <= 5  # one for each procedure, and the chosen one


def test_any_gene_is_found_by_its_whole_name(page, long_run):
    visit(page, long_run)
    names = shown_rows(page, "gene-table").locator("th")
    last = next(row for row in long_run.table("genes.tsv")[::-1] if row["gene"].startswith("g"))
    page.get_by_label("Find a gene").fill(last["gene"].upper())
    assert last["gene"] in names.all_inner_texts()
    page.get_by_label("Find a gene").fill("AR")
    rows = long_run.table("genes.tsv")
    assert names.all_inner_texts() == [row["gene"] for row in rows if "AR" in (row["gene"], *row["stand_ins"].split())]
    page.get_by_label("Find a gene").fill("ARF")
    expect(page.locator("#signature").get_by_role("status")).to_contain_text("No signature gene matches")


def test_any_candidate_is_found_by_whole_words_and_by_any_of_its_genes(page, long_run):
    visit(page, long_run, "#candidates")
    box = page.get_by_label("Filter by method or gene")
    box.fill("SVM 25")
    assert sorted(shown_ids(page)) == [f"{ranker}_25_svm-linear" for ranker in ("f-ratio", "sam", "wilcoxon")]
    gene = long_run.summary["best"]["genes"][200]
    box.fill(gene)
    rows = long_run.table("candidates.tsv")
    assert set(shown_ids(page)) == {row["id"] for row in rows if gene in row["genes"].split(",")}

    box.fill("")
    page.locator("#candidate-table").evaluate("table => table.parentElement.scrollTop = 1e6")
    expect(shown_rows(page, "candidate-table")).to_have_count(len(rows))
    shown_rows(page, "candidate-table").last.get_by_role("button").click()
    expect(page.locator("[data-part=id]")).to_have_text(shown_ids(page)[-1])


def test_it_prints_whole_even_when_folded_and_filtered(page, run):
    visit(page, run, "#candidates")
    page.get_by_label("Filter by method or gene").fill("nothing")
    page.emulate_media(media="print")
    assert shown_rows(page, "candidate-table").count() == 12
    assert page.evaluate("[...document.querySelectorAll('img, table')].every(item => item.checkVisibility())")


def test_long_class_names_leave_the_confusion_matrix_on_a_phone(page, long_run):
    visit(page, long_run)
    unfold_all(page)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    frame = page.locator("#classes .table-frame").first
    assert frame.evaluate("frame => frame.scrollWidth <= frame.clientWidth")
    assert all(name in frame.inner_text() for name in LONG_NAMES)


def test_every_section_fits_a_phone_and_has_no_accessibility_fault(page, full_run):
    visit(page, full_run)
    unfold_all(page)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    violations = Axe().run(page).response["violations"]
    assert [(fault["id"], fault["nodes"][0]["html"]) for fault in violations if fault["impact"] != "minor"] == []


def test_a_page_stored_by_the_first_release_works_with_these_assets(page):
    with tarfile.open(FIRST_RELEASE / "data.tar.xz") as archive:
        pages = [archive.extractfile(item).read().decode() for item in archive if item.name.endswith("page.html")]
    page.set_content(next(html for html in pages if "candidate-table" in html))
    page.add_style_tag(path=ASSETS / "report.css")
    page.add_script_tag(path=ASSETS / "report.js")
    last = shown_ids(page)[-1]
    page.get_by_label("Filter by method or gene").fill(last)
    shown_rows(page, "candidate-table").get_by_role("button").click()
    expect(page.locator("[data-part=id]")).to_have_text(last)
    expect(page.locator("[data-part=genes]")).not_to_be_empty()
