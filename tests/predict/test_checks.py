"""Another scale, a sample unlike the training data, and a sample from it."""

from dataclasses import replace

import numpy as np
import pytest

from predictor.predict import Mismatch
from tests.predict.helpers import GENES, flagged, only_sample, study, train, trained, with_genes, without


def changed(table, change):
    return replace(table, values=change(table.values))


def with_gene_effects(table, size=1.5):
    return changed(table, lambda x: x + np.random.default_rng(1).normal(0, size, len(GENES)))


@pytest.mark.parametrize("lone", [False, True])
@pytest.mark.parametrize(
    ("kind", "table", "message"),
    [
        ("log", study("raw", 1), "trained on log-scale values, and this file seems to hold unlogged"),
        ("raw", study("log", 1), "trained on unlogged.*log-scale"),
        ("log", with_gene_effects(study("log", 1)), "genes lie far from their levels"),
        ("log", changed(study("log", 1), lambda x: x - x.mean(axis=0)), "another scale"),
        ("log", changed(study("log", 1), lambda x: 35 - x), "Ct values"),
        ("counts", changed(study("counts", 1), lambda x: x / np.resize([0.3, 4], len(GENES))), "read counts"),
    ],
    ids=["raw for log", "log for raw", "another platform", "ratios", "Ct for log", "TPM for counts"],
)
def test_another_scale_is_refused_unless_allowed(kind, table, message, lone):
    table = only_sample(table, 0) if lone else table
    with pytest.raises(Mismatch, match=message) as caught:
        trained(kind).predict(table)
    assert caught.value.remedies == ("align", "portable", "allow_other_scale")[lone:]
    assert "--" not in str(caught.value)
    prediction = trained(kind).predict(table, **{caught.value.field: True})
    assert len(flagged(prediction, "other-scale")) == len(table.samples) and all(prediction.calls)


@pytest.mark.parametrize(
    ("kind", "change"),
    [
        ("log", lambda x: x - 7),
        ("log", lambda x: x * np.log10(2) + 1),
        ("raw", lambda x: x / 5),
        ("raw", lambda x: x * 5),
    ],
)
def test_a_shift_or_a_factor_is_taken_out_of_each_sample(kind, change):
    predictor, table = trained(kind), study(kind, seed=1)
    expected = predictor.predict(table)
    assert not flagged(expected, "rescaled")
    prediction = predictor.predict(changed(table, change))
    assert prediction.calls == expected.calls and len(flagged(prediction, "rescaled")) == 30
    np.testing.assert_allclose(prediction.probabilities, expected.probabilities, atol=0.02)
    alone = predictor.predict(only_sample(changed(table, change), 3))
    np.testing.assert_allclose(alone.probabilities[0], prediction.probabilities[3])


def test_a_shift_that_is_too_small_to_show_in_one_sample_is_refused_if_it_changes_the_calls():
    def uneven(seed):
        """Samples that differ in level, and one class that is only higher."""
        table = study(seed=seed, n_samples=100)
        table.values[::2, :10] -= 1.5
        return changed(table, lambda x: x + np.random.default_rng(seed).normal(0, 0.25, (100, 1)))

    predictor = train(uneven(0), sizes=10)
    assert predictor.predict(uneven(1)).calls
    with pytest.raises(Mismatch):
        predictor.predict(changed(uneven(1), lambda x: x + 0.6))


def test_one_stray_sample_is_flagged_and_the_file_accepted():
    table = study(seed=1, n_samples=6)
    table.values[3] = with_gene_effects(table, 3).values[3]
    assert flagged(trained().predict(table), "other-scale") == [3]


@pytest.mark.parametrize(("kind", "other"), [("log", "raw"), ("raw", "log")])
def test_a_signature_alone_on_another_scale_is_refused(kind, other):
    with pytest.raises(Mismatch, match="far from their levels"):
        trained(kind).predict(without(study(other, 1), set(GENES) - set(trained(kind).model.genes)))


def test_ranks_do_not_cross_platforms():
    with pytest.raises(Mismatch, match="far from their levels"):
        trained(transform="rank").predict(with_gene_effects(study(seed=1)))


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
    prediction = trained().predict(replace(study(seed=1), samples=study().samples))
    assert not flagged(prediction, "in-training") and not flagged(prediction, "training-name")


def test_a_panel_too_small_to_check_says_so():
    predictor = trained(sizes=2)
    prediction = predictor.predict(without(study(), set(GENES) - set(predictor.model.genes)))
    assert "too few genes to check" in " ".join(prediction.warnings)
    assert len(flagged(prediction, "training-name")) == 30
