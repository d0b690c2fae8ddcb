import shutil
import tarfile
import zipfile

import numpy as np
import pytest

from predictor import example
from predictor.biology import read_annotation
from predictor.dataset import Dataset
from predictor.options import Options
from predictor.predict import Predictor
from predictor.read import read_table
from predictor.report import redraw_result, saved_predictors, write_pngs
from predictor.report.archive import write_zip
from predictor.result import Result
from predictor.study import build_dataset
from tests.helpers import reference_set, synthetic
from tests.report.helpers import FIRST_RELEASE, Run


def test_result_json_has_the_promised_keys(run):
    summary, best = run.summary, run.result.best
    assert (summary["format"], summary["n_samples"], summary["n_genes"]) == (1, 28, 60)
    assert (summary["classes"], summary["transform"]) == ({"a": 16, "b": 12}, "none")
    assert [summary["error"][key] for key in ("estimate", "low", "high", "baseline")] == list(best.error)
    assert [summary["error"][f"balanced{end}"] for end in ("", "_low", "_high", "_baseline")] == list(best.balanced)
    assert summary["best"].items() >= run.result.candidates[best.candidate]._asdict().items()
    assert summary["permutation_p"] == 1 / 5


@pytest.mark.parametrize("scheme", [{"inner": "bootstrap", "bootstraps": 20}, {"outer_repeats": 3}, {"inner": "loo"}])
def test_every_table_agrees_with_the_headline(tmp_path, scheme):
    run = Run.of(synthetic((9, 14, 7), shift=0.9), tmp_path, sizes="3,15", **scheme)
    error, confusion = run.summary["error"], np.array(run.summary["confusion"])
    assert error["estimate"] > 0
    assert 1 - confusion.trace() / confusion.sum() == pytest.approx(error["estimate"])
    assert np.mean([float(row["wrong_share"]) for row in run.table("samples.tsv")]) == pytest.approx(error["estimate"])
    assert np.mean([1 - float(row["sensitivity"]) for row in run.table("classes.tsv")]) == pytest.approx(
        error["balanced"]
    )


def test_the_signature_is_the_same_everywhere_and_its_direction_is_named(run):
    best, genes = run.summary["best"], run.table("genes.tsv")
    (row,) = (row for row in run.table("candidates.tsv") if row["id"] == best["id"])
    assert [gene["gene"] for gene in genes] == row["genes"].split(",") == best["genes"]
    assert float(row["search_error"]) == pytest.approx(best["search_error"])
    planted = {f"g{index:05}": f"higher in {'ab'[index // 5]}" for index in range(10)}
    found = {gene["gene"]: gene["direction"] for gene in genes if gene["gene"] in planted}
    assert found
    assert found.items() <= planted.items()


@pytest.mark.parametrize(("sizes", "positive"), [((10, 10), "a"), ((10, 10), "b"), ((8, 8, 8), None)])
@pytest.mark.parametrize("classifier", ["dlda", "elastic-net"])
def test_the_formula_makes_the_predictors_calls(tmp_path, sizes, positive, classifier):
    run = Run.of(synthetic(sizes), tmp_path, positive=positive, classifiers=classifier)
    model = Predictor.load(tmp_path / "predictor.json").model
    rows = run.table("formula.tsv")
    assert [row.pop("gene") for row in rows] == ["(intercept)", *model.genes]
    values = np.random.default_rng(0).normal(0.7, 2, (200, len(model.genes)))
    scores = np.c_[np.ones(200), values] @ np.array([list(row.values()) for row in rows], float)
    calls = model.scores(values).argmax(axis=1)
    if positive:
        assert list(rows[0]) == [positive]
        assert ((scores[:, 0] > 0) == (calls == model.classes.index(positive))).all()
    else:
        assert (scores.argmax(axis=1) == calls).all()


@pytest.mark.parametrize("role", ["panel", "portable"])
def test_the_panel_and_the_pairs_get_a_predictor_and_an_error_of_their_own(run, role):
    choice = getattr(run.result, role)
    summary = run.summary[role]
    assert (summary["file"], summary["error"]["estimate"]) == (f"{role}-predictor.json", choice.error.estimate)
    assert list(Predictor.load(run.folder / summary["file"]).model.genes) == summary["genes"]
    assert summary["id"] not in [row["id"] for row in run.table("candidates.tsv")]


