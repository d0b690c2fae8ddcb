"""From a finished search to its predictors."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from predictor.arrays import Floats
from predictor.biology.ids import GeneMap
from predictor.columnwise import varying_genes
from predictor.data_types import sums_repeats
from predictor.dataset import Dataset
from predictor.fitting.blas import one_blas_thread
from predictor.fitting.covariates import Encoding, covariate_slopes
from predictor.fitting.decision import Decision
from predictor.fitting.model import Model, fit_problem
from predictor.fitting.problem import Problem
from predictor.predict.checks import checking_parts, reading_parts
from predictor.predict.clinical import Covariates
from predictor.predict.fingerprints import Fingerprints
from predictor.predict.measuring import can_be_corrected, own_levels
from predictor.predict.parts import Headline
from predictor.predict.predictor import Predictor
from predictor.predict.profile import Profile, Study
from predictor.result import Choice, Result
from predictor.scoring.calibration import calibrate

_OTHER_GENES = 1000


def build_predictor(
    result: Result, dataset: Dataset, candidate_index: int | None = None, gene_map: GeneMap | None = None
) -> Predictor:
    """Fit a candidate on all samples: the one that the search saved, unless another is given.

    The predictor keeps the part of `gene_map` that names its own probes.
    """
    return build_predictors(result, dataset, [result.saved if candidate_index is None else candidate_index], gene_map)[
        0
    ]


def build_predictors(
    result: Result, dataset: Dataset, indices: Sequence[int], gene_map: GeneMap | None = None
) -> list[Predictor]:
    """As `build_predictor`, for several candidates, which share the passes over all genes."""
    studies: dict[str, Study] = {}
    return [_build(result, dataset, index, gene_map, studies) for index in indices]


def _build(
    result: Result, dataset: Dataset, index: int, gene_map: GeneMap | None, studies: dict[str, Study]
) -> Predictor:
    is_of_grid = index < len(result.candidates) - result.n_side_candidates
    candidate = result.candidates[index]
    options = result.options_of(index)
    problem = Problem(dataset, options)
    model = fit_problem(problem, candidate)
    profile = fit_profile(problem, model, studies)
    values = _study(problem, problem.options.transform, studies).values
    checks = _own_gene_checks(problem, model) if model.data_type else _checks(problem, model, values)
    decision = {}
    if is_of_grid and result.inner_scores is not None:
        decision = _decision(problem, values[:, _places(dataset, model.genes)], result.inner_scores[:, index])
    choice = _choice_of(result, index)
    named = (*profile.genes, *checks["reference"].genes)
    return Predictor(
        model=model,
        profile=profile,
        positive=options.positive if len(model.classes) == 2 else None,
        slope=calibrate(result, dataset, choice),
        headline=Headline(str(options.metric), *map(float, result.headline(choice))),
        gene_map={gene: gene_map[gene] for gene in named if gene in gene_map} if gene_map else {},
        **checks,
        **decision,
    )


def fit_profile(problem: Problem, model: Model, studies: dict[str, Study]) -> Profile:
    """A model that takes readings is aligned in logs, whatever the transform. `studies` is a cache."""
    transform = problem.dataset.auto_transform if model.data_type else problem.options.transform
    study = _study(problem, transform, studies)
    with one_blas_thread():
        return Profile.fit(study, _places(problem.dataset, model.genes))


def _study(problem: Problem, transform: str, studies: dict[str, Study]) -> Study:
    dataset = problem.dataset
    if transform not in studies:
        if transform != problem.options.transform:
            problem = Problem(dataset, replace(problem.options, transform=transform))
        with one_blas_thread():
            studies[transform] = Study.of(dataset.genes, problem.whole_values(), dataset.y)
    return studies[transform]


def _choice_of(result: Result, index: int) -> Choice:
    """The held-out calls that describe this candidate. For any other of the grid, the winner's are the nearest."""
    choices = (result.best, result.panel, result.portable)
    return next((choice for choice in choices if choice and choice.candidate == index), result.best)


def _places(dataset: Dataset, genes: Sequence[str]) -> list[int]:
    return [bisect_left(dataset.genes, gene) for gene in genes]


def _home(dataset: Dataset) -> Any:
    """The samples whose scale the predictor is on: those of the largest cohort."""
    return slice(None) if dataset.cohorts is None else dataset.cohorts == np.bincount(dataset.cohorts).argmax()


def _checks(problem: Problem, model: Model, whole_values: Floats) -> dict[str, Any]:
    dataset = problem.dataset
    transform = problem.options.transform
    others = varying_genes(whole_values, _OTHER_GENES).tolist()
    chosen = list(dict.fromkeys([*_places(dataset, model.genes), *others])) or [0]
    genes = [dataset.genes[gene] for gene in chosen]
    values = whole_values.take(chosen, axis=1)
    corrects = can_be_corrected(transform)
    checks = checking_parts(genes, values, dataset.y, dataset.units, len(model.classes), len(model.genes), corrects)
    # A training sample comes back as it was read, and not as it was adjusted to the other cohorts.
    unadjusted = dataset.transformed(transform).take(chosen, axis=1)
    fingerprints = Fingerprints.fit(checks["reference"], unadjusted, len(model.genes), dataset.samples)
    home = dataset if dataset.cohorts is None else dataset.subset(_home(dataset))
    return checks | reading_parts(home, transform, genes) | {"fingerprints": fingerprints}


def _own_gene_checks(problem: Problem, model: Model) -> dict[str, Any]:
    dataset = problem.dataset
    data_type = str(model.data_type)
    genes = model.genes or dataset.genes[:1]
    values = own_levels(model, problem.readings.values[:, _places(dataset, genes)], data_type)
    checks = checking_parts(genes, values, dataset.y, dataset.units, len(model.classes), len(model.genes), False)
    return checks | {
        "data_type": data_type,
        "transform": "none",
        "sums_repeats": sums_repeats(data_type),
        "whole_list": None,
        "fingerprints": Fingerprints.fit(checks["reference"], values, len(model.genes), dataset.samples),
    }


def _decision(problem: Problem, signature_values: Floats, inner_scores: Floats) -> dict[str, Any]:
    dataset = problem.dataset
    decision = Decision.fit(dataset, dataset.y, problem.options, inner_scores)
    if not decision.covariates or not decision.covariates.encoding.features:
        return {"threshold": decision.threshold}
    removed = None
    slopes = np.empty(0)
    if problem.removes_covariates:
        columns = dataset.columns_of("covariate")
        everyone = np.ones_like(dataset.y)
        removed = Encoding.fit(columns, everyone)
        slopes = covariate_slopes(signature_values, removed.apply(columns), dataset.y, everyone)
    return {"threshold": decision.threshold, "covariates": Covariates.of(decision.covariates, removed, slopes)}
