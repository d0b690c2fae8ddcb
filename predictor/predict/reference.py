"""What the training data looked like, in the signature genes and an even spread of the others."""

from dataclasses import dataclass

import numpy as np

from predictor import stored
from predictor.arrays import Floats
from predictor.columnwise import centred, column_means

SMALLEST_SPREAD = 1e-15


@dataclass(frozen=True, eq=False)
class Reference:
    """Summaries of transformed values. The checks on new samples all take samples x `genes` values."""

    genes: tuple[stored.Name, ...]  # the signature first, in its order
    means: Floats
    spreads: Floats  # standard deviations

    def __post_init__(self) -> None:
        stored.require_distinct(self.genes)
        stored.require_shape((len(self.genes),), self.means, self.spreads)
        require_spreads(self.spreads)

    @property
    def has_levels(self) -> bool:
        """Whether genes differ in level. In log ratios they hardly do."""
        return bool(self.means.std() > np.median(self.spreads))

    @classmethod
    def fit(cls, genes: tuple[str, ...], values: Floats) -> Reference:
        spreads = np.sqrt((centred(values) ** 2).mean(axis=0))
        return cls(genes, stored.rounded(column_means(values)), stored.rounded(np.maximum(spreads, SMALLEST_SPREAD)))


def require_spreads(spreads: Floats) -> None:
    stored.require((spreads > SMALLEST_SPREAD / 2).all(), "a spread is not above zero")
