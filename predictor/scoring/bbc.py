"""Bootstrap bias correction (Tsamardinos 2018): judge a rule on the table of held-out losses, without new fits.

Each draw resamples the table's rows and picks the winner on them, whose calls count for a sample that it left out.
A sample also shapes the others' losses, through the fits that learnt from it, and on noise that flatters the winner.
So each sample has a table of its own, from the fits that lack it, as in a jackknife after the bootstrap.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from predictor.arrays import Array, Floats, Ints
from predictor.result import HeldOut
from predictor.scoring import rules
from predictor.scoring.errors import by_metric, sample_weights
from predictor.scoring.losses import smooth_loss

DRAWS = 200
DRAWS_PER_SAMPLE = 40  # the first so many that leave it out
SHARPENING = 9.0  # see `sharpened`
SCATTER = 0.65  # how much of the scatter of a sample's scores is kept for the ROC, for the same reason
_MOST_ROWS = 20_000  # of held-out calls kept, which only thins out the scores behind the plots
_BLOCK = 16  # samples whose tables are made at once


class Table(NamedTuple):
    """Every held-out call of the inner bootstrap."""

    y: Ints
    sample: Ints  # whose call each is
    calls: Array  # candidates x calls
    scores: Array  # candidates x calls x classes
    lacks: Array  # samples x fits: 1 where the fit did not learn from the sample
    fits: Ints  # samples x places: the fits that called it
    losses: Array  # samples x places x (errors, then any smooth losses, of each candidate); 0 past its last call

    @classmethod
    def of(cls, y: Ints, called: list[Ints], calls: Array, scores: Array, smooth: bool) -> Table:
        """`called` has the samples that each fit left out."""
        sample = np.concatenate(called)
        fit = np.repeat(np.arange(len(called)), [len(samples) for samples in called])
        lacks = np.zeros((len(y), len(called)), np.float32)
        lacks[sample, fit] = 1
        place = lacks.cumsum(axis=1)[sample, fit].astype(np.int64) - 1
        fits = np.zeros((len(y), place.max() + 1), np.int64)
        fits[sample, place] = fit
        losses = np.zeros((*fits.shape, 1 + smooth, len(calls)), np.float32)
        losses[sample, place, 0] = (calls != y[sample]).T
        if smooth:
            losses[sample, place, 1] = smooth_loss(scores.astype(np.float32), y[sample]).T
        return cls(y, sample, calls, scores, lacks, fits, losses.reshape(*fits.shape, -1))

    def without_each_sample(self) -> Iterator[tuple[Array, Floats]]:
        """From the fits that lack it: how many calls each sample has, and the sums of their losses."""
        for start in range(0, len(self.y), _BLOCK):
            lacks = self.lacks[start : start + _BLOCK]
            sums = np.ascontiguousarray(lacks[:, self.fits].transpose(1, 0, 2)) @ self.losses
            yield from zip(lacks @ self.lacks.T, sums.transpose(1, 0, 2), strict=True)


def held_out(table: Table, draws: Array, field: rules.Field, rule: rules.Rule, balanced: bool) -> HeldOut:
    """`draws` is draws x samples counts."""
    y, sample, calls, scores = table[:4]
    n_candidates, _, n_classes = scores.shape
    wins = np.zeros((n_candidates, len(y)))  # how often each candidate won a draw that omits each sample
    for omitted, (n_calls, sums) in enumerate(table.without_each_sample()):
        counts = draws[draws[:, omitted] == 0][:DRAWS_PER_SAMPLE] * (n_calls > 0)
        sizes = counts @ np.eye(n_classes)[y]
        weights = sample_weights(sizes, balanced)[:, y] * counts / np.maximum(n_calls, 1)
        for losses, size in zip(weights @ sums, rules.effective_size(sizes, balanced).tolist(), strict=True):
            wins[rule(field, rules.Standing(losses[:n_candidates], losses[-n_candidates:], size)), omitted] += 1

    winner, row = np.nonzero(wins[:, sample])
    kept, weight = _thin(sample[row] * n_classes + calls[winner, row], wins[winner, sample[row]])
    winner = winner[kept]
    row = row[kept]
    chosen = scores[winner, row].astype(np.float64)
    return HeldOut.of(sample[row], weight, calls[winner, row].astype(np.int64), chosen, chosen)


def sharpened(calls: HeldOut, y: Ints, sharpening: float = SHARPENING) -> HeldOut:
    """The calls, with an allowance for the bootstrap's small training parts.

    A fit on 63% of the samples is less steady than one on all. So a call that only some such fits make is rarer still
    for the predictor, while a call that they all make stays. Each sample's shares of calls are therefore raised to a
    power. As in the .632+ estimate, that does nothing at the error of a guess, and more the further that is beaten.

    Small fits also slight a small class, which the power would make worse. So a share is set against how often the
    class is called, per sample that it has.
    """
    shares = calls.shares(len(y))
    n_classes = shares.shape[1]
    sizes = np.bincount(y, shares.sum(axis=1), n_classes)
    right = by_metric(np.bincount(y, shares[np.arange(len(y)), y], n_classes), sizes, balanced=True)
    skill = max((right - 1 / n_classes) / (1 - 1 / n_classes), 0)
    support = shares[calls.sample, calls.call] * sizes.clip(1)[calls.call] / shares.sum(axis=0)[calls.call]
    weight = calls.weight * support ** (sharpening * skill)
    weight /= np.bincount(calls.sample, weight)[calls.sample]
    means = np.column_stack([np.bincount(calls.sample, weight * column) for column in calls.centred.T])[calls.sample]
    return calls._replace(weight=weight, centred=means + SCATTER * (calls.centred - means))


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
