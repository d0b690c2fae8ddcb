"""A panel: a linear discriminant on the logs of a few genes, with weights that sum to zero.

More RNA adds the same to every log, so it cancels. Genes join one at a time, each the one that does most for the
classes that are still confused, given the genes before it. Unlogged values first get a pseudo-count, which is a
weighted sum of the panel's own values: it grows with them, so the amount of RNA cancels at zero counts too.
"""

from itertools import combinations

import numpy as np

from predictor.arrays import Floats, Ints
from predictor.fitting.algebra import integers, matrix, vector
from predictor.fitting.classifiers import AssayClassifier, Parameters, linear
from predictor.fitting.jit import arrayless_helper, kernel
from predictor.fitting.rankers.sam import fudge
from predictor.fitting.readings import UNLOGGED, rising
from predictor.fitting.selection import top_genes
from predictor.fitting.shortlist import Shortlist, best_in_turn, contrasts, distinct, quantile
from predictor.fitting.training import Training

MARKERS = 100  # shortlisted, or twice the largest panel
STEADY = 20  # shortlisted besides, unless reference genes are given
PRIOR_SAMPLES = 100  # with this many, the covariance is shrunk halfway
FLOOR = 0.5  # what full shrinkage adds to each gene's variance, in units of the median one
_FUDGE = 0.3  # of SAM's, in the shortlist's ranking
_MOST_GENES = 500
_SMALLEST_PSEUDO_SHARE = 1e-3  # of the panel's mean, where a panel that was trained on logs meets unlogged values


def _path(training: Training, caps: Ints) -> list[tuple[Ints, Parameters]]:
    assert training.readings is not None
    references = training.readings.references
    n_anchors = max(len(references), 1)
    sizes = np.clip(caps, n_anchors + 1, n_anchors + _MOST_GENES)
    markers = _markers(training, max(MARKERS, 2 * int(sizes.max())))
    steady = references if len(references) else _steady_genes(training)
    genes = distinct(np.concatenate([steady, markers]))
    if len(genes) <= n_anchors:
        return [(genes[:0], {})] * len(caps)
    shortlist = Shortlist.of(training, genes, len(steady))
    covariance = _shrunk_covariance(shortlist, training.members.n)
    anchors = np.arange(len(references)) if len(references) else _best_alone(shortlist.class_means, covariance)
    chosen, whitening = _forward_selection(
        shortlist.class_means, covariance, anchors, min(int(sizes.max()), len(genes))
    )
    not_references = set(markers.tolist()).difference(references.tolist())
    genes = genes[chosen]
    is_reference = np.array([gene not in not_references for gene in genes.tolist()], float)
    readings = shortlist.readings.take(chosen, axis=1)
    usual_levels, gap_levels, pseudo_ratios = _gene_constants(training, shortlist, chosen)
    path = []
    for size in np.minimum(sizes, len(chosen)).tolist():
        order = is_reference[:size].argsort(kind="stable")  # markers first
        parameters = {
            "usual_levels": usual_levels[order],
            "gap_levels": gap_levels[order],
            "pseudo_shares": pseudo_ratios[order] / size,
            "references": is_reference[order],
        }
        # The class means come from the panel's own readings, as the scores of new samples will.
        levels = _levels(parameters, readings.take(order, axis=1), training.readings.data_type)
        class_means = shortlist.averaging @ _filled(levels, parameters["gap_levels"])
        weights, intercepts = _discriminant(
            class_means, whitening[: size - n_anchors].take(order, axis=1), training.members.priors
        )
        path.append((genes[order], parameters | {"weights": weights, "intercepts": intercepts}))
    return path


def _markers(training: Training, count: int) -> Ints:
    moments = training.moments
    spreads = np.sqrt(moments.variances) + _FUDGE * (training.learn(fudge) or 1)
    return best_in_turn(np.abs(contrasts(moments.class_means)) / spreads, moments.f_ratios, count)


