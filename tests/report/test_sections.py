"""What the sections say of a study's design, cohorts, covariates, thresholds, panels and gene pairs."""

from dataclasses import replace

import numpy as np
import pytest

from predictor.dataset import Column
from predictor.predict import Predictor
from predictor.report import distinct_candidates, verdict_sentence
from predictor.report.phrases import percent
from predictor.result import CurvePoint, Gain
from tests.helpers import matrix_text, synthetic
from tests.report.helpers import Page, Run


def numbers(rows, *columns):
    return [[float(row[column]) for column in columns] for row in rows]


def test_what_was_not_asked_for_stays_out_of_the_way(run):
    assert [run.summary[key] for key in ("cohorts", "operating_point", "added_value", "learning_curve")] == [None] * 4
    assert not {"#cohorts", "#threshold", "#added-value", "#learning"} & set(run.page.links)
    assert "Could it be the study’s design?" not in run.page.text


def test_genes_that_do_not_beat_the_design_are_not_better(tmp_path):
    data = synthetic((15, 15), shift=3)
    run = Run.of(replace(data, columns=(Column("plate", "batch", data.labels),)), tmp_path)
    assert run.result.headline().beats_baseline
    assert (run.summary["better_than_baseline"], run.summary["design"]["knows"]) == (False, ["plate"])
    assert "Not shown to beat the study’s design" in run.page.text
    for text in (run.page.text, run.text("methods.txt"), verdict_sentence(run.result)):
        assert "only each sample's plate" in text
        assert "not shown to beat" in text
        assert "better than" not in text.lower()
    assert "wrong calls in 100" not in run.page.text


def test_the_report_names_the_study_and_its_columns_but_no_cell(full_run):
    roles = {"status": "class", "lab": "cohort", "age": "covariate", "notes": "unused"}
    assert {column["name"]: column["role"] for column in full_run.summary["columns"]} == roles
    assert "class “status”, cohort “lab” and covariate “age”" in full_run.text("methods.txt")
    assert "Prophet result for trial <7>.tsv" in Page(full_run.text("report.html")).text
    assert not [path.name for path in full_run.folder.glob("*.*") if "private" in path.read_text("utf-8")]


def test_cohorts_have_their_own_errors_and_a_new_one_its_own_range(full_run):
    cohorts = full_run.result.cohorts
    assert full_run.summary["cohorts"] == [row._asdict() for row in cohorts.errors]
    assert [row["name"] for row in full_run.table("cohorts.tsv")] == ["Lima", "Oslo", "Pune"]
    assert [row["cohort"] for row in full_run.table("samples.tsv")[:3]] == ["Oslo", "Lima", "Pune"]
    assert f"A new cohort may give {percent(cohorts.new_low)} to {percent(cohorts.new_high)}" in full_run.page.text


@pytest.mark.parametrize(("low", "words"), [(0.01, "The genes add to age."), (-0.01, "are not shown to add to age.")])
def test_the_added_value_has_a_plain_verdict(full_run, tmp_path, low, words):
    run = full_run.rewritten(tmp_path, added_value=full_run.result.added_value._replace(gain=Gain(0.05, low, 0.1)))
    expected = {"estimate": 0.05, "low": low, "high": 0.1, "shown": low > 0, "measure": "Brier score"}
    assert run.summary["added_value"].items() >= expected.items()
    assert words in run.page.text
    assert words in verdict_sentence(run.result)


def test_the_operating_point_is_the_same_everywhere(full_run):
    point = full_run.result.operating_point
    assert full_run.summary["operating_point"]["specificity"] == point.specificity._asdict()
    rates = numbers(full_run.table("operating-point.tsv"), "estimate", "low", "high")
    assert np.allclose(rates, [point.sensitivity, point.specificity])
    assert full_run.summary["per_class"]["a"]["sensitivity"] == pytest.approx(point.specificity._asdict())
    assert "set for 90% sensitivity" in full_run.page.text
    assert "set for 90% sensitivity" in full_run.text("methods.txt")


@pytest.mark.parametrize(
    ("errors", "words"),
    [((0.3, 0.2, 0.1), "still falling"), ((0.3, 0.1, 0.1), "levelled off"), ((0.6, 0.55, 0.45), "not yet clear")],
)
def test_the_learning_curve_is_read_out(run, tmp_path, errors, words):
    points = [CurvePoint(10 * 2**at, error, error - 0.1, error + 0.1) for at, error in enumerate(errors)]
    run = run.rewritten(tmp_path, learning_curve=tuple(points))
    assert words in run.page.text
    assert np.allclose(numbers(run.table("learning-curve.tsv"), "n_samples", "estimate", "low", "high"), points)


def clinical_study(data_type):
    """Some genes and both covariates follow the class."""
    data = synthetic((40, 40), 30, shift=0.7)
    rng = np.random.default_rng(1)
    ages = (50 + 6 * data.y + rng.normal(0, 8, 80)).round()
    stages = np.array(["I", "II", "III"])[np.minimum(rng.integers(0, 3, 80) + data.y * rng.integers(0, 2, 80), 2)]
    logs = data.values + 0.03 * (ages[:, None] - 50) * rng.normal(size=30)
    values = {"log": logs, "ct": 28 - logs, "counts": rng.poisson(8 * 2**logs)}[data_type]
    columns = (Column("age", "covariate", tuple(map(str, ages))), Column("stage", "covariate", tuple(stages.tolist())))
    terms = {"age": ages, **{f"stage = {stage}": stages == stage for stage in ("I", "II", "III")}}
    return replace(data, values=values, columns=columns, data_type=data_type, auto_transform="auto"), terms


