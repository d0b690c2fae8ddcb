"""Elastic-net logistic regression along a path of falling penalties, after glmnet (Friedman 2010), with alpha 0.5.

For a cap on the number of genes, the predictor is the last point of the path before that cap is first passed.

Reading every gene is what takes the time. So the path is followed on a shortlist: the genes in use, and those along
which the likelihood was steepest when the list was last drawn up.
"""

import math
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from predictor.arrays import Floats, Ints
from predictor.fitting.algebra import fill, integers, matrix, padded, vector
from predictor.fitting.classifiers import OwnGenesClassifier, Parameters, linear
from predictor.fitting.classifiers.descent import ALPHA, Fit, Shortlist, follow
from predictor.fitting.jit import U, helper, inlined, kernel, kernel_keeping_gil
from predictor.fitting.ordering import falling, nth_largest
from predictor.fitting.training import Members, Moments, Training

STEPS = 16
SMALLEST = 0.01  # the last penalty, as a share of the one at which the first gene enters
TOLERANCE = 1e-5
RENEWAL = 0.4  # the shortlist is drawn up again once the penalty has fallen to this share
LEAST_NEWCOMERS = 100  # to a shortlist; there are as many as samples, if that is more
_EXPLAINED = 0.999  # the path ends once this share of the deviance is explained
_TILE = 1024  # genes whose running sums stay in the cache


class Point(NamedTuple):
    """A point of the path, on the genes' own scale."""

    penalty: float
    genes: Ints  # those with a non-zero coefficient, by falling standardised size
    weights: Floats  # classes x genes
    intercepts: Floats


class Step(NamedTuple):
    n_genes: int
    point: Callable[[int], Point]  # with at most that many genes; made on demand, since a search needs few


class _Pool(NamedTuple):
    """All genes, and what standardises them."""

    values: Floats
    samples: Ints
    centres: Floats
    factors: Floats  # 1 / standard deviation, or 0 for a constant gene


@cache
def _stretches() -> list[Floats]:
    """The penalties, as shares of the first gene's, in runs that one shortlist serves."""
    # The first steps are short, since there each of them may pass a small cap.
    shares = SMALLEST ** ((np.arange(1, STEPS + 1) / STEPS) ** 2)
    starts = [0]
    for step, share in enumerate(shares):
        if share < RENEWAL * shares[starts[-1]]:
            starts.append(step)
    return np.split(shares, starts[1:])


def path(training: Training, most_genes: int) -> Iterator[Step]:
    """It ends with the first step that has more genes than that."""
    members = training.members
    centres, factors, slopes = _at_the_start(training.moments, members)
    first_penalty = slopes[slopes.argmax()] / ALPHA
    if not first_penalty:
        return
    fit = _null_fit(members)
    pool = _Pool(training.expression.values, members.samples, centres, factors)
    shortlist = Shortlist(np.empty(0, np.int64), np.empty((0, len(fit.shares))), np.empty((len(fit.links), 0)))
    null_deviance = -2 * sum(prior * math.log(prior) for prior in members.priors.tolist())
    for number, shares in enumerate(_stretches()):
        training.tick()
        shortlist = _renewed(shortlist, pool, fit.residuals, slopes, number > 0)
        penalties = shares * first_penalty
        stretch = follow(fit, shortlist, penalties, TOLERANCE, most_genes, (1 - _EXPLAINED) * null_deviance)
        for step, n_genes in enumerate(stretch.n_genes.tolist()):
            now = shortlist.genes, stretch.coefficients[step], stretch.intercepts[step]
            yield Step(n_genes, partial(_point, penalties[step], centres, factors, *now))
        if stretch.is_last:
            return


@kernel_keeping_gil
def _null_fit(members: Members) -> Fit:
    n_classes = len(members.sizes)
    n_rows = n_classes if n_classes > 2 else 1
    width = padded(len(members.y))
    fit = Fit(matrix(n_rows, width), vector(width), matrix(n_rows, width), matrix(n_rows, width), vector(n_rows))
    for row in range(n_rows):
        label = row + n_classes - n_rows
        fit.intercepts[row] = np.log(members.priors[label] / members.priors[0])
        fill(fit.links[row], fit.intercepts[row])
        for member, own in enumerate(members.y):
            fit.targets[row, member] = own == label
            fit.shares[member] = members.counts[member] * members.weights[own] / members.n
    return fit


@kernel_keeping_gil
def _at_the_start(moments: Moments, members: Members) -> tuple[Floats, Floats, Floats]:
    """Each gene's centre and factor, and its steepest slope while no gene is in use. Class means tell all three."""
    class_means = moments.class_means
    n_classes, n_genes = class_means.shape
    centres = vector(n_genes)
    factors = vector(n_genes)
    slopes = vector(n_genes)
    for label in range(n_classes):
        for gene in range(n_genes):
            centres[gene] += members.priors[label] * class_means[label, gene]
    for label in range(n_classes):
        prior = members.priors[label]
        share = 1 / members.sizes[label]
        for gene in range(n_genes):
            gap = class_means[label, gene] - centres[gene]
            factors[gene] += prior * (moments.squares[label, gene] * share + gap**2)
            slopes[gene] = max(slopes[gene], prior * abs(gap))
    for gene in range(n_genes):
        factors[gene] = 1 / np.sqrt(factors[gene]) if moments.variances[gene] > 0 else 0.0
        slopes[gene] *= factors[gene]
    return centres, factors, slopes


