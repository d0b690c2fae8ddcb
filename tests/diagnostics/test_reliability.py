import numpy as np
import pytest
from sklearn.calibration import calibration_curve

from predictor.diagnostics.reliability import cross_fitted, reliability_bins
from predictor.diagnostics.samples import sample_calls
from predictor.options import Options
from predictor.result import HeldOut
from predictor.scoring.calibration import probabilities
from predictor.search import search
from tests.helpers import synthetic


def calls(n, slope=3.0):
    """Held-out calls whose classes follow the probabilities of a known slope."""
    rng = np.random.default_rng(0)
    scores = rng.normal(size=(n, 2))
    y = (rng.random(n) < probabilities(scores, slope)[:, 1]).astype(int)
    return HeldOut.of(np.arange(n), np.ones(n), scores.argmax(axis=1), scores, scores), y


def test_a_sample_and_its_group_have_no_part_in_their_calibration():
    held_out, y = calls(60)
    units = np.arange(60) // 2
    before = cross_fitted(held_out, y, units, balanced=False)
    y[1] = 1 - y[1]
    after = cross_fitted(held_out, y, units, balanced=False)
    assert (before[:2] == after[:2]).all()
    assert (before != after).any()


def test_bins_match_scikit_learn_and_lie_on_the_diagonal():
    held_out, y = calls(3000)
    probability = cross_fitted(held_out, y, np.arange(3000), balanced=False)
    bins = reliability_bins(held_out, probability, y, np.arange(3000), balanced=False)
    right, claimed = calibration_curve(held_out.call == y, probability.max(axis=1), n_bins=6, strategy="quantile")
    assert [item.claimed for item in bins] == pytest.approx(claimed)
    assert [item.right.estimate for item in bins] == pytest.approx(right)
    assert right == pytest.approx(claimed, abs=0.05)


def test_a_mislabelled_sample_is_the_only_suspect():
    data = synthetic((15, 15), shift=3)
    data.values[[0]] = data.values[[-1]] + np.random.default_rng(0).normal(0, 0.5, 60)
    held_out = search(data, Options(classifiers="dlda", sizes="10", outer_repeats=3), threads=1).best.held_out
    found = sample_calls(held_out, cross_fitted(held_out, data.y, data.units, balanced=True), data)
    assert [call[:4] for call in found if call.is_suspect] == [("s000", "a", "b", 1.0)]


def test_one_wrong_call_makes_no_suspect():
    data = synthetic((15, 15), shift=3)
    data.values[0] = data.values[-1] + np.random.default_rng(0).normal(0, 0.5, 60)
    held_out = search(data, Options(classifiers="dlda", sizes="10", outer_repeats=1), threads=1).best.held_out
    found = sample_calls(held_out, cross_fitted(held_out, data.y, data.units, balanced=True), data)
    assert found[0].wrong_share == 1
    assert not any(call.is_suspect for call in found)
