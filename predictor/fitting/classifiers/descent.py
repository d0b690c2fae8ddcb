"""Coordinate descent for the elastic net at given penalties, on a shortlist of standardised genes (Friedman 2010)."""

from typing import NamedTuple

import numpy as np

from predictor.arrays import Floats, Ints
from predictor.fitting.algebra import fill, integers, matrix, vector
from predictor.fitting.jit import arrayless_helper, helper, inlined, kernel
from predictor.fitting.lanes import WIDTH, load, multiply_add, spread, store, total

ALPHA = 0.5
_MOST_ROUNDS = 1000
_LEAST_CURVATURE = 1e-5


class Fit(NamedTuple):
    """The state of the descent. Two classes have one row, and more have one row each. Members are padded."""

    targets: Floats  # rows x members
    shares: Floats  # each member's weight, summing to 1
    links: Floats  # rows x members: the linear predictor
    residuals: Floats  # rows x members: share * (target - probability)
    intercepts: Floats


class Shortlist(NamedTuple):
    """The genes that the descent works on."""

    genes: Ints
    columns: Floats  # genes x members, standardised
    coefficients: Floats  # rows x genes


class _Work(NamedTuple):
    odds: Floats  # rows x members
    all_odds: Floats  # their sum over the classes, in which the first of two classes counts 1
    curvatures: Floats  # per member, for the row in hand
    before: Floats  # that row's residuals before its step
    moving: Ints  # its genes that have a coefficient, or are about to
    bends: Floats  # for each of those, the curvature along it


class Stretch(NamedTuple):
    """The fits at several penalties."""

    coefficients: Floats  # steps x rows x genes
    intercepts: Floats  # steps x rows
    n_genes: Ints
    is_last: bool  # whether it stopped for having passed the most genes or the least deviance


@kernel
def follow(
    fit: Fit, shortlist: Shortlist, penalties: Floats, tolerance: float, most_genes: int, least_deviance: float
) -> Stretch:
    n_rows, n_genes = shortlist.coefficients.shape
    coefficients = vector(len(penalties) * n_rows * n_genes).reshape((len(penalties), n_rows, n_genes))
    intercepts = matrix(len(penalties), n_rows)
    counts = integers(len(penalties))
    for step, penalty in enumerate(penalties):
        deviance, counts[step] = _descend(fit, shortlist, penalty, tolerance)
        for row in range(n_rows):
            intercepts[step, row] = fit.intercepts[row]
            for gene in range(n_genes):
                coefficients[step, row, gene] = shortlist.coefficients[row, gene]
        if counts[step] > most_genes or deviance < least_deviance:
            return Stretch(coefficients, intercepts, counts[: step + 1], True)
    return Stretch(coefficients, intercepts, counts, False)


@helper
def _descend(fit: Fit, shortlist: Shortlist, penalty: float, tolerance: float) -> tuple[float, int]:
    """Newton steps, one row at a time, until the weighted square of every move is below the tolerance.

    Returns the deviance, and how many genes have a coefficient.
    """
    n_rows, width = fit.links.shape
    n_genes = len(shortlist.genes)
    work = _Work(matrix(n_rows, width), vector(width), vector(width), vector(width), integers(n_genes), vector(n_genes))
    for row in range(n_rows):
        _update_odds(fit, row, work)
    admit = True
    for _ in range(_MOST_ROUNDS):
        change = 0.0
        for row in range(n_rows):
            _update_residuals(fit, row, work)
            n_moving = _list_moving(fit.residuals[row], shortlist, row, ALPHA * penalty, admit, work)
            change = max(change, _newton_step(fit, shortlist, row, n_moving, penalty, tolerance, work))
            _update_odds(fit, row, work)
        if change < tolerance and admit:
            break
        admit = change < tolerance  # work on the genes that have a coefficient until they rest, then look at all again
    for row in range(n_rows):
        _update_residuals(fit, row, work)
    return _deviance(fit, work), _count_used(shortlist.coefficients)


@arrayless_helper
def _update_odds(fit: Fit, row: int, work: _Work) -> None:
    for member in range(len(fit.shares)):
        work.odds[row, member] = np.exp(min(max(fit.links[row, member], -300.0), 300.0))
    fill(work.all_odds, 1.0 if len(fit.links) == 1 else 0.0)
    for other in range(len(fit.links)):
        for start in range(0, len(fit.shares), WIDTH):
            store(work.all_odds, start, load(work.all_odds, start) + load(work.odds, (other, start)))


