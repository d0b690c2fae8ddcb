"""Files on which a search can give a confident wrong answer, each with its right outcome."""

from pathlib import Path

import pytest

from predictor.options import Options
from predictor.predict import build_predictor
from predictor.read import read_table
from predictor.search import search
from predictor.study import build_dataset, describe

CASES = Path(__file__).parents[1] / "cases"
CHOICES = {"clinical-covariates": {"class_column": "_diagnosis"}, "merged-patient-cells": {"group_column": "Patient"}}


def study(name):
    options = Options(**CHOICES.get(name, {}))
    data = next((CASES / name).glob("data*"))
    return read_table(data, next((CASES / name).glob("labels*"), None), **options.reading), options


def searched(name):
    table, options = study(name)
    dataset = build_dataset(table, options)
    return dataset, search(dataset, options, 1)


@pytest.mark.parametrize(
    ("name", "n_genes", "n_groups", "data_type"),
    [
        ("fractional-counts", 150, 24, "counts"),
        ("filtered-counts", 90, 24, "counts"),
        ("htseq-rows-no-prefix", 100, 24, "counts"),
        ("replicates-in-names", 40, 12, "log"),
        ("merged-patient-cells", 80, 20, "log"),
        ("patient-column-named-case", 80, 20, "log"),
        ("partly-confounded-batch", 60, 80, "log"),
        ("label-copy-as-gene", 40, 24, "log"),
        ("clinical-covariates", 40, 24, "intensities"),
    ],
)
def test_noise_is_not_better_than_the_baseline(name, n_genes, n_groups, data_type):
    dataset, result = searched(name)
    assert (len(dataset.genes), len(set(dataset.units)), dataset.data_type) == (n_genes, n_groups, data_type)
    assert not result.is_better


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("age-flips-transform", {"n_samples": 12, "n_genes": 40, "transform": "none"}),
        ("ct-999", {"n_samples": 24, "n_genes": 40, "n_missing": 37, "data_type": "ct"}),
        ("ct-undetermined", {"n_samples": 24, "n_genes": 40, "n_missing": 37, "data_type": "ct"}),
        ("lfq-zeros", {"n_missing": 138, "data_type": "intensities"}),
        ("not-available-label", {"classes": {"normal": 10, "tumor": 10}}),
        ("tcga-barcode-lengths", {"n_samples": 24, "n_groups": 12}),
    ],
)
def test_values_are_read_as_they_are_meant(name, expected):
    summary = describe(*study(name))
    assert not summary.problems
    assert {key: summary.to_dict()[key] for key in expected} == expected


def test_unmeasured_proteins_do_not_hide_the_signal():
    assert searched("lfq-zeros")[1].headline().estimate < 0.1


@pytest.mark.parametrize("name", ["ct-999", "ct-undetermined"])
def test_failed_wells_change_no_call(name):
    dataset, result = searched(name)
    prediction = build_predictor(result, dataset).predict(read_table(CASES / "ct-999" / "new.tsv"))
    assert list(prediction.calls) == ["tumor", "normal"] * 30
