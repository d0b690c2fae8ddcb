"""Ridge discriminant: penalised least squares on class indicators, which unlike DLDA allows for correlated genes.

Features are divided by s + s0, as in PAM. The penalty is a fixed share of a sample's mean squared length, so nothing
needs tuning.
"""

import numpy as np

from predictor.arrays import Floats, Ints
from predictor.fitting.classifiers import linear
from predictor.fitting.features import Features
from predictor.fitting.rankers.sam import fudge
from predictor.fitting.training import Members

PENALTY = 0.3
_FEW_FEATURES = 0.7  # below this many per sample, a features x features matrix is the quicker one to invert


def _sweep(features: Features, sizes: Ints, out: Floats) -> tuple[Floats, Floats]:
    members, moments, training = features.members, features.moments(), features.training
    factors = 1 / (np.sqrt(moments.variances) + training.learn(fudge))
    scaled = (features.train - moments.means) * factors
    targets = np.eye(len(members.sizes))[members.y]
    sides, importance = np.column_stack([targets, np.ones(len(scaled))]), members.counts * members.weights[members.y]
    penalties = PENALTY * np.cumsum(members.counts @ scaled**2) / members.n
    products, done = np.zeros((len(scaled), len(scaled))), 0
    for step, size in enumerate(sizes.tolist()):
        training.tick()
        ridge = penalties[size - 1] / importance
        if size < _FEW_FEATURES * len(scaled):
            solved, diagonal = _invert_by_features(scaled[:, :size], ridge, sides)
        else:
            products += scaled[:, done:size] @ scaled[:, done:size].T
            inverse, done = np.linalg.inv(products + np.diag(ridge)), size
            solved, diagonal = inverse @ sides, inverse.diagonal()
        duals, intercepts = _coefficients(solved, diagonal, targets, members, training.settings.balanced)
        weights = duals.T @ scaled[:, :size] * factors[:size]
        intercepts -= weights @ moments.means[:size]
        linear.rescale_and_score(weights, intercepts, moments.class_means, features.query, out[step])
    return weights, intercepts


def _invert_by_features(scaled: Floats, ridge: Floats, sides: Floats) -> tuple[Floats, Floats]:
    """The inverse of scaled @ scaled.T + diag(ridge), times `sides`, and its diagonal, by Woodbury's identity."""
    damped = scaled / ridge[:, None]
    pulls = damped @ np.linalg.inv(scaled.T @ damped + np.eye(scaled.shape[1]))
    return sides / ridge[:, None] - pulls @ (damped.T @ sides), 1 / ridge - (pulls * damped).sum(axis=1)


def _coefficients(
    solved: Floats, diagonal: Floats, targets: Floats, members: Members, balanced: bool
) -> tuple[Floats, Floats]:
    """The members' coefficients per class, and the intercepts, which carry no penalty."""
    n_classes, sums = len(members.sizes), solved[:, -1]
    intercepts = sums @ targets / sums.sum()
    duals = solved[:, :-1] - np.outer(sums, intercepts)
    if balanced:
        # With many genes a small class is fitted well, yet its new samples drift towards the large ones. Leave-one-out
        # scores, which have a closed form, show by how much. Each class's zero goes midway between it and the rest.
        left_out = targets - duals / (diagonal - sums**2 / sums.sum())[:, None]
        means = (targets * members.counts[:, None]).T @ left_out / members.sizes[:, None]
        own = means.diagonal()
        intercepts -= (own + (means.sum(axis=0) - own) / (n_classes - 1)) / 2
    return duals, intercepts


RIDGE = linear.linear_classifier(_sweep)
