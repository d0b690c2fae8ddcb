"""Gene pairs: a weighted vote of rules such as "A above B", after the top-scoring pairs of Geman 2004 and Tan 2005.

Another platform shifts each gene by an unknown amount, and lacks many. So hundreds of genes share the vote, each with
several partners. A gene's share is its weight in a ridge discriminant, which discounts what varies within the classes,
as laboratories also differ along those lines. It goes to partners of a like level, whose order the class can turn.
"""

from typing import NamedTuple

import numpy as np

from predictor.arrays import Array, Floats, Ints
from predictor.fitting.algebra import integers, matrix
from predictor.fitting.classifiers import AssayClassifier, Parameters
from predictor.fitting.jit import kernel
from predictor.fitting.rankers.sam import fudge
from predictor.fitting.readings import rising
from predictor.fitting.shortlist import Shortlist, best_in_turn, contrasts, quantile
from predictor.fitting.training import Training
from predictor.methods import PORTABLE_GENES

GENES = PORTABLE_GENES  # shortlisted, whatever the cap
GENES_PER_CLASS = 40  # where that makes more
PARTNERS = 8  # each gene keeps its best this many
PENALTY = 0.04  # as a share of the genes' total variance
FLOOR = 2.0  # added to each gene's standard deviation in quadrature, in units of the median one
SHIFT = 0.5  # what another platform is taken to add to the spread of a pair's difference, in the same units
BALANCING_ROUNDS = 3
MERIT_POWER = 0.75
_LEAST_MERIT = 1e-4  # below this, a rule would hardly ever change its vote
_DOUBT = 2  # votes of average weight for neither side, so that a handful of rules never gives an extreme score


class Rule(NamedTuple):
    """`above` higher than `below` is a vote for the class, and the reverse order is a vote against it."""

    above: str
    below: str
    label: str  # the class; with two classes, every rule names the second
    weight: float  # its share of the class's vote


def rules(parameters: Parameters, genes: tuple[str, ...], classes: tuple[str, ...]) -> list[Rule]:
    """By class, and the heaviest first."""
    links = zip(*(parameters[name].astype(int).tolist() for name in ("above", "below", "labels")), strict=True)
    found = [
        Rule(genes[above], genes[below], classes[label], weight)
        for (above, below, label), weight in zip(links, parameters["weights"].tolist(), strict=True)
    ]
    return sorted(found, key=lambda rule: (rule.label, -rule.weight))


class _Rules(NamedTuple):
    above: Ints  # places in the shortlist
    below: Ints
    labels: Ints
    weights: Floats
    gaps: Floats  # the class's expected vote (from -1 to 1), less that of the other classes
    ranks: Ints  # by merit, within the class


def _path(training: Training, caps: Ints) -> list[tuple[Ints, Parameters]]:
    n_classes = len(training.members.sizes)
    genes = _promising_genes(training, max(GENES, GENES_PER_CLASS * n_classes))
    if len(genes) < 2:
        return [(genes[:0], {})] * len(caps)
    shortlist = Shortlist.of(training, genes, len(genes))
    spread = max(quantile(shortlist.variances, 0.5), 1e-12 * np.mean(shortlist.class_means**2)) ** 0.5 or 1.0
    shares = gene_weights(shortlist, spread)
    shares /= np.abs(shares).max() or 1
    labels = range(n_classes - len(shares), n_classes)
    by_class = [_class_rules(shortlist, spread, label, row) for label, row in zip(labels, shares, strict=True)]
    found = _Rules(*map(np.concatenate, zip(*by_class, strict=True)))
    order = np.argsort(found.ranks, kind="stable")
    return [_capped(found, order, genes, max(cap, 2), n_classes) for cap in caps.tolist()]


def _promising_genes(training: Training, count: int) -> Ints:
    """The most raised and the most lowered in each class, in equal numbers."""
    moments = training.moments
    spreads = np.sqrt(moments.variances + (training.learn(fudge) or 1) ** 2)
    effects = contrasts(moments.class_means) / spreads
    effects = np.concatenate([effects, -effects])
    return np.sort(best_in_turn(effects - effects.min(), moments.f_ratios, count))  # in order, they are read faster