def predicts_b(run, tmp_path):
    (tmp_path / "data.tsv").write_text(matrix_text(run.dataset))
    lines = zip(run.dataset.samples, *(column.cells for column in run.dataset.columns), strict=True)
    (tmp_path / "sheet.tsv").write_text("\n".join(map("\t".join, [("sample", "age", "stage"), *lines])))
    predictor = Predictor.load(run.folder / "predictor.json")
    sheet = tmp_path / "sheet.tsv" if predictor.covariates else None
    return np.array(predictor.predict_file(tmp_path / "data.tsv", sheet).calls) == "b"


def test_the_formula_makes_the_calls_with_covariates_and_a_threshold(tmp_path):
    data, terms = clinical_study("log")
    run = Run.of(data, tmp_path / "out", covariates="age,stage", operating_point="sensitivity=0.95", outer_folds=2)
    terms |= {"(intercept)": 1, **dict(zip(data.genes, data.values.T, strict=True))}
    scores = sum(float(row["b"]) * terms[row["gene"]] for row in run.table("formula.tsv"))
    assert ((scores > 0) == predicts_b(run, tmp_path)).all()


@pytest.mark.parametrize(("data_type", "covariates"), [("log", None), ("ct", "age,stage"), ("counts", None)])
def test_the_assay_sheet_makes_the_panels_calls(tmp_path, data_type, covariates):
    data, terms = clinical_study(data_type)
    options = {"panel_size": 6, "operating_point": "specificity=0.9", "covariates": covariates, "outer_folds": 2}
    run = Run.of(data, tmp_path / "out", rankers=None, classifiers=None, sizes=None, **options)
    sheet = run.table("assay.tsv")
    genes = [row for row in sheet if row["role"] in ("marker", "reference")]
    assert [row["gene"] for row in genes] == run.summary["panel"]["genes"]
    values = dict(zip(data.genes, data.values.T, strict=True))
    pseudo_count = sum(float(row["pseudo_share"] or 0) * values[row["gene"]] for row in genes)
    level = {"log": np.positive, "ct": np.negative, "counts": lambda counts: np.log2(counts + pseudo_count)}[data_type]
    terms |= {"(cut-off)": -1, **{row["gene"]: level(values[row["gene"]]) for row in genes}}
    scores = sum(float(row["weight b"]) * terms[row["gene"]] for row in sheet)
    assert ((scores > 0) == predicts_b(run, tmp_path)).all()


@pytest.mark.parametrize(("predictor", "table"), [("portable-predictor", "rules"), ("predictor", "main-rules")])
def test_the_rules_make_the_calls_of_gene_pairs(tmp_path, predictor, table):
    run = Run.of(synthetic(), tmp_path, rankers=None, classifiers="pairs")
    model = Predictor.load(tmp_path / f"{predictor}.json").model
    values = np.random.default_rng(0).normal(size=(200, len(model.genes)))
    level = dict(zip(model.genes, values.T, strict=True))
    rules = run.table(f"{table}.tsv")
    votes = sum(float(rule["weight"]) * np.sign(level[rule["above"]] - level[rule["below"]]) for rule in rules)
    calls = np.array(model.classes)[model.scores(values).argmax(axis=1)]
    assert ((votes > 0) == (calls == rules[0]["class"]))[votes != 0].all()
    assert f"{rules[0]['above']} above {rules[0]['below']}" in run.page.text


@pytest.mark.parametrize("transform", ["auto", "none"])
def test_a_lower_ct_is_a_higher_expression(tmp_path, transform):
    data = synthetic(shift=3)
    cycles = replace(data, values=28 - data.values, data_type="ct", auto_transform="auto")
    run = Run.of(cycles, tmp_path, transform=transform)
    planted = {f"g{index:05}": f"higher in {'ab'[index // 5]}" for index in range(10)}
    assert {row["gene"]: row["direction"] for row in run.table("genes.tsv")} == planted
    assert "qPCR Ct values" in run.text("methods.txt")


def test_the_methods_count_the_listed_genes_that_were_used(tmp_path):
    run = Run.of(synthetic(), tmp_path, rankers="given", genes=["g00001", "g00002", "g00007", "absent"])
    assert "A list of 4 genes was supplied, of which 3 were measured and used." in run.text("methods.txt")


def test_candidates_that_come_to_the_same_genes_are_listed_once(tmp_path):
    run = Run.of(synthetic(), tmp_path, directions="up", sizes="2,50,55,60")
    sizes = [len(run.result.candidate_genes[index]) for index in distinct_candidates(run.result)]
    assert len(run.table("candidates.tsv")) > len(sizes) == len(set(sizes)) == 2


def test_a_panel_that_the_user_picked_gets_the_assay_sheet(tmp_path):
    grid = {"rankers": None, "classifiers": None, "sizes": None}
    run = Run.of(synthetic(shift=1), tmp_path, panel_size=8, candidate="own_2_panel", **grid)
    assert run.summary["saved"]["genes"] != run.summary["best"]["genes"]
    assert [row["gene"] for row in run.table("assay.tsv")] == [*run.summary["saved"]["genes"], "(cut-off)"]
    assert "panel of 2 genes that you picked" in run.page.text
