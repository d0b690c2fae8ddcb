"""External validation: a fixed predictor's calls on new samples whose classes are known."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from predictor.diagnostics.assessment import Assessment, assess
from predictor.result import Estimate, HeldOut
from predictor.scoring.interval import error_estimates

if TYPE_CHECKING:
    from predictor.predict import Prediction


class Validation(NamedTuple):
    n_samples: int
    n_wrong: int
    n_classes: int  # that these samples are of
    error: Estimate
    balanced: Estimate
    assessment: Assessment


def validate(prediction: "Prediction") -> Validation | None:
    """None if no sample counts."""
    counted = np.flatnonzero(prediction.validated)
    if prediction.labels is None or not len(counted):
        return None
    classes = tuple(prediction.classes)
    code: dict[str | None, int] = {name: index for index, name in enumerate(classes)}
    y, call = (np.array([code[names[at]] for at in counted]) for names in (prediction.labels, prediction.calls))
    units = counted if prediction.units is None else np.asarray(prediction.units)[counted]
    scores = np.log(prediction.probabilities[counted])
    calls = HeldOut(np.arange(len(y)), np.ones(len(y)), call, scores, scores)
    error, balanced = error_estimates(call != y, y, units)
    assessment = assess(calls, y, units, classes, prediction.positive)
    return Validation(len(y), int((call != y).sum()), len(set(y.tolist())), error, balanced, assessment)
