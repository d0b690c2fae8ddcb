"""Scoring a cohort that a search holds out, by the route of `predict --align`."""

from typing import NamedTuple

import numpy as np

from predictor.arrays import Floats
from predictor.candidate import Candidate
from predictor.columnwise import centred, column_means
from predictor.dataset import Dataset
from predictor.fitting.model import fit_model
from predictor.options import Options


class HeldOutScores(NamedTuple):
    scores: Floats  # samples x the training part's classes, on the common scale
    caveat: str | None  # why `predict` would have refused to align this cohort, and what was done instead


def score_held_out_cohort(training: Dataset, options: Options, candidate: Candidate, cohort: Dataset) -> HeldOutScores:
    """Fit the candidate on `training`, align `cohort` to it and score it. The cohort's labels are not read."""
    model = fit_model(training, options, candidate)
    columns = np.searchsorted(training.genes, model.genes)
    old = training.transformed(options.transform)[:, columns]
    new = centred(cohort.transformed(cohort.auto_transform)[:, columns])
    factors = centred(old).std(axis=0) / np.maximum(new.std(axis=0), 1e-12)
    return HeldOutScores(model.scores(new * factors + column_means(old)), None)
