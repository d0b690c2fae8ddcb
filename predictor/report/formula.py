"""A linear predictor's weights, as people read them."""

from typing import NamedTuple

import numpy as np

from predictor.arrays import Floats
from predictor.fitting.classifiers import Formula
from predictor.fitting.covariates import LOG_ODDS_PER_SCORE
from predictor.fitting.readings import UNLOGGED
from predictor.predict.clinical import Covariates
from predictor.report.findings import Findings
from predictor.report.study_text import transform_phrase

# For a panel, by the kind of data that it takes as read.
_LEVELS = {"log": "its value, on the log scale of this study", "ct": "minus its Ct"} | dict.fromkeys(
    UNLOGGED, "log2 of its value plus a pseudo-count, which is the sum of each gene's value times its pseudo share"
)


class Weights(NamedTuple):
    """Two classes have one score, above 0 for the positive class. More have one each, and the highest wins."""

    columns: tuple[str, ...]  # the class that each score speaks for
    genes: dict[str, list[float]]  # a weight for each column
    covariates: dict[str, list[float]]  # by a number's name, or by "name = category"
    intercepts: list[float]
    level: str  # what a gene's weight multiplies


def weights_of(findings: Findings, file: str) -> Weights | None:
    """Of a saved predictor, with its threshold taken into the intercept. None if it is not linear."""
    predictor = findings.predictors[file]
    model = predictor.model
    formula = model.formula()
    if formula is None:
        return None
    terms: dict[str, Floats] = {}
    if predictor.covariates:
        formula, terms = _with_covariates(formula, predictor.covariates)
    columns = model.classes
    to_columns = np.eye(len(columns))
    if predictor.positive:
        columns = (predictor.positive,)
        to_columns = np.array([[1 if name == predictor.positive else -1] for name in model.classes])
    return Weights(
        columns,
        dict(zip(model.genes, (formula.weights.T @ to_columns).tolist(), strict=True)),
        {name: (weights @ to_columns).tolist() for name, weights in terms.items()},
        (formula.intercepts @ to_columns - (predictor.threshold or 0)).tolist(),
        _LEVELS.get(model.data_type or "") or f"its value, {transform_phrase(findings.dataset, predictor.transform)}",
    )


def _with_covariates(genes: Formula, covariates: Covariates) -> tuple[Formula, dict[str, Floats]]:
    """The whole score as one sum: the genes' weights in it, and each covariate's per unit and class."""
    mixing = (covariates.score_weights - covariates.score_weights.mean(axis=0)) / LOG_ODDS_PER_SCORE
    weights = mixing.T @ genes.weights
    intercepts = genes.intercepts @ mixing + covariates.intercepts / LOG_ODDS_PER_SCORE
    parts = list(zip(covariates.features, covariates.weights / LOG_ODDS_PER_SCORE, strict=True))
    if covariates.removed:
        parts += zip(covariates.removed, -covariates.slopes @ weights.T, strict=True)
    terms: dict[str, Floats] = {}
    for (column, category, mean, spread), per_spread in parts:
        name = column if category is None else f"{column} = {category}"
        terms[name] = terms.get(name, 0) + per_spread / spread
        intercepts = intercepts - per_spread * mean / spread
    return Formula(weights, intercepts), terms
