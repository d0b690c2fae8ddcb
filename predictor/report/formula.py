"""A linear predictor's weights, as people read them."""

from typing import NamedTuple

from predictor.arrays import Floats
from predictor.fitting.readings import UNLOGGED
from predictor.report.contents import PREDICTOR
from predictor.report.findings import Findings
from predictor.report.study_text import transform_phrase

# For a panel, by the kind of data that it takes as read.
_LEVELS = {"log": "its value, on the log scale of this study", "ct": "minus its Ct"} | dict.fromkeys(
    UNLOGGED, "log2 of its value plus a pseudo-count, which is the sum of each gene's value times its pseudo share"
)


class Weights(NamedTuple):
    """Two classes have one score, above 0 for the positive class. More have one each, and the highest wins."""

    columns: tuple[str, ...]  # the class that each score speaks for
    genes: tuple[str, ...]
    weights: Floats  # genes x columns
    intercepts: Floats
    covariates: dict[str, list[float]]  # a number's name, or "name = category" -> its weights
    level: str  # what a gene's weight multiplies


def weights_of(findings: Findings, file: str) -> Weights | None:
    """Of a saved predictor, with its threshold taken into the intercept. None if weights do not make its calls."""
    result = findings.result
    model = findings.predictors[file].model
    formula = model.formula()
    is_main = file == PREDICTOR
    if formula is None or (is_main and result.options.covariates):
        return None
    weights, intercepts = formula
    level = (
        _LEVELS.get(model.data_type or "")
        or f"its value, {transform_phrase(findings.dataset, result.options.transform)}"
    )
    if len(model.classes) > 2:
        return Weights(model.classes, model.genes, weights.T, intercepts, {}, level)
    k = model.classes.index(result.options.positive or model.classes[1])
    threshold = result.operating_point.threshold if is_main and result.operating_point else 0
    lead = weights[[k]] - weights[[1 - k]]
    return Weights(
        (model.classes[k],), model.genes, lead.T, intercepts[[k]] - intercepts[[1 - k]] - threshold, {}, level
    )
