"""The matrix that a search runs on, with the sorted order of each gene, and its gaps filled per training part."""

import threading

import numpy as np

from predictor.arrays import Array, Floats, Ints
from predictor.fitting.algebra import vector
from predictor.fitting.jit import kernel

# In an order, this bit marks a sample whose value is above the one before it; the bits below are the sample's index.
RISES = 1 << 15
SAMPLE = RISES - 1
_BLOCK = 2**20  # values sorted at a time, to bound the memory that sorting takes


class Expression:
    """Samples x genes values after the transform. Threads share it."""

    def __init__(self, values: Floats, has_gaps: bool | None = None) -> None:
        self.values = np.require(values, np.float64, ["C", "W"])
        self.has_gaps = bool(np.isnan(values).any()) if has_gaps is None else has_gaps
        self._order: Array | None = None
        self._lock = threading.Lock()
        self.rank_sums: tuple[Ints, Array, Array] | None = None  # labels, and what the Wilcoxon ranker keeps for them

    def order(self) -> Array:
        """Genes x samples: each gene's samples from low to high, gaps last, with `RISES` set."""
        with self._lock:
            if self._order is None:
                self._order = self._sort()
            return self._order

    def _sort(self) -> Array:
        n_samples, n_genes = self.values.shape
        order = np.empty((n_genes, n_samples), np.uint16)
        step = max(_BLOCK // n_samples, 1)
        for start in range(0, n_genes, step):
            block = np.ascontiguousarray(self.values[:, start : start + step].T)
            _mark_rises(block, block.argsort(), order[start : start + step])
        return order


class Filled(Expression):
    """A matrix whose gaps, held-out samples' too, have taken the means of one training part."""

    def __init__(self, source: Expression, counts: Ints) -> None:
        super().__init__(np.empty_like(source.values), has_gaps=False)
        self._source = source
        self._means = _fill_gaps(source.values, counts, self.values)

    def _sort(self) -> Array:
        order = np.empty_like(self._source.order())
        _merge_gaps(self._source.order(), self._source.values, self._means, order)
        return order


@kernel
def _mark_rises(genes: Floats, ranking: Ints, order: Array) -> None:
    for gene in range(len(genes)):
        previous = -np.inf
        for place in range(genes.shape[1]):
            sample = ranking[gene, place]
            order[gene, place] = sample + RISES * (genes[gene, sample] > previous)
            previous = genes[gene, sample]


@kernel
def _fill_gaps(values: Floats, counts: Ints, filled: Floats) -> Floats:
    n_samples, n_genes = values.shape
    means = vector(n_genes)
    known = vector(n_genes)
    seen = vector(n_genes)
    varies = vector(n_genes)
    for sample in range(n_samples):
        count = float(counts[sample])
        for gene in range(n_genes if count else 0):
            value = values[sample, gene]
            present = value == value
            varies[gene] += 1.0 if present & (known[gene] > 0) & (value != seen[gene]) else 0.0
            seen[gene] = value if present else seen[gene]
            means[gene] += count * value if present else 0.0
            known[gene] += count if present else 0.0
    for gene in range(n_genes):
        # The mean of equal values can be off by rounding, which would make a constant gene vary.
        means[gene] = means[gene] / known[gene] if varies[gene] else seen[gene]
    for sample in range(n_samples):
        for gene in range(n_genes):
            value = values[sample, gene]
            filled[sample, gene] = value if value == value else means[gene]
    return means


@kernel
def _merge_gaps(gaps_last: Array, values: Floats, means: Floats, order: Array) -> None:
    """Move each gene's gaps from the end of its order to where its mean belongs, which spares a new sort."""
    n_samples = order.shape[1]
    for gene in range(len(order)):
        known = n_samples
        while known and np.isnan(values[gaps_last[gene, known - 1] & SAMPLE, gene]):
            known -= 1
        below = 0
        above = known
        while below < above:
            middle = (below + above) // 2
            if values[gaps_last[gene, middle] & SAMPLE, gene] < means[gene]:
                below = middle + 1
            else:
                above = middle
        n_gaps = n_samples - known
        for place in range(below):
            order[gene, place] = gaps_last[gene, place]
        for gap in range(n_gaps):
            order[gene, below + gap] = gaps_last[gene, known + gap] + RISES * (gap == 0)
        for place in range(below, known):
            order[gene, place + n_gaps] = gaps_last[gene, place]
        if n_gaps and below < known and values[gaps_last[gene, below] & SAMPLE, gene] == means[gene]:
            order[gene, below + n_gaps] &= SAMPLE
