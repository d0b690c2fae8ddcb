"""Gene pairs: a vote of rules such as "A above B", after the top-scoring pairs of Geman 2004 and Tan 2005."""

from typing import NamedTuple

import numpy as np

from predictor.arrays import Floats, Ints
from predictor.fitting.classifiers import AssayClassifier, Parameters
from predictor.fitting.rankers.sam import fudge
from predictor.fitting.readings import UNLOGGED, rising
from predictor.fitting.training import Training


class Rule(NamedTuple):
    """`above` higher than `below` is a vote for the class, and the reverse order is a vote against it."""

    above: str
    below: str
    label: str  # the class; with two classes, every rule names the second
    in_class: float  # the share of the class's training samples in which the rule holds
    in_others: float  # the same share in the other classes


def rules(parameters: Parameters, genes: tuple[str, ...], classes: tuple[str, ...]) -> list[Rule]:
    """Best first."""
    above, below, labels = _links(parameters)
    shares = zip(parameters["in_class"].tolist(), parameters["in_others"].tolist(), strict=True)
    return [
        Rule(genes[a], genes[b], classes[k], *share)
        for a, b, k, share in zip(above, below, labels, shares, strict=True)
    ]


def _path(training: Training, caps: Ints) -> list[tuple[Ints, Parameters]]:
    members, moments, readings = training.members, training.moments, training.readings
    assert readings is not None
    n_classes = len(members.sizes)
    found = []
    for label in range(n_classes == 2, n_classes):
        gaps = moments.class_means[label] - np.delete(moments.class_means, label, 0).mean(axis=0)
        usable = np.flatnonzero(moments.variances > 0)
        order = usable[np.argsort(-gaps[usable] / (np.sqrt(moments.variances[usable]) + training.learn(fudge)))]
        width = min(100, len(order) // 2)
        genes = np.concatenate([order[:width], order[::-1][:width]])
        values = rising(readings.take(members.samples, genes), readings.data_type)
        if readings.data_type in UNLOGGED:
            values = np.log2(np.maximum(values, 0) + 1)
        shares = members.counts / members.sizes[members.y]
        own = np.where(members.y == label, shares, 0)
        others = (shares - own) / (n_classes - 1)
        margins = np.nan_to_num(values[:, :width, None] - values[:, None, width:])
        merits = np.einsum("s,sab->ab", own - others, np.sign(margins) + margins.clip(-1, 1))
        uses = np.zeros(2 * width, int)
        rank = 0
        for place in np.argsort(-merits, axis=None)[:3000].tolist():
            a, b = divmod(place, width)
            if merits[a, b] > 0 and uses[a] < 3 and uses[width + b] < 3:
                uses[[a, width + b]] += 1
                holds = margins[:, a, b] > 0
                found.append((rank, label, genes[a], genes[width + b], (own * holds).sum(), (others * holds).sum()))
                rank += 1
    return [_capped(sorted(found), cap) for cap in caps.tolist()]


def _capped(found: list, cap: int) -> tuple[Ints, Parameters]:
    places: dict[int, int] = {}
    kept = []
    for _, label, above, below, *shares in found:
        if len(places) + (above not in places) + (below not in places) <= max(cap, 2):
            kept.append((places.setdefault(above, len(places)), places.setdefault(below, len(places)), label, *shares))
    columns = np.array(kept, float).reshape(-1, len(_SHAPES)).T.copy()
    return np.array(list(places), np.int64), dict(zip(_SHAPES, columns, strict=True))


def _links(parameters: Parameters) -> tuple[Ints, ...]:
    return tuple(parameters[name].astype(np.int64) for name in ("above", "below", "labels"))


def _tally(parameters: Parameters, query: Floats, n_classes: int) -> tuple[Floats, Floats]:
    """Queries x classes: the votes for, and the votes against. A tie or an absent gene gives neither."""
    above, below, labels = _links(parameters)
    of_class = np.eye(n_classes)[labels]
    return (query[:, above] > query[:, below]) @ of_class, (query[:, above] < query[:, below]) @ of_class


def _score(parameters: Parameters, query: Floats, n_classes: int) -> Floats:
    ayes, noes = _tally(parameters, query, n_classes)
    scores = (ayes - noes) / (2 * (ayes + noes + 1))
    if n_classes == 2:
        scores[:, 0] = -scores[:, 1]
    return scores


def _support(parameters: Parameters, query: Floats, n_classes: int) -> Floats:
    n_rules = np.bincount(_links(parameters)[2], minlength=n_classes)
    return (np.add(*_tally(parameters, query, n_classes))[:, n_rules > 0] / n_rules[n_rules > 0]).min(axis=1)


def _is_sound(parameters: Parameters, n_classes: int, n_features: int) -> bool:
    are_genes = np.isin([parameters["above"], parameters["below"]], range(n_features)).all()
    return bool(are_genes and np.isin(parameters["labels"], range(n_classes == 2, n_classes)).all())


_SHAPES: dict[str, tuple[str, ...]] = dict.fromkeys(("above", "below", "labels", "in_class", "in_others"), ("rules",))

PAIRS = AssayClassifier(
    path=_path,
    levels=lambda parameters, values, data_type: rising(values, data_type),
    score=_score,
    support=_support,
    shapes=_SHAPES,
    is_sound=_is_sound,
)
