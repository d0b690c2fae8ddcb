"""A linear predictor's weights, as people read them."""

from typing import TYPE_CHECKING, NamedTuple

from predictor.arrays import Floats

if TYPE_CHECKING:
    from predictor.fitting.model import Model


class Weights(NamedTuple):
    """Two classes have one score, above 0 for the positive class. More have one each, and the highest wins."""

    columns: tuple[str, ...]  # the class that each score speaks for
    genes: tuple[str, ...]
    weights: Floats  # genes x columns
    intercepts: Floats


def weights_of(model: "Model", positive: str | None) -> Weights | None:
    formula = model.formula()
    if formula is None:
        return None
    classes, genes = tuple(model.classes), tuple(model.genes)
    weights, intercepts = formula
    if len(classes) > 2:
        return Weights(classes, genes, weights.T, intercepts)
    k = classes.index(positive or classes[1])
    return Weights((classes[k],), genes, (weights[[k]] - weights[[1 - k]]).T, intercepts[[k]] - intercepts[[1 - k]])
