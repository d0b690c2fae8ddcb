"""Bootstrap bias correction (Tsamardinos 2018): judge a rule on the table of held-out losses, without new fits.

Each draw resamples the table's rows, picks the winner on the drawn rows, and takes its calls for the others.
"""

from typing import NamedTuple

import numpy as np

from predictor.arrays import Array, Floats, Ints
from predictor.result import HeldOut
from predictor.scoring import rules
from predictor.scoring.errors import by_metric, sample_weights
from predictor.scoring.losses import smooth_loss

DRAWS = 1000
SHARPENING = 2.5  # see `sharpened`
_MOST_ROWS = 20_000  # of held-out calls kept, which only thins out the scores behind the plots


class Table(NamedTuple):
    """Every held-out call of the inner bootstrap."""

    y: Ints
    sample: Ints  # whose call each is
    calls: Array  # candidates x calls
    scores: Array  # candidates x calls x classes
    errors: Floats  # samples x candidates
    smooth_losses: Floats

    @classmethod
    def of(cls, y: Ints, sample: Ints, calls: Array, scores: Array, smooth: bool) -> "Table":
        errors = _per_sample(calls != y[sample], sample, len(y))
        losses = _per_sample(smooth_loss(scores.astype(np.float32), y[sample]), sample, len(y)) if smooth else errors
        return cls(y, sample, calls, scores, errors, losses)


def held_out(table: Table, draws: Array, field: rules.Field, rule: rules.Rule, balanced: bool) -> HeldOut:
    """`draws` is draws x samples counts."""
    y, sample, calls, scores = table[:4]
    n_classes = scores.shape[2]
    was_called = np.bincount(sample, minlength=len(y)) > 0
    wins = np.zeros((len(scores), len(y)))  # how often each candidate won a draw that omits each sample
    for counts in draws:
        sizes = np.bincount(y, counts * was_called, n_classes)
        weights = counts * sample_weights(sizes, balanced)[y]
        errors, smooth = (np.einsum("i,ic->c", weights, losses) for losses in (table.errors, table.smooth_losses))
        wins[rule(field, rules.Standing(errors, smooth, rules.effective_size(sizes, balanced)))] += counts == 0

    winner, row = np.nonzero(wins[:, sample])
    kept, weight = _thin(sample[row] * n_classes + calls[winner, row], wins[winner, sample[row]])
    winner = winner[kept]
    row = row[kept]
    chosen = scores[winner, row].astype(np.float64)
    return HeldOut.of(sample[row], weight, calls[winner, row].astype(np.int64), chosen, chosen)


def sharpened(calls: HeldOut, y: Ints, sharpening: float = SHARPENING) -> HeldOut:
    """The calls, weighted to allow for the bootstrap's small training parts.

    A fit on 63% of the samples is less steady than one on all. So a call that only some such fits make is rarer still
    for the predictor, while a call that they all make stays. Each sample's shares of calls are therefore raised to a
    power. As in the .632+ estimate, that does nothing at the error of a guess, and more the further that is beaten.
    """
    shares = calls.shares(len(y))
    n_classes = shares.shape[1]
    sizes = np.bincount(y, shares.sum(axis=1), n_classes)
    right = by_metric(np.bincount(y, shares[np.arange(len(y)), y], n_classes), sizes, balanced=True)
    skill = max((right - 1 / n_classes) / (1 - 1 / n_classes), 0)
    weight = calls.weight * shares[calls.sample, calls.call] ** (sharpening * skill)
    return calls._replace(weight=weight / np.bincount(calls.sample, weight)[calls.sample])


def _per_sample(losses: Array, sample: Ints, n_samples: int) -> Floats:
    """Samples x candidates mean losses."""
    sums = np.array([np.bincount(sample, row, n_samples) for row in losses])
    return np.ascontiguousarray((sums / np.maximum(np.bincount(sample, minlength=n_samples), 1)).T)


def _thin(cell: Ints, weight: Floats) -> tuple[Ints, Floats]:
    """A systematic sample of the rows by weight, in which each cell (a sample and a call) keeps its exact total."""
    if len(cell) <= _MOST_ROWS:
        return np.arange(len(cell)), weight
    order = np.argsort(cell, kind="stable")
    totals = np.bincount(cell, weight)
    cells = np.flatnonzero(totals)
    quotas = np.ceil(totals[cells] * _MOST_ROWS / totals.sum()).astype(np.int64)
    steps = np.repeat(totals[cells] / quotas, quotas)
    return order[np.searchsorted(np.cumsum(weight[order]), np.cumsum(steps) - steps / 2)], steps