@arrayless_helper
def _update_residuals(fit: Fit, row: int, work: _Work) -> None:
    for member in range(len(fit.shares)):
        probability = work.odds[row, member] / work.all_odds[member]
        fit.residuals[row, member] = fit.shares[member] * (fit.targets[row, member] - probability)
        work.curvatures[member] = fit.shares[member] * max(probability * (1 - probability), _LEAST_CURVATURE)


@inlined
def _slope(columns: Floats, gene: int, residuals: Floats) -> float:
    sums = spread(0.0)
    for start in range(0, len(residuals), WIDTH):
        sums = multiply_add(load(columns, (gene, start)), load(residuals, start), sums)
    return total(sums)


@arrayless_helper
def _list_moving(residuals: Floats, shortlist: Shortlist, row: int, bound: float, admit: bool, work: _Work) -> int:
    """The genes with a coefficient and, if `admit`, those whose slope is steep enough to earn one."""
    n_moving = 0
    for gene in range(len(shortlist.genes)):
        if shortlist.coefficients[row, gene] or (admit and abs(_slope(shortlist.columns, gene, residuals)) > bound):
            bends = spread(0.0)
            for start in range(0, len(residuals), WIDTH):
                lanes = load(shortlist.columns, (gene, start))
                bends = multiply_add(lanes * lanes, load(work.curvatures, start), bends)
            work.moving[n_moving] = gene
            work.bends[n_moving] = total(bends)
            n_moving += 1
    return n_moving


@arrayless_helper
def _newton_step(
    fit: Fit, shortlist: Shortlist, row: int, n_moving: int, penalty: float, tolerance: float, work: _Work
) -> float:
    """Descend on one row's quadratic approximation. Returns the largest weighted square of a move."""
    residuals = fit.residuals[row]
    for member in range(len(residuals)):
        work.before[member] = residuals[member]
    largest = 0.0
    for _ in range(_MOST_ROUNDS):
        change = _move_intercept(fit, row, work.curvatures)
        for place in range(n_moving):
            gene = work.moving[place]
            bend = work.bends[place]
            old = shortlist.coefficients[row, gene]
            pull = _slope(shortlist.columns, gene, residuals) + bend * old
            new = np.copysign(max(abs(pull) - ALPHA * penalty, 0.0), pull) * (1 / (bend + (1 - ALPHA) * penalty))
            if new != old:
                shortlist.coefficients[row, gene] = new
                change = max(change, bend * (new - old) ** 2)
                for start in range(0, len(residuals), WIDTH):
                    weighted = load(shortlist.columns, (gene, start)) * load(work.curvatures, start)
                    store(residuals, start, multiply_add(spread(old - new), weighted, load(residuals, start)))
        largest = max(largest, change)
        if change < max(tolerance, largest / 10):  # the approximation is soon out of date, so it is solved roughly
            break
    for member in range(len(residuals)):  # each residual fell by its curvature times the rise of its link
        if fit.shares[member]:
            fit.links[row, member] += (work.before[member] - residuals[member]) / work.curvatures[member]
    return largest


@inlined
def _move_intercept(fit: Fit, row: int, curvatures: Floats) -> float:
    slopes = bends = spread(0.0)
    for start in range(0, len(curvatures), WIDTH):
        slopes = slopes + load(fit.residuals, (row, start))
        bends = bends + load(curvatures, start)
    move = total(slopes) / total(bends)
    fit.intercepts[row] += move
    for member in range(len(curvatures)):
        fit.residuals[row, member] -= move * curvatures[member]
    return total(bends) * move**2


@arrayless_helper
def _deviance(fit: Fit, work: _Work) -> float:
    deviance = 0.0
    for member in range(len(fit.shares)):
        own = 0.0
        for row in range(len(fit.links)):
            own += fit.targets[row, member] * fit.links[row, member]
        deviance += 2 * fit.shares[member] * (np.log(work.all_odds[member]) - own)
    return deviance


@arrayless_helper
def _count_used(coefficients: Floats) -> int:
    count = 0
    for gene in range(coefficients.shape[1]):
        used = False
        for row in range(len(coefficients)):
            used |= coefficients[row, gene] != 0
        count += used
    return count
