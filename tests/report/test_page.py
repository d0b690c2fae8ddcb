import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

from predictor.biology import Annotation
from predictor.biology.gmt import parse_gmt
from predictor.report import distinct_candidates, write_result
from predictor.report.phrases import percent
from predictor.report.plots import heat_map, pca_svg
from tests.helpers import synthetic
from tests.report.helpers import Page, Run

SLOTS = ["predict", "permutation", "rerun", "gene-sets", "candidate", "downloads", "learning-curve", "operating-point"]
AWKWARD = ("<script>alert(1)</script>", "=cmd()|a$_$b", "_\x01\"'><!--slot:predict--> 腫瘍")


def svg_text(svg):
    return " ".join(ElementTree.fromstring(svg).itertext())


def test_the_page_leads_with_the_headline_and_calls_the_search_error_optimistic(run):
    error, text = run.result.headline(), run.page.text
    assert (
        f"Better than the baseline {percent(error.estimate)} balanced error 95% interval {percent(error.low)}" in text
    )
    assert f"search error of {percent(run.summary['best']['search_error'])}, which tends to be optimistic" in text
    assert "p = 0.2 The whole search was repeated on 4 sets of shuffled labels, and none did as well" in text


def test_noise_is_not_shown_to_work(tmp_path):
    run = Run.of(synthetic(shift=0), tmp_path, inner="bootstrap", bootstraps=20, metric="error")
    assert "Not shown to be better than the baseline" in run.page.text
    assert "trains on about 63% of the samples" in run.page.text
    assert {row["suspect"] for row in run.table("samples.tsv")} == {"false"}
    assert run.page.comments.count("slot:rerun") == 1


def test_the_fragment_fits_a_strict_policy_and_its_links_lead_to_files(run):
    page = run.page
    assert sorted(page.comments) == sorted(f"slot:{name}" for name in SLOTS)
    assert not {"script", "style"} & {*page.tags, *(name for name, _ in page.attributes)}
    for link in page.links:
        if link.startswith("#"):
            assert ("id", link[1:]) in page.attributes
        else:
            assert (run.folder / link.removeprefix("files/").replace(".png", ".svg")).is_file()


def test_the_report_needs_no_other_file(run):
    page = Page(run.text("report.html"))
    assert page.tags.count("img") == len(list(run.folder.glob("plots/*.svg")))
    assert all(link.startswith(("#", "data:")) for link in page.links)


def test_awkward_text_stays_text(tmp_path):
    data = synthetic((6, 6, 6), 18, shift=3)
    names = tuple(f"{AWKWARD[index % 3]}{index}" for index in range(18))
    data = replace(data, genes=names, samples=names, labels=tuple(AWKWARD[k] for k in data.y), warnings=AWKWARD)
    run = Run.of(data, tmp_path, Annotation(parse_gmt(["\t".join([AWKWARD[1], AWKWARD[0], *names[:9]])])))
    assert "script" not in run.page.tags
    assert Page(run.text("report.html")).tags.count("script") == 1
    assert len(run.page.comments) == len(SLOTS) - 1  # three classes have no operating point
    assert all(text in run.page.text for text in AWKWARD)
    drawn = {plot.stem: svg_text(plot.read_bytes()) for plot in tmp_path.glob("plots/*.svg")}
    assert all(text in drawn["roc"] for text in ("<script>", "a$_$b", "_ \"'>"))
    assert AWKWARD[0] in drawn["enrichment"]
    for table in tmp_path.glob("*.tsv"):
        assert not [cell for line in run.text(table.name).split("\n") for cell in line.split("\t") if cell[:1] == "="]


@pytest.mark.parametrize(
    ("sizes", "options"),
    [
        ((3, 3), {"sizes": "1"}),
        ((4,) * 12, {"sizes": "2,60"}),
        ((8, 8), {"preset": "figs", "bootstraps": 10, "classifiers": "svm-rbf,forest", "sizes": "2,5"}),
        ((8, 8), {"classifiers": "svm-linear,svm-rbf,knn,dlda,pam,som,forest,elastic-net", "outer_folds": 2}),
    ],
)
def test_unusual_searches_list_every_candidate(tmp_path, sizes, options):
    run = Run.of(synthetic(sizes), tmp_path, **options)
    listed = re.findall(r'data-id(?:=|":)"([^"]+)"', run.text("page.html"))
    assert listed == [run.result.candidates[index].id for index in distinct_candidates(run.result)]


def test_a_predictor_with_no_usable_gene(tmp_path):
    data = synthetic(n_genes=3, shift=9)
    run = Run.of(data, tmp_path, directions="up", positive="b")
    assert run.summary["best"]["genes"] == []
    assert "No gene was usable" in run.page.text


def test_the_heat_map_has_five_levels_and_shows_gaps():
    values = np.random.default_rng(0).normal(size=(500, 2))
    values[0, 0] = np.nan
    levels = heat_map.levels(values)
    assert (levels[0, 0], set(levels[1:].ravel())) == (5, {0, 1, 2, 3, 4})


def test_no_training_value_reaches_a_file_that_viewers_get(tmp_path):
    data = synthetic()
    run = Run.of(replace(data, values=data.values + 30), tmp_path, classifiers="knn")
    digits = [f"{value:.12f}"[:10] for value in run.dataset.values.ravel()]
    leaks = {path.name for path in tmp_path.glob("*.*") if any(map(path.read_text("utf-8").__contains__, digits))}
    assert leaks == {"predictor.json"}
    assert run.summary["saved"]["holds_training_values"]


def test_threads_write_the_same_bytes(run, tmp_path):
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda name: write_result(run.result, run.dataset, tmp_path / name), "abc"))
    assert {(tmp_path / name / "report.html").read_text("utf-8") for name in "abc"} == {run.text("report.html")}


def test_the_pca_plot_names_classes_and_has_no_styles():
    svg = pca_svg(np.arange(8.0).reshape(4, 2), (0.5, 0.25), ["a$b$", "a$b$", "_c", None])
    assert all(text in svg_text(svg) for text in ("a$b$ (2)", "_c (1)", "No class (1)", "50% of the variance"))
    assert "style" not in svg


def test_long_class_names_that_begin_alike_stay_apart_in_the_plots(tmp_path):
    data = synthetic((6, 6, 6), shift=2)
    names = [f"Invasive ductal carcinoma of the breast, histological grade {grade}" for grade in ("I", "II", "X")]
    Run.of(replace(data, labels=tuple(names[k] for k in data.y)), tmp_path)
    for plot in ("roc", "heat-map"):
        text = " ".join(svg_text((tmp_path / f"plots/{plot}.svg").read_bytes()).split())
        assert all(name in text for name in names)


def test_a_report_needs_no_heavy_library(run, tmp_path):
    run.result.save(tmp_path / "result.npz")
    run.dataset.save(tmp_path / "dataset.npz")
    program = (
        "import sys; from predictor import dataset, report, result;"
        "report.write_result(result.Result.load('result.npz'), dataset.Dataset.load('dataset.npz'), 'out');"
        "assert not {'matplotlib', 'pandas', 'sklearn'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True)
    assert (tmp_path / "out/report.html").read_text("utf-8") == run.text("report.html")