def gene_weights(shortlist: Shortlist, spread: float) -> Floats:
    """Contrasts x genes: the ridge discriminant of the standardised genes, solved on the narrower side."""
    spreads = np.sqrt(shortlist.variances + (FLOOR * spread) ** 2)
    scaled = shortlist.residuals / spreads
    effects = contrasts(shortlist.class_means)
    effects = (effects - effects.mean(axis=1, keepdims=True)) / spreads
    penalty = PENALTY * np.sum(shortlist.variances / spreads**2) or 1
    if len(scaled) > len(spreads):
        return np.linalg.solve(scaled.T @ scaled / penalty + np.eye(len(spreads)), effects.T).T
    duals = np.linalg.solve(scaled @ scaled.T + penalty * np.eye(len(scaled)), scaled @ effects.T)
    return effects - duals.T @ scaled


def _class_rules(shortlist: Shortlist, spread: float, label: int, shares: Floats) -> _Rules:
    n_classes = len(shortlist.class_means)
    width = GENES // 2 if n_classes == 2 else max(GENES // n_classes, GENES_PER_CLASS)
    order = np.argsort(-shares, kind="stable")
    raised = order[shares[order] > 0][:width]
    lowered = order[shares[order] < 0][::-1][:width]
    own = shortlist.class_means[label]
    others = (shortlist.class_means.sum(axis=0) - own) / (n_classes - 1)
    variances = shortlist.variances + (SHIFT * spread) ** 2 / 2
    # In single precision, which halves the time. Levels are in units of the spread, so any scale fits.
    profiles = np.array([own / spread, others / spread, variances / spread**2], np.float32)
    gaps, merits = _judge_pairs(profiles.take(raised, axis=1), profiles.take(lowered, axis=1))
    above, below, weights = _share_out(merits, shares[raised], -shares[lowered])
    labels = np.full(len(above), label)
    return _Rules(raised[above], lowered[below], labels, weights, gaps[above, below], np.arange(len(above)))


@kernel
def _judge_pairs(raised: Array, lowered: Array) -> tuple[Array, Array]:
    """Raised x lowered: how far the class moves the expected vote, and that discounted where the vote is one-sided.

    The rows of each argument are the genes' means in the class, their means in the others, and their variances.
    """
    gaps = np.empty((raised.shape[1], lowered.shape[1]), np.float32)
    merits = np.empty((raised.shape[1], lowered.shape[1]), np.float32)
    for above in range(raised.shape[1]):
        for below in range(lowered.shape[1]):
            variance = raised[2, above] + lowered[2, below]
            inside = raised[0, above] - lowered[0, below]
            outside = raised[1, above] - lowered[1, below]
            inside /= np.sqrt(inside * inside + variance)
            outside /= np.sqrt(outside * outside + variance)
            gaps[above, below] = inside - outside
            merit = (inside - outside) * (1 - abs(inside + outside) / 2)
            merits[above, below] = merit if merit > _LEAST_MERIT else 0
    return gaps, merits


def _share_out(merits: Array, raised_shares: Floats, lowered_shares: Floats) -> tuple[Ints, Ints, Floats]:
    """Each gene's share, spread over its best partners: their rows, columns and weights, by falling merit."""
    rows, columns = _balancing_factors(merits, raised_shares, lowered_shares)
    kept = merits * (_are_best_in_row(merits * columns) | _are_best_in_row(np.multiply(merits.T, rows, order="C")).T)
    rows, columns = _balancing_factors(kept, raised_shares, lowered_shares)
    places = np.flatnonzero(kept > 0)
    kept_merits = kept.ravel()[places].astype(float)
    order = np.argsort(-kept_merits)
    above, below = np.divmod(places[order], kept.shape[1])
    # Balancing would give a gene its whole share even if no partner is near its level. So merit counts again.
    return above, below, kept_merits[order] ** (1 + MERIT_POWER) * rows[above] * columns[below]


def _balancing_factors(merits: Array, row_sums: Floats, column_sums: Floats) -> tuple[Array, Array]:
    """For the rows and the columns, which bring them towards these sums (Sinkhorn 1964)."""
    columns = column_sums.astype(np.float32)
    for _ in range(BALANCING_ROUNDS):
        rows = _ratios(row_sums, merits @ columns)
        columns = _ratios(column_sums, rows @ merits)
    return rows, columns


def _ratios(wanted: Floats, sums: Array) -> Array:
    return (wanted / np.maximum(sums, 1e-12)).astype(np.float32)


def _are_best_in_row(weights: Array) -> Array:
    if weights.shape[1] <= PARTNERS:
        return np.ones(weights.shape, bool)
    return weights >= np.partition(weights, -PARTNERS, axis=1)[:, -PARTNERS, None]