@helper
def _find_steepest(pool: _Pool, residuals: Floats, steepest: Floats) -> None:
    """For each standardised gene, the largest size of the log-likelihood's slope along one of its coefficients."""
    values, samples, centres, factors = pool
    last = len(samples) - 1
    fill(steepest, 0.0)
    slopes = matrix(len(residuals), _TILE)
    for start in range(0, len(centres), _TILE):
        end = min(start + _TILE, len(centres))
        centre = centres[start:end]
        for member in range(0, len(samples), 4):  # the residuals' padding is 0, so any sample can stand in there
            a = values[samples[member]][start:end]
            b = values[samples[min(member + 1, last)]][start:end]
            c = values[samples[min(member + 2, last)]][start:end]
            d = values[samples[min(member + 3, last)]][start:end]
            for row in range(len(residuals)):
                slope = slopes[row]
                of_a, of_b, of_c, of_d = residuals[row, member : member + 4]
                for gene in range(end - start):
                    zero = centre[gene]
                    half = of_a * (a[gene] - zero) + of_b * (b[gene] - zero)
                    slope[gene] += half + (of_c * (c[gene] - zero) + of_d * (d[gene] - zero))
        out = steepest[start:end]
        factor = factors[start:end]
        for row in range(len(residuals)):
            for gene in range(end - start):
                out[gene] = max(out[gene], abs(slopes[row, gene]) * factor[gene])
                slopes[row, gene] = 0.0


@kernel
def _renewed(old: Shortlist, pool: _Pool, residuals: Floats, slopes: Floats, are_stale: bool) -> Shortlist:
    if are_stale:
        _find_steepest(pool, residuals, slopes)
    length = max(len(pool.samples), LEAST_NEWCOMERS)
    for place, gene in enumerate(old.genes):
        if _size(old.coefficients, place):
            slopes[gene] = np.inf
            length += 1
    least = nth_largest(slopes.copy(), min(length, len(slopes)) - 1)
    genes = integers(len(slopes))
    length = 0
    for gene in range(len(slopes)):
        genes[U(length)] = gene
        length += (slopes[gene] >= least) & (slopes[gene] > 0)
    coefficients = matrix(len(residuals), length)
    new = 0
    for place, gene in enumerate(old.genes):  # both lists rise
        if slopes[gene] == np.inf:
            while genes[new] < gene:
                new += 1
            for row in range(len(residuals)):
                coefficients[row, new] = old.coefficients[row, place]
    return Shortlist(genes[:length], _columns(pool, genes[:length]), coefficients)


@inlined
def _size(coefficients: Floats, place: int) -> float:
    size = 0.0
    for row in range(len(coefficients)):
        size = max(size, abs(coefficients[row, place]))
    return size


@helper
def _columns(pool: _Pool, genes: Ints) -> Floats:
    n_members = len(pool.samples)
    columns = matrix(len(genes), padded(n_members))
    for first in range(0, n_members, 8):  # eight members fill a cache line of each column
        for place in range(len(genes)):
            gene = U(genes[place])
            for member in range(U(first), U(min(first + 8, n_members))):
                value = pool.values[U(pool.samples[member]), gene]
                columns[place, member] = (value - pool.centres[gene]) * pool.factors[gene]
    return columns


@kernel_keeping_gil
def _point(
    penalty: float, centres: Floats, factors: Floats, listed: Ints, coefficients: Floats, at_mean: Floats, most: int
) -> Point:
    places = integers(len(listed))
    sizes = vector(len(listed))
    n_used = 0
    for place in range(len(listed)):
        places[n_used] = place
        sizes[n_used] = _size(coefficients, place)
        n_used += sizes[n_used] > 0
    order = falling(sizes[:n_used])[:most]
    n_classes = max(len(coefficients), 2)
    point = Point(penalty, integers(len(order)), matrix(n_classes, len(order)), vector(n_classes))
    for label in range(n_classes):
        row, part = (label, 1.0) if n_classes > 2 else (0, label - 0.5)  # two classes share the one row
        point.intercepts[label] = part * at_mean[row]
        for rank, used in enumerate(order):
            gene = point.genes[rank] = listed[places[used]]
            point.weights[label, rank] = part * coefficients[row, places[used]] * factors[gene]
            point.intercepts[label] -= point.weights[label, rank] * centres[gene]
    return point


def _capped(training: Training, caps: Ints) -> list[tuple[Ints, Parameters]]:
    """If even the first point passes a cap, its largest coefficients serve."""
    steps: list[Step] = []
    last = None
    for step in path(training, int(caps[-1])):
        while len(steps) < len(caps) and caps[len(steps)] < step.n_genes:
            steps.append(last or step)
        if len(steps) == len(caps):
            break
        last = step
    if not (steps or last):
        return [(np.empty(0, np.int64), {})] * len(caps)
    fits = [_fitted(training, step.point(cap)) for step, cap in zip(steps, caps.tolist(), strict=False)]
    if last and len(fits) < len(caps):
        fits += [_fitted(training, last.point(last.n_genes))] * (len(caps) - len(fits))
    return fits


def _fitted(training: Training, point: Point) -> tuple[Ints, Parameters]:
    class_means = training.moments.class_means.take(point.genes, axis=1)
    linear.rescale(point.weights, point.intercepts, class_means)
    return point.genes, {"weights": point.weights, "intercepts": point.intercepts}


ELASTIC_NET = OwnGenesClassifier(path=_capped, score=linear.score, shapes=linear.SHAPES, formula=linear.formula)
