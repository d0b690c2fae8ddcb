"""Ridge discriminant: penalised least squares on class indicators, which unlike DLDA allows for correlated genes.

Features are divided by s + s0, as in PAM. The penalty is a fixed share of a sample's mean squared length, so nothing
needs tuning.
"""

import numpy as np

from predictor.arrays import Floats, Ints
from predictor.search.classifiers import linear
from predictor.search.features import Features
from predictor.search.rankers.sam import fudge
from predictor.search.training import Members

PENALTY = 0.3


def _sweep(features: Features, sizes: Ints, out: Floats) -> tuple[Floats, Floats]:
    members, moments, training = features.members, features.moments(), features.training
    factors = 1 / (np.sqrt(moments.variances) + training.learn(fudge))
    scaled = (features.train - moments.means) * factors
    products, done = np.zeros((len(scaled), len(scaled))), 0
    for step, size in enumerate(sizes.tolist()):
        training.tick()
        products += scaled[:, done:size] @ scaled[:, done:size].T
        done = size
        duals, intercepts = _solve(products, members, training.settings.balanced)
        weights = duals.T @ scaled[:, :size] * factors[:size]
        intercepts -= weights @ moments.means[:size]
        linear.rescale_and_score(weights, intercepts, moments.class_means, features.query, out[step])
    return weights, intercepts


def _solve(products: Floats, members: Members, balanced: bool) -> tuple[Floats, Floats]:
    """The members' coefficients per class, and the intercepts, which carry no penalty."""
    n_classes = len(members.sizes)
    targets, weights = np.eye(n_classes)[members.y], members.counts * members.weights[members.y]
    penalty = PENALTY * (members.counts @ products.diagonal()) / members.n
    inverse = np.linalg.inv(products + np.diag(penalty / weights))
    sums = inverse.sum(axis=1)
    intercepts = sums @ targets / sums.sum()
    duals = inverse @ targets - np.outer(sums, intercepts)
    if balanced:
        # With many genes a small class is fitted well, yet its new samples drift towards the large ones. Leave-one-out
        # scores, which have a closed form, show by how much. Each class's zero goes midway between it and the rest.
        left_out = targets - duals / (inverse.diagonal() - sums**2 / sums.sum())[:, None]
        means = (targets * members.counts[:, None]).T @ left_out / members.sizes[:, None]
        own = means.diagonal()
        intercepts -= (own + (means.sum(axis=0) - own) / (n_classes - 1)) / 2
    return duals, intercepts


RIDGE = linear.linear_classifier(_sweep)
