"""The rules that pick a candidate. The outer loop judges a rule as a whole, by applying it in every round."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from predictor.arrays import Array, Floats, Ints
from predictor.candidate import Candidate
from predictor.options import Options
from predictor.scoring.errors import sample_weights

_TIE = 1e-9  # losses closer than this differ only by rounding

# A small panel that leads by a little has mostly been lucky. So the smooth rule gives a head start for every tenfold
# rise in genes, up to a limit. It shrinks as chance does, with the root of the number of samples.
HEAD_START = 0.08
HEAD_START_GENES = 2000
PANEL_HEAD_START = 1.0  # where the user has set a panel's size, a smaller one must be clearly better


class Field(NamedTuple):
    """The candidates, as the rules see them."""

    n_genes: Ints
    smooth: bool
    head_starts: Floats

    @classmethod
    def of(cls, candidates: tuple[Candidate, ...], options: Options) -> Field:
        n_genes = np.array([candidate.n_genes for candidate in candidates])
        sizes = np.array(options.sizes)
        # By the size asked for: the number that it collapsed to depends on held-out samples too.
        asked = sizes[np.searchsorted(sizes, n_genes).clip(max=len(sizes) - 1)]
        head_start = PANEL_HEAD_START if options.panel_size else HEAD_START
        return cls(n_genes, options.selection == "smooth", head_start * np.log10(asked.clip(max=HEAD_START_GENES)))


class Standing(NamedTuple):
    """The candidates' results in one inner loop."""

    errors: Floats
    smooth_losses: Floats
    n_samples: float  # effective, under the metric


Rule = Callable[[Field, Standing], int]


def effective_size(sizes: Array, balanced: bool) -> Any:
    """How many equally weighted samples would give the metric its precision. The last axis is the class."""
    inverse = (sizes * sample_weights(sizes, balanced) ** 2).sum(axis=-1)
    return 1 / np.where(inverse > 0, inverse, 1)


def best(field: Field, standing: Standing) -> int:
    """The lowest loss; then the fewest genes; then the first in the table."""
    losses = standing.errors
    if field.smooth:
        losses = standing.smooth_losses - field.head_starts / np.sqrt(standing.n_samples)
    tied = np.flatnonzero(losses <= losses.min() + _TIE)
    return int(tied[field.n_genes[tied].argmin()])


def smallest_panel(field: Field, standing: Standing) -> int:
    """The fewest genes whose error is within one standard error of the best candidate's; then the best of those."""
    error = float(standing.errors[best(field, standing)].clip(0, 1))
    close = standing.errors <= error + np.sqrt(error * (1 - error) / standing.n_samples) + _TIE
    smallest = np.flatnonzero(close & (field.n_genes == field.n_genes[close].min()))
    losses = (standing.smooth_losses if field.smooth else standing.errors)[smallest]
    return int(smallest[(losses <= losses.min() + _TIE).argmax()])
