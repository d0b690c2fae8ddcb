"""A classifier must say so if its saved model holds training samples, even rescaled or nearly."""

import numpy as np
import pytest

from predictor.candidate import Candidate
from predictor.fitting.model import fit_model
from predictor.methods import CLASSIFIERS, OWN, PICKS_OWN_GENES, ClassifierMethod
from predictor.options import Options
from tests.helpers import synthetic

_NEAR = 0.95  # a class's mean stays well below this


def _nearest_copy(arrays, samples):
    """The highest correlation of a stored row or column with a sample, as read, centred or standardised."""
    centred = samples - samples.mean(axis=0)
    views = np.vstack([samples, centred, centred / samples.std(axis=0)])
    width = samples.shape[1]
    rows = [np.zeros(width)]
    for array in map(np.atleast_2d, arrays):
        rows += [row[:width] for side in (array, array.T) for row in side if len(row) >= width]
    varying = [row for row in rows if row.std() > 0]
    return np.abs(np.corrcoef(varying, views)[: len(varying), len(varying) :]).max()


@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_a_classifier_holds_training_values_exactly_if_it_says_so(classifier):
    dataset = synthetic((6, 6), n_genes=80)
    candidate = Candidate(OWN if classifier in PICKS_OWN_GENES else "f-ratio", "all", 50, False, False, classifier)
    model = fit_model(dataset, Options(), candidate)
    samples = dataset.values[:, [dataset.genes.index(gene) for gene in model.genes]]
    arrays = [model.means, *model.parameters.values()]
    exact = np.isin(samples.round(9), np.concatenate([array.ravel() for array in arrays]).round(9)).mean()
    assert (exact > 0.05 or _nearest_copy(arrays, samples) > _NEAR) == candidate.holds_training_values


def test_a_new_classifier_cannot_leave_it_unsaid():
    with pytest.raises(TypeError, match="holds_training_values"):
        ClassifierMethod("Label", "Help.", "a description", "module:name")
