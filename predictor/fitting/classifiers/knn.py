"""Three nearest neighbours, by Euclidean distance on unscaled features. A tied vote goes to the nearest."""

import numpy as np

from predictor.arrays import Floats, Ints
from predictor.fitting.algebra import fill, matrix, vector
from predictor.fitting.classifiers import Classifier, Parameters
from predictor.fitting.features import Features
from predictor.fitting.jit import U, arrayless_helper, kernel

NEIGHBOURS = 3
_TIE_BREAK = 1e-9  # of a vote: too small to outweigh any real difference


def _sweep(features: Features, sizes: Ints, out: Floats) -> None:
    members = features.members
    score_sizes(features.train, members.y, members.counts, members.weights, features.query, sizes, out)


def _fit(features: Features) -> Parameters:
    members = features.members
    return {"values": features.train, "labels": members.y, "counts": members.counts, "weights": members.weights}


def _score(parameters: Parameters, query: Floats, n_classes: int) -> Floats:
    out = np.empty((1, len(query), n_classes))
    labels = parameters["labels"].astype(np.int64)
    sizes = np.array([query.shape[1]])
    score_sizes(parameters["values"], labels, parameters["counts"], parameters["weights"], query, sizes, out)
    return out[0]


def _is_sound(parameters: Parameters, n_classes: int, n_features: int) -> bool:
    known = np.isin(parameters["labels"], range(n_classes)).all()
    return bool(known and (parameters["counts"] >= 1).all() and (parameters["weights"] > 0).all())


@kernel
def score_sizes(
    train: Floats, y: Ints, counts: Floats, weights: Floats, query: Floats, sizes: Ints, out: Floats
) -> None:
    distances = vector(len(train))
    columns = matrix(sizes[-1], len(train))
    for member in range(len(train)):
        for feature in range(len(columns)):
            columns[feature, member] = train[member, feature]
    for row in range(len(query)):
        fill(distances, 0.0)
        done = 0
        for step, size in enumerate(sizes):
            for feature in range(U(done), U(size)):
                value = query[row, feature]
                for member in range(len(train)):
                    distances[member] += (columns[feature, member] - value) ** 2
            done = size
            _vote(distances, y, counts, weights, out[step, row])


@arrayless_helper
def _vote(distances: Floats, y: Ints, counts: Floats, weights: Floats, shares: Floats) -> None:
    """Equally near members are taken in class order."""
    fill(shares, 0.0)
    seats = float(NEIGHBOURS)
    cast = 0.0
    last = -1
    reached = -1.0
    while seats > 0:
        nearest = -1
        lowest = np.inf
        for member in range(len(distances)):
            distance = distances[member]
            if distance < lowest and (distance > reached or (distance == reached and member > last)):
                nearest = member
                lowest = distance
        if nearest < 0:
            break
        label = y[nearest]
        taken = min(counts[nearest], seats)
        vote = taken * weights[label] + (_TIE_BREAK * seats if shares[label] == 0 else 0.0)
        shares[label] += vote
        seats -= taken
        cast += vote
        last = nearest
        reached = lowest
    for label in range(len(shares)):
        shares[label] = shares[label] / cast if cast else 0.0


KNN = Classifier(
    sweep=_sweep,
    fit=_fit,
    score=_score,
    shapes={"values": ("samples", "features"), "labels": ("samples",), "counts": ("samples",), "weights": ("classes",)},
    is_sound=_is_sound,
)
