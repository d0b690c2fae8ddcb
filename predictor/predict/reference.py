"""What the training data looked like, in the signature genes and an even spread of the others."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from predictor.arrays import Floats
from predictor.columnwise import centred, column_means
from predictor.predict import fields

SMALLEST_SPREAD = 1e-15


@dataclass(frozen=True, eq=False)
class Reference:
    """Summaries of transformed values. The checks on new samples all take samples x `genes` values."""

    genes: tuple[str, ...]  # the signature first, in its order
    means: Floats
    spreads: Floats  # standard deviations

    @classmethod
    def fit(cls, genes: tuple[str, ...], values: Floats) -> "Reference":
        spreads = np.sqrt((centred(values) ** 2).mean(axis=0))
        return cls(genes, fields.rounded(column_means(values)), fields.rounded(np.maximum(spreads, SMALLEST_SPREAD)))

    def to_dict(self) -> dict[str, Any]:
        return {"genes": list(self.genes), "means": self.means.tolist(), "spreads": self.spreads.tolist()}

    @classmethod
    def from_dict(cls, data: Any) -> "Reference":
        genes = fields.names(data, "genes")
        shape = (len(genes),)
        return cls(
            genes, fields.numbers(data, "means", shape), fields.numbers(data, "spreads", shape, SMALLEST_SPREAD / 2)
        )