def test_a_named_candidate_is_saved_without_taking_the_headline(tmp_path):
    run = Run.of(synthetic(shift=1), tmp_path, classifiers="dlda,knn", sizes="1,10", candidate="f-ratio_1_knn")
    assert (
        Predictor.load(tmp_path / "predictor.json").model.candidate.id == run.summary["saved"]["id"] == "f-ratio_1_knn"
    )
    assert run.summary["best"]["id"] != "f-ratio_1_knn"
    assert "belong to the automatic choice, not to that predictor" in run.page.text
    assert "Holds expression values of training samples" in run.text("report.html")


def test_nothing_of_an_earlier_result_stays_in_the_folder(run, tmp_path):
    shutil.copytree(run.folder, tmp_path, dirs_exist_ok=True)
    stale = ["enrichment.tsv", "portable-predictor.json", "formula.tsv", "plots/roc.png", "plots/permutation.svg"]
    for name in [*stale, "notes.txt"]:
        (tmp_path / name).touch()
    Run.of(run.dataset, tmp_path, classifiers="knn", preset="prophet")
    assert [name for name in [*stale, "notes.txt"] if (tmp_path / name).exists()] == ["notes.txt"]


def test_pngs_and_a_zip_that_holds_the_result_alone(run, tmp_path):
    shutil.copytree(run.folder, tmp_path, dirs_exist_ok=True)
    write_pngs(run.result, run.dataset, tmp_path)
    for plot in (tmp_path / "plots").glob("*.svg"):
        assert plot.with_suffix(".png").read_bytes().startswith(b"\x89PNG")
    written = {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.*")}
    (tmp_path / "patients.tsv").touch()
    write_zip(tmp_path, tmp_path / "result.zip", exclude=["predictor.json"])
    with zipfile.ZipFile(tmp_path / "result.zip") as archive:
        assert set(archive.namelist()) == written - {"predictor.json", "page.html"}


def test_the_example_is_annotated_through_its_map(tmp_path):
    dataset = build_dataset(read_table(example.TRAIN), Options())
    run = Run.of(dataset, tmp_path, read_annotation(gene_map=example.GENE_MAP), sizes="50")
    assert {row["gene"]: row["symbol"] for row in run.table("genes.tsv")}["X95735_at"] == "ZYX"
    assert list(run.table("enrichment.tsv")[0])[:5] == ["term", "name", "p", "adjusted_p", "genes"]
    assert "Gene Ontology of 2022-07-01" in run.page.text


@pytest.mark.parametrize(("size", "tested"), [(30, 30), (260, 52)])
def test_human_symbols_need_no_extra_file_and_a_signature_of_most_genes_is_tested_by_its_top(tmp_path, size, tested):
    run = Run.of(reference_set("tcga_brca"), tmp_path, sizes=size, outer_folds=2)
    assert set(run.table("enrichment.tsv")[0]["genes"].split(",")) <= set(run.summary["best"]["genes"][:tested])
    assert ("only its top 52 were tested" in run.page.text) == (size > tested)


def test_other_ids_get_advice_and_no_enrichment_table(run):
    assert not (run.folder / "enrichment.tsv").exists()
    assert "supply a probe-to-gene map" in run.page.text


def test_redrawing_neither_fits_nor_writes_a_predictor(run, tmp_path, monkeypatch):
    monkeypatch.delattr("predictor.report.result_files.build_predictors")
    redraw_result(run.result, run.dataset, tmp_path, stored=run.folder)
    missing = {path.name for path in run.folder.iterdir()} - {path.name for path in tmp_path.iterdir()}
    assert missing == {saved.file for saved in saved_predictors(run.result)}
    assert (tmp_path / "page.html").read_text("utf-8") == run.text("page.html")


def test_a_result_of_the_first_release_can_be_redrawn_with_its_figures_unchanged(tmp_path):
    with tarfile.open(FIRST_RELEASE / "data.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    job = next(tmp_path.rglob("result.npz")).parent
    stored = Run(Dataset.load(job / "dataset.npz"), Result.load(job / "result.npz"), job / "result")
    redraw_result(stored.result, stored.dataset, tmp_path / "again", stored=stored.folder)
    again = stored._replace(folder=tmp_path / "again").summary
    assert all(again[key] == stored.summary[key] for key in ("error", "best", "confusion", "better_than_baseline"))
    assert again["panel"].items() >= stored.summary["panel"].items()
