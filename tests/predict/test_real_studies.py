"""From real files to calls."""

from dataclasses import replace

import numpy as np
import pytest

from predictor.errors import InputError
from predictor.options import Options
from predictor.predict import build_predictor
from predictor.read import read_table
from predictor.search import search
from predictor.study import build_dataset
from tests.helpers import shared
from tests.predict.helpers import flagged, train


def data(name):
    return read_table(shared(f"data/{name}.tsv.gz"))


def predictor_of(table, **options):
    dataset = build_dataset(table)
    return build_predictor(search(dataset, Options(**options)), dataset)


def mistakes(prediction):
    return sum(call != label for call, label in zip(prediction.calls, prediction.labels, strict=True))


def test_golubs_test_set_from_gct_files():
    training, test = (
        read_table(shared(f"formats/all_aml_{part}.gct"), shared(f"formats/all_aml_{part}.cls"))
        for part in ("train", "test")
    )
    prediction = predictor_of(training).predict(test)
    assert mistakes(prediction) <= 4
    assert flagged(prediction, "in-training") == [0] and prediction.validated.sum() == 34


@pytest.mark.parametrize("preset", ["standard", "prophet"])
def test_khans_test_set(preset):
    assert mistakes(predictor_of(data("srbct_train"), preset=preset, sizes=50).predict(data("srbct_test"))) <= 2


def test_raw_counts_work_with_all_defaults():
    result = search(build_dataset(data("rnaseq_pickrell_sex")), Options())
    assert result.options.transform == "log-cpm" and result.headline().estimate <= 0.05


@pytest.mark.parametrize(("training", "new"), [("colon", "colon_raw"), ("colon_raw", "colon")])
def test_colon_on_the_other_scale_is_refused(training, new):
    with pytest.raises(InputError, match="The predictor was trained on"):
        train(data(training)).predict(data(new))


@pytest.mark.parametrize("name", ["colon", "breast", "prostate"])
def test_shuffled_samples_are_flagged(name):
    table = data(name)
    shuffled = replace(table, values=np.random.default_rng(0).permuted(table.values, axis=1))
    assert len(flagged(train(table).predict(shuffled), "unlike-training")) == len(table.samples)
