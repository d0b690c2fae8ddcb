"""The one-sided Fisher test and the Benjamini-Hochberg correction. Importing scipy.stats would outlast the report."""

from math import lgamma

import numpy as np

from predictor.arrays import Floats, Ints


def fisher_greater(hits: Ints, sizes: Ints, drawn: int, total: int) -> Floats:
    """For each set of `sizes` genes, the chance that `drawn` genes out of `total` include at least `hits` of them."""
    log_factorial = np.array([lgamma(count + 1) for count in range(total + 1)])

    def log_choose(n: int, k: Ints | int) -> Floats:
        return log_factorial[n] - log_factorial[k] - log_factorial[n - k]

    p = np.ones(len(hits))
    for size in set(sizes[hits > 0].tolist()):
        counts = np.arange(max(0, size + drawn - total), min(size, drawn) + 1)
        chances = np.exp(log_choose(size, counts) + log_choose(total - size, drawn - counts) - log_choose(total, drawn))
        tails = np.cumsum(chances[::-1])[::-1]
        same_size = sizes == size
        p[same_size] = tails[hits[same_size] - counts[0]] / tails[0]
    return p


def benjamini_hochberg(p: Floats) -> Floats:
    falling = np.argsort(p)[::-1]
    adjusted = np.empty(len(p))
    adjusted[falling] = np.minimum.accumulate(p[falling] * len(p) / np.arange(len(p), 0, -1))
    return adjusted
