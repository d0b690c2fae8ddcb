"""The training file's whole gene list, for the transforms that use every gene of a sample."""

from dataclasses import dataclass

import numpy as np

from predictor import stored
from predictor.arrays import Array, Floats

MOST_LACKING = 0.02


@dataclass(frozen=True, eq=False)
class WholeList:
    genes: tuple[stored.Name, ...]
    shares: Floats  # each gene's part in the transform: its share of the counts, or else 1 / genes
    usual_blank: stored.Share  # the largest share that was blank in a training sample

    def __post_init__(self) -> None:
        stored.require_distinct(self.genes)
        stored.require_shape((len(self.genes),), self.shares)

    @classmethod
    def fit(cls, genes: tuple[str, ...], raw: Floats, transform: str) -> WholeList:
        parts = np.zeros(len(genes)) if transform == "log-cpm" else np.ones(len(genes))
        if transform == "log-cpm":
            for sample in raw:
                parts += np.fmax(sample, 0)
        shares: Floats = (parts / (parts.sum() or 1)).round(9)
        return cls(genes, shares, float(min(_blank_shares(raw, shares).max(), 1)))

    def lacking(self, present: Array) -> list[str]:
        """The absent genes, heaviest first, if the transform cannot do without them."""
        if self.shares[~present].sum() <= MOST_LACKING:
            return []
        return [self.genes[gene] for gene in np.argsort(-self.shares, kind="stable") if not present[gene]]

    def is_incomplete(self, raw: Floats) -> Array:
        return _blank_shares(raw, self.shares) > self.usual_blank + MOST_LACKING


def _blank_shares(raw: Floats, shares: Floats) -> Floats:
    return np.array([shares[np.isnan(sample)].sum() for sample in raw])
