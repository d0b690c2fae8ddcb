"""A locked threshold, with the rates that the outer loop saw for the rule that sets it."""

import math
from dataclasses import replace

import numpy as np

from predictor.dataset import Dataset
from predictor.fitting.decision import Decision
from predictor.messages import quote
from predictor.result import OperatingPoint, Rate, Result
from predictor.scoring.interval import wilson

# The saved threshold is not the folds' own, so it adds its chance to theirs. These multiply the binomial variance below
# and above the rate that was asked for, and that of the other rate. They were set on simulated studies.
_INFLATION_BELOW = 1.4
_INFLATION_ABOVE = 4.0
_INFLATION_OTHER = 1.6


def with_operating_point(result: Result, dataset: Dataset) -> Result:
    target = result.options.target
    assert target and result.inner_scores is not None
    decision = Decision.fit(dataset, dataset.y, result.options, result.inner_scores[:, result.saved])
    assert decision.threshold is not None
    asked = decision.positive if target.rate == "sensitivity" else 1 - decision.positive
    right = result.best.held_out.shares(len(dataset.y))[np.arange(len(dataset.y)), dataset.y]
    shares = np.bincount(dataset.y, right) / np.bincount(dataset.y)
    sizes = [len(np.unique(dataset.units[dataset.y == label])) for label in (0, 1)]

    # The folds' rate scatters about the target whatever the saved threshold's luck, so the interval allows for both.
    low, _ = wilson(min(shares[asked], target.share), sizes[asked] / _INFLATION_BELOW)
    _, high = wilson(max(shares[asked], target.share), sizes[asked] / _INFLATION_ABOVE)
    other_size = 1 / (1 / sizes[0] + 1 / sizes[1]) / _INFLATION_OTHER
    rates = {
        asked: Rate(*map(float, (shares[asked], low, high))),
        1 - asked: Rate(*map(float, (shares[1 - asked], *wilson(shares[1 - asked], other_size)))),
    }
    point = OperatingPoint(*target, decision.threshold, rates[decision.positive], rates[1 - decision.positive])

    needed = math.ceil(round(target.share / (1 - target.share), 6))
    note = (
        f"A {target.rate} of {target.share:.1%} takes at least {needed:,} samples of {quote(dataset.classes[asked])} "
        f"to set well, and there are {sizes[asked]:,}. New samples may fall short of it."
    )
    notes = (note,) if sizes[asked] < needed else ()
    return replace(result, operating_point=point, warnings=result.warnings + notes)
