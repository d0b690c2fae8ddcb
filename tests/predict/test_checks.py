"""Another scale, a sample unlike the training data, and a sample from it."""

from dataclasses import replace

import numpy as np
import pytest

from predictor.errors import InputError
from tests.predict.helpers import GENES, flagged, only_sample, study, train, trained, with_genes, without


def changed(table, change):
    return replace(table, values=change(table.values))


@pytest.mark.parametrize("lone", [False, True])
@pytest.mark.parametrize(
    ("kind", "table", "message"),
    [
        ("log", study("raw", 1), "trained on log-scale values, and this file seems to hold unlogged"),
        ("raw", study("log", 1), "trained on unlogged.*log-scale"),
        ("log", changed(study("log", 1), lambda x: (x - 7) / 5 + 7), "vary 0.2"),
        ("log", changed(study("log", 1), lambda x: x - 7), "much lower"),
        ("counts", changed(study("counts", 1), lambda x: x * 1.01), "raw counts.*TPM.*fractions"),
        ("raw", changed(study("raw", 1), lambda x: np.maximum(np.round(x) - 9, 0)), "raw counts"),
    ],
    ids=["raw for log", "log for raw", "narrow", "centred", "TPM for counts", "counts for TPM"],
)
def test_another_scale_is_refused_unless_allowed(kind, table, message, lone):
    table = only_sample(table, 0) if lone else table
    with pytest.raises(InputError, match=message) as caught:
        trained(kind).predict(table)
    prediction = trained(kind).predict(table, **{caught.value.field: True})
    assert len(flagged(prediction, "other-scale")) == len(table.samples) and all(prediction.calls)


def test_a_sample_near_the_limit_is_only_flagged_alone_and_in_a_batch():
    table = study(seed=1)
    table.values[3] += 1.2 * study().values.std()
    assert flagged(trained().predict(table), "other-scale") == [3]
    assert flagged(trained().predict(only_sample(table, 3)), "other-scale") == [0]
    with pytest.raises(InputError, match="much higher"):
        trained().predict(changed(study(seed=1), lambda x: x + 1.2 * study().values.std()))


def test_a_panel_on_another_scale_is_refused():
    with pytest.raises(InputError, match="much higher"):
        trained().predict(without(study("raw", 1), set(GENES) - set(trained().model.genes)))


def test_ranks_cross_scales():
    prediction = trained(transform="rank").predict(study("raw", 1))
    assert prediction.calls == prediction.labels and not flagged(prediction, "other-scale")


@pytest.mark.parametrize("kind", ["log", "raw", "counts"])
def test_shuffled_samples_are_flagged_and_ordinary_ones_seldom(kind):
    table = study(kind, seed=1, n_samples=400)
    ordinary = trained(kind).predict(table)
    assert len(flagged(ordinary, "unlike-training")) <= 20 and not flagged(ordinary, "in-training")
    shuffled = trained(kind).predict(changed(table, lambda x: np.random.default_rng(0).permuted(x, axis=1)))
    assert len(flagged(shuffled, "unlike-training")) == 400 and all(shuffled.calls)


def test_a_sample_of_a_class_never_seen_is_flagged():
    table = study(seed=1)
    table.values[0, 100:200] += np.resize([1.5, -1.5], 100)
    assert 0 in flagged(trained().predict(table), "unlike-training")


@pytest.mark.parametrize(
    ("kind", "disguise"),
    [
        ("log", lambda table: table),
        ("counts", lambda table: table),
        ("log", lambda table: changed(table, lambda x: x.round(3))),
        ("raw", lambda table: changed(table, lambda x: x.astype(np.float32))),
        ("log", lambda table: with_genes(table, range(len(GENES))[::-1])),
        ("log", lambda table: without(table, set(GENES) - set(trained().model.genes))),
    ],
    ids=["as is", "counts", "rounded", "single precision", "reordered", "panel"],
)
def test_a_training_sample_is_recognised_under_any_name(kind, disguise):
    table = study(kind, seed=1)
    table.values[[4, 9]] = study(kind).values[[0, 1]]
    prediction = trained(kind).predict(disguise(table))
    assert flagged(prediction, "in-training") == np.flatnonzero(~prediction.validated).tolist() == [4, 9]


@pytest.mark.parametrize("n_genes", [6, 20, 300])
def test_every_training_sample_is_recognised_despite_gaps_and_duplicates(n_genes):
    table = with_genes(study(), range(n_genes))
    table.values[np.random.default_rng(0).random(table.values.shape) < 0.02] = np.nan
    table.values[2] = table.values[0]
    assert len(flagged(train(table).predict(table), "in-training")) == 30


def test_a_shared_name_alone_does_not_make_a_training_sample():
    assert not flagged(trained().predict(replace(study(seed=1), samples=study().samples)), "in-training")


def test_a_panel_too_small_to_check_says_so():
    predictor = trained(sizes=2)
    prediction = predictor.predict(without(study(), set(GENES) - set(predictor.model.genes)))
    assert "too few genes to check" in prediction.warnings[-1]
