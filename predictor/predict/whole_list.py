"""The training file's whole gene list, for the transforms that use every gene of a sample."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from predictor.arrays import Array, Floats
from predictor.dataset import Dataset
from predictor.errors import InputError
from predictor.messages import listing
from predictor.predict import fields

MOST_LACKING = 0.02


@dataclass(frozen=True, eq=False)
class WholeList:
    genes: tuple[str, ...]
    shares: Floats  # each gene's part in the transform: its share of the counts, or 1 / genes for ranks
    usual_blank: float  # the largest share that was blank in a training sample

    @classmethod
    def fit(cls, dataset: Dataset, transform: str) -> "WholeList":
        parts = np.zeros(len(dataset.genes)) if transform == "log-cpm" else np.ones(len(dataset.genes))
        if transform == "log-cpm":
            for sample in dataset.values:
                parts += np.fmax(sample, 0)
        shares: Floats = (parts / (parts.sum() or 1)).round(9)
        return cls(dataset.genes, shares, float(min(_blank_shares(dataset.values, shares).max(), 1)))

    def check(self, present: Array, transform: str, examples: str) -> None:
        lacking = self.shares[~present].sum()
        if lacking > MOST_LACKING:
            heaviest = [self.genes[gene] for gene in np.argsort(-self.shares, kind="stable") if not present[gene]]
            part = "of the training counts" if transform == "log-cpm" else "of them"
            raise InputError(
                f"This predictor's transform, {transform}, needs all {len(self.genes):,} training genes, and the file "
                f"lacks {len(heaviest):,} ({lacking:.1%} {part}): {listing(heaviest, 3)}. {examples} Use the whole "
                "matrix. To predict from a panel of genes, retrain with the transform log2.",
                "data",
            )

    def is_incomplete(self, values: Floats) -> Array:
        return _blank_shares(values, self.shares) > self.usual_blank + MOST_LACKING

    def to_dict(self) -> dict[str, Any]:
        return {"genes": list(self.genes), "shares": self.shares.tolist(), "usual_blank": self.usual_blank}

    @classmethod
    def from_dict(cls, data: Any) -> "WholeList":
        genes = fields.names(data, "genes")
        return cls(genes, fields.numbers(data, "shares", (len(genes),), 0), fields.number(data, "usual_blank", 0, 1))


def _blank_shares(values: Floats, shares: Floats) -> Floats:
    return np.array([shares[np.isnan(sample)].sum() for sample in values])
