"""A linear predictor's weights, as people read them."""

from typing import NamedTuple

from predictor.arrays import Floats
from predictor.predict import Predictor


class Weights(NamedTuple):
    """Two classes have one score, above 0 for the positive class. More have one each, and the highest wins."""

    columns: tuple[str, ...]  # the class that each score speaks for
    genes: tuple[str, ...]
    weights: Floats  # genes x columns
    intercepts: Floats


def weights_of(predictor: Predictor) -> Weights | None:
    model = predictor.model
    formula = model.formula()
    if formula is None:
        return None
    weights, intercepts = formula
    if len(model.classes) > 2:
        return Weights(model.classes, model.genes, weights.T, intercepts)
    k = model.classes.index(predictor.positive or model.classes[1])
    lead = weights[[k]] - weights[[1 - k]]
    return Weights((model.classes[k],), model.genes, lead.T, intercepts[[k]] - intercepts[[1 - k]])
