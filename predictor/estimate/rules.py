"""The rules that pick a candidate. The outer loop judges a rule as a whole, by applying it in every round."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from predictor.arrays import Array, Floats, Ints
from predictor.candidate import Candidate
from predictor.estimate.errors import sample_weights

_TIE = 1e-9  # losses closer than this differ only by rounding


class Field(NamedTuple):
    """The candidates, as the rules see them."""

    n_genes: Ints
    smooth: bool

    @classmethod
    def of(cls, candidates: tuple[Candidate, ...], selection: str) -> "Field":
        return cls(np.array([candidate.n_genes for candidate in candidates]), selection == "smooth")


class Standing(NamedTuple):
    """The candidates' results in one inner loop."""

    errors: Floats
    smooth_losses: Floats
    n_samples: float  # effective, under the metric


Rule = Callable[[Field, Standing], int]


def effective_size(sizes: Array, balanced: bool) -> float:
    """How many equally weighted samples would give the metric its precision."""
    return float(1 / (sizes * sample_weights(sizes, balanced) ** 2).sum())


def best(field: Field, standing: Standing) -> int:
    """The lowest loss; then the fewest genes; then the first in the table."""
    losses = standing.smooth_losses if field.smooth else standing.errors
    tied = np.flatnonzero(losses <= losses.min() + _TIE)
    return int(tied[field.n_genes[tied].argmin()])


def smallest_panel(field: Field, standing: Standing) -> int:
    """The fewest genes whose error is within one standard error of the best candidate's; then the best of those."""
    error = float(standing.errors[best(field, standing)].clip(0, 1))
    close = standing.errors <= error + np.sqrt(error * (1 - error) / standing.n_samples) + _TIE
    smallest = np.flatnonzero(close & (field.n_genes == field.n_genes[close].min()))
    losses = (standing.smooth_losses if field.smooth else standing.errors)[smallest]
    return int(smallest[(losses <= losses.min() + _TIE).argmax()])
