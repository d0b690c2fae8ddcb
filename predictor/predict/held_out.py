"""Scoring a cohort that a search holds out, by the route of `predict --align`."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from predictor.arrays import Floats
from predictor.biology.ids import match_genes
from predictor.candidate import Candidate
from predictor.dataset import Dataset
from predictor.fitting.model import fit_problem
from predictor.fitting.problem import Problem
from predictor.options import Options
from predictor.predict.build import fit_profile
from predictor.predict.cohort import align, aligned_scores
from predictor.predict.profile import Study


class HeldOutScores(NamedTuple):
    scores: Floats  # samples x the training part's classes, on the common scale
    caveat: str | None  # why `predict` would have refused to align this cohort, and what was done instead


def score_held_out_cohort(
    training: Dataset, options: Options, candidates: Iterable[Candidate], cohort: Dataset
) -> Iterator[HeldOutScores]:
    """Fit each candidate on `training`, align `cohort` to it and score it. The cohort's labels are not read.

    Every sample must get a score, so a cohort that `predict` would refuse is aligned all the same.
    """
    problem = Problem(training, options)
    sources = dict(zip(training.genes, match_genes(training.genes, cohort.genes).sources, strict=True))
    studies: dict[str, Study] = {}
    for candidate in candidates:
        model = fit_problem(problem, candidate)
        profile = fit_profile(problem, model, studies)
        alignment, _, values, objection, _ = align(profile, [sources[gene] for gene in profile.genes], cohort)
        if alignment is None:
            guesses = np.tile(model.fallback, (len(cohort.samples), 1))
            yield HeldOutScores(guesses, f"{objection} Its samples were called the largest class.")
        else:
            scores = aligned_scores(model, alignment.apply(profile, values, len(model.genes)))
            yield HeldOutScores(scores, objection and f"{objection} It was aligned all the same, and its errors count.")