def _capped(found: _Rules, order: Ints, genes: Ints, cap: int, n_classes: int) -> tuple[Ints, Parameters]:
    kept, places, chosen = _within_cap(found.above, found.below, order, len(genes), cap)
    if not len(kept):
        return chosen, {}
    labels = found.labels[kept]
    weights = found.weights[kept] / np.bincount(labels, found.weights[kept])[labels]
    n_rules = np.bincount(labels)[labels]
    lead = np.sum(weights * found.gaps[kept] / (1 + _DOUBT / n_rules)) / np.count_nonzero(np.bincount(labels))
    return genes[chosen], {
        "above": places[found.above[kept]].astype(float),
        "below": places[found.below[kept]].astype(float),
        "labels": labels.astype(float),
        "weights": weights,
        "scale": np.array([1 / max(lead, 0.05)]),
    }


@kernel
def _within_cap(above: Ints, below: Ints, order: Ints, n_genes: int, cap: int) -> tuple[Ints, Ints, Ints]:
    """Take each rule in order if its genes still fit. Returns the rules, each gene's new place, and the genes."""
    kept = integers(len(order))
    places = integers(n_genes)  # from 1 until the end, so that 0 is a gene not taken
    chosen = integers(n_genes)
    n_kept = n_chosen = 0
    for rule in order:
        if n_chosen + (places[above[rule]] == 0) + (places[below[rule]] == 0) > cap:
            continue
        kept[n_kept] = rule
        n_kept += 1
        for gene in (above[rule], below[rule]):
            if not places[gene]:
                chosen[n_chosen] = gene
                n_chosen += 1
                places[gene] = n_chosen
    for gene in range(n_genes):
        places[gene] -= 1
    return kept[:n_kept], places, chosen[:n_chosen]


@kernel
def _tally(
    above: Floats, below: Floats, labels: Floats, weights: Floats, query: Floats, n_classes: int
) -> tuple[Floats, Floats]:
    """Queries x classes: the weight for less that against, and the weight that voted. Ties and gaps abstain."""
    margins = matrix(len(query), n_classes)
    voted = matrix(len(query), n_classes)
    for rule in range(len(weights)):
        first = int(above[rule])
        second = int(below[rule])
        label = int(labels[rule])
        for row in range(len(query)):
            vote = 1.0 * (query[row, first] > query[row, second]) - 1.0 * (query[row, first] < query[row, second])
            margins[row, label] += weights[rule] * vote
            voted[row, label] += weights[rule] * abs(vote)
    return margins, voted


def _votes(parameters: Parameters, query: Floats, n_classes: int) -> tuple[Floats, Floats, Ints]:
    """The tally, and each class's number of rules."""
    rule_arrays = (parameters[name] for name in ("above", "below", "labels", "weights"))
    margins, voted = _tally(*rule_arrays, np.require(query, np.float64, ["C", "W"]), n_classes)
    return margins, voted, np.bincount(parameters["labels"].astype(int), minlength=n_classes)


def _score(parameters: Parameters, query: Floats, n_classes: int) -> Floats:
    margins, voted, n_rules = _votes(parameters, query, n_classes)
    scores = parameters["scale"][0] * margins / (voted + _DOUBT / np.maximum(n_rules, 1))
    if n_classes == 2:
        scores[:, 0] = -scores[:, 1]
    return scores


def _support(parameters: Parameters, query: Floats, n_classes: int) -> Floats:
    """The share of the weight that voted, in the class that has the least."""
    _, voted, n_rules = _votes(parameters, query, n_classes)
    return np.minimum(voted[:, n_rules > 0].min(axis=1), 1)


def _is_sound(parameters: Parameters, n_classes: int, n_features: int) -> bool:
    are_genes = np.isin([parameters["above"], parameters["below"]], range(n_features)).all()
    are_classes = np.isin(parameters["labels"], range(n_classes == 2, n_classes)).all()
    return bool(are_genes and are_classes and (parameters["weights"] >= 0).all())


PAIRS = AssayClassifier(
    path=_path,
    levels=lambda parameters, values, data_type: rising(values, data_type),
    score=_score,
    support=_support,
    shapes=dict.fromkeys(("above", "below", "labels", "weights"), ("rules",)) | {"scale": ("one",)},
    is_sound=_is_sound,
)