def _steady_genes(training: Training) -> Ints:
    """The genes that vary least among the more abundant half, since a gene that is off is steady too."""
    moments = training.moments
    varies = moments.variances > 0
    if not varies.any():
        return np.empty(0, np.int64)
    is_abundant = varies & (moments.means >= quantile(moments.means[varies], 0.5))
    steadiness = 1 / np.where(varies, moments.variances * (1 + np.maximum(moments.f_ratios, 0)), 1)
    count = min(STEADY, np.count_nonzero(varies) // 4 + 1)
    return top_genes(steadiness / steadiness[is_abundant].max(), np.where(is_abundant, 0.0, -np.inf), count)


def _shrunk_covariance(shortlist: Shortlist, n_samples: float) -> Floats:
    """Correlations move towards their cubes: weak ones are mostly chance, while near copies must not count twice."""
    shrinkage = PRIOR_SAMPLES / (PRIOR_SAMPLES + n_samples)
    variances = shortlist.variances + 1e-9 * shortlist.variances.max() + 1e-12
    covariance = shortlist.residuals.T @ shortlist.residuals
    covariance *= 1 - shrinkage + shrinkage * covariance**2 / np.outer(variances, variances)
    np.fill_diagonal(covariance, variances + shrinkage * FLOOR * quantile(variances, 0.5))
    return covariance


def _class_gaps(class_means: Floats) -> Floats:
    """Pairs of classes x genes."""
    return np.array([first - second for first, second in combinations(class_means, 2)])


def _best_alone(class_means: Floats, covariance: Floats) -> Ints:
    distances = _class_gaps(class_means) ** 2 / covariance.diagonal()
    return np.logaddexp.reduce(-distances / 8).argmin(keepdims=True)


def _forward_selection(class_means: Floats, covariance: Floats, anchors: Ints, size: int) -> tuple[Ints, Floats]:
    """The genes in the order that they join, and rows that sum to zero and turn them into independent unit variables.

    Each gene is measured against the mean of the anchors. Row i uses no gene after the i-th to join.
    """
    gaps = _class_gaps(class_means - class_means[:, anchors].mean(axis=1, keepdims=True))
    shared = covariance[anchors].mean(axis=0)
    relative = covariance - shared - shared[:, None] + shared[anchors].mean()
    joined = _join(gaps, relative.copy(), anchors, size - len(anchors))
    whitening = np.tril(np.linalg.inv(np.linalg.cholesky(relative[joined[:, None], joined])))
    on_anchors = np.repeat(-whitening.sum(axis=1, keepdims=True) / len(anchors), len(anchors), axis=1)
    return np.concatenate([anchors, joined]), np.hstack([on_anchors, whitening])


@kernel
def _join(gaps: Floats, covariance: Floats, anchors: Ints, count: int) -> Ints:
    """Both matrices are overwritten with what the genes so far leave unexplained."""
    n_genes = len(covariance)
    is_taken = integers(n_genes)
    for gene in anchors:
        is_taken[gene] = 1
    joined = integers(count)
    distances = vector(len(gaps))  # squared Mahalanobis, for each pair of classes
    slopes = vector(n_genes)
    for step in range(count):
        best = _least_confusing(gaps, covariance, distances, is_taken)
        joined[step] = best
        is_taken[best] = 1
        for gene in range(n_genes):
            slopes[gene] = covariance[best, gene] / covariance[best, best]
        for pair in range(len(gaps)):
            distances[pair] += gaps[pair, best] ** 2 / covariance[best, best]
        _explain(gaps, best, slopes)
        _explain(covariance, best, slopes)
    return joined


@arrayless_helper
def _least_confusing(gaps: Floats, covariance: Floats, distances: Floats, is_taken: Ints) -> int:
    """The gene that most lowers the sum, over pairs of classes, of Bhattacharyya's bound exp(-distance / 8)."""
    best = -1
    least = np.inf
    for gene in range(len(is_taken)):
        if is_taken[gene]:
            continue
        nearest = np.inf  # taken out of the sum, which could otherwise round to 0
        for pair in range(len(gaps)):
            nearest = min(nearest, distances[pair] + gaps[pair, gene] ** 2 / covariance[gene, gene])
        bound = 0.0
        for pair in range(len(gaps)):
            bound += np.exp((nearest - distances[pair] - gaps[pair, gene] ** 2 / covariance[gene, gene]) / 8)
        log_bound = np.log(bound) - nearest / 8
        if best < 0 or log_bound < least:
            best = gene
            least = log_bound
    return best


@arrayless_helper
def _explain(rows: Floats, by: int, slopes: Floats) -> None:
    for row in range(len(rows)):
        value = rows[row, by]
        for gene in range(len(slopes)):
            rows[row, gene] -= value * slopes[gene]


def _gene_constants(training: Training, shortlist: Shortlist, places: Ints) -> tuple[Floats, Floats, Floats]:
    """Each gene's usual level, the level that its gaps take, and the pseudo-count over its typical value."""
    priors = training.members.priors
    usual = priors @ shortlist.class_means.take(places, axis=1)
    gap_levels = np.fmin(shortlist.undetected_levels[places], usual)
    if not shortlist.pseudo_count:
        return usual, gap_levels, np.full(len(places), _SMALLEST_PSEUDO_SHARE)
    typical = priors @ shortlist.averaging @ np.fmax(shortlist.readings.take(places, axis=1), 0)
    return usual, gap_levels, shortlist.pseudo_count / (typical + shortlist.pseudo_count)


def _discriminant(class_means: Floats, whitening: Floats, priors: Floats) -> tuple[Floats, Floats]:
    """Weights and intercepts."""
    middle = priors @ class_means
    centres = (class_means - middle) @ whitening.T
    weights = centres @ whitening
    intercepts = np.log(priors) - (centres * centres).sum(axis=1) / 2 - weights @ middle
    linear.rescale(weights, intercepts, class_means)
    return weights, intercepts


def _levels(parameters: Parameters, values: Floats, data_type: str) -> Floats:
    values = np.array(rising(values, data_type), np.float64, order="C")
    return _less_amount(values, data_type in UNLOGGED, parameters["pseudo_shares"], parameters["usual_levels"])


@kernel
def _less_amount(values: Floats, is_unlogged: bool, pseudo_shares: Floats, usual_levels: Floats) -> Floats:
    """Logs, less their mean distance from the usual levels. A sample of nothing but zeros becomes all gaps."""
    n_genes = values.shape[1]
    levels = matrix(len(values), n_genes)
    for row in range(len(values)):
        pseudo_count = 0.0
        for gene in range(n_genes):
            pseudo_count += pseudo_shares[gene] * values[row, gene] if values[row, gene] > 0 else 0.0
        amount = 0.0
        n_known = 0
        for gene in range(n_genes):
            level = values[row, gene]
            if is_unlogged and level == level:
                level = np.log2(max(level, 0.0) + pseudo_count) if pseudo_count > 0 else np.nan
            levels[row, gene] = level
            if level == level:
                amount += level - usual_levels[gene]
                n_known += 1
        for gene in range(n_genes):
            levels[row, gene] -= amount / max(n_known, 1)
    return levels


def _filled(levels: Floats, gap_levels: Floats) -> Floats:
    return np.where(np.isnan(levels), gap_levels, levels)


def _score(parameters: Parameters, query: Floats, n_classes: int) -> Floats:
    return linear.score(parameters, _filled(query, parameters["gap_levels"]), n_classes)


def _support(parameters: Parameters, query: Floats, n_classes: int) -> Floats:
    """The share of the genes that were measured, or were too scarce to be. One gene alone says nothing."""
    is_measured = ~np.isnan(query)
    n_known = np.count_nonzero(is_measured | (parameters["gap_levels"] < parameters["usual_levels"]), axis=1)
    return np.where(is_measured.any(axis=1) & (n_known > 1), n_known / query.shape[1], 0.0)


PANEL = AssayClassifier(
    path=_path,
    levels=_levels,
    score=_score,
    support=_support,
    formula=linear.formula,  # on the logs: the amount of RNA cancels
    shapes=linear.SHAPES | dict.fromkeys(("usual_levels", "gap_levels", "pseudo_shares", "references"), ("features",)),
    is_sound=lambda parameters, n_classes, n_features: bool((parameters["pseudo_shares"] > 0).all()),
)
