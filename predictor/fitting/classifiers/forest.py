"""Breiman's random forest: 500 Gini trees, each on a bootstrap of the training part, and a majority vote."""

from typing import NamedTuple

import numpy as np

from predictor.arrays import Array, Floats, Ints
from predictor.fitting.algebra import lead_of_largest
from predictor.fitting.classifiers import Classifier, Parameters, trees
from predictor.fitting.classifiers.one_feature import vote_on_one_feature
from predictor.fitting.features import Features
from predictor.fitting.jit import kernel
from predictor.fitting.training import Training

TREES = 500


class Bootstraps(NamedTuple):
    draws: Array  # trees x members: how often the tree drew each
    draws_by_member: Array  # the same, members x trees
    seeds: Array  # per tree


def bootstraps(training: Training) -> Bootstraps:
    """Drawn once, for all the forests of a split. Balanced draws take the same number from every class."""
    members = training.members
    random = np.random.default_rng(training.settings.seed)
    seeds = random.integers(2**64, size=TREES, dtype=np.uint64)
    pool = np.repeat(np.arange(len(members.y)), members.counts.astype(np.int64))
    pools = [pool[members.y[pool] == k] for k in range(len(members.sizes))] if training.settings.balanced else [pool]
    drawn = np.hstack([random.choice(part, (TREES, -(-len(pool) // len(pools)))) for part in pools])
    cells = drawn + len(members.y) * np.arange(TREES)[:, None]
    draws = np.bincount(cells.ravel(), minlength=TREES * len(members.y)).reshape(TREES, -1).astype(np.int32)
    return Bootstraps(draws, np.ascontiguousarray(draws.T), seeds)


def _columns(features: Features) -> trees.Columns:
    values = np.ascontiguousarray(features.values.T)
    members = features.members
    return trees.columns(values, values[:, : len(members.y)].argsort(), members.y, len(members.sizes))


def _sweep(features: Features, sizes: Ints, out: Floats) -> None:
    drawn = features.training.learn(bootstraps)
    y = features.members.y
    columns = _columns(features) if sizes[-1] > 1 else None
    for size, votes in zip(sizes.tolist(), out, strict=True):
        if size == 1:
            vote_on_one_feature(features.values[:, 0], features.train[:, 0].argsort(), y, drawn.draws_by_member, votes)
        else:
            features.training.tick()
            trees.vote(columns, y, drawn.draws, drawn.seeds, trees.deciding_leads(TREES), size, votes)


def _fit(features: Features) -> Parameters:
    drawn = features.training.learn(bootstraps)
    members = features.members
    grown, roots = trees.grow(_columns(features), members.y, drawn.draws, drawn.seeds, len(members.sizes))
    links = {"features": grown[:, 0], "children": grown[:, 1]}
    return {name: column.astype(np.int64) for name, column in links.items()} | {
        "thresholds": grown[:, 2],
        "roots": roots,
    }


def _score(parameters: Parameters, query: Floats, n_classes: int) -> Floats:
    """The shares at the point where the search's vote stops too, since a calibration is fitted on those."""
    features, children, roots = (parameters[name].astype(np.int64) for name in ("features", "children", "roots"))
    # On one feature the search counts every tree, as that costs it nothing.
    leads = trees.deciding_leads(len(roots)) if query.shape[1] > 1 else np.full(len(roots), np.inf)
    shares = np.zeros((len(query), n_classes))
    _walk(features, children, parameters["thresholds"], roots, leads, np.ascontiguousarray(query), shares)
    return shares


@kernel
def _walk(
    features: Ints, children: Ints, thresholds: Floats, roots: Ints, leads: Floats, query: Floats, votes: Floats
) -> None:
    for row in range(len(query)):
        for cast, node in enumerate(roots):
            while features[node] >= 0:
                node = children[node] + (query[row, features[node]] > thresholds[node])
            votes[row, children[node]] += 1
            if cast + 1 == len(roots) or (leads[cast] < np.inf and lead_of_largest(votes[row]) > leads[cast]):
                for label in range(votes.shape[1]):
                    votes[row, label] /= cast + 1
                break


def _is_sound(parameters: Parameters, n_classes: int, n_features: int) -> bool:
    """Children must come after their parent, so that every walk ends at a leaf."""
    features = parameters["features"]
    children = parameters["children"]
    nodes = np.arange(len(features))
    leaf = features < 0
    return bool(
        np.isin(features, range(-1, n_features)).all()
        and np.isin(parameters["roots"], nodes).all()
        and np.isin(children[leaf], range(n_classes)).all()
        and np.isin(children[~leaf], nodes[:-1]).all()
        and (children > nodes)[~leaf].all()
    )


FOREST = Classifier(
    sweep=_sweep,
    fit=_fit,
    score=_score,
    shapes={"features": ("nodes",), "children": ("nodes",), "thresholds": ("nodes",), "roots": ("trees",)},
    is_sound=_is_sound,
)
