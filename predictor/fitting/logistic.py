"""Multinomial logistic regression on a few features, for the models that use no gene."""

import numpy as np

from predictor.arrays import Floats, Ints

_MOST_STEPS = 50
_SETTLED = 1e-8  # the fall in the loss that a further step promises


def fit_logistic(features: Floats, y: Ints, weights: Floats, penalties: Floats) -> tuple[Floats, Floats]:
    """Features x classes weights and the intercepts, by Newton's method with step halving.

    The loss is the weighted negative log likelihood, plus each feature's penalty times the sum of its squared weights.
    A feature's weights sum to 0, so that no class is singled out, and with two classes this is the usual ridge.
    """
    n_classes = int(y.max()) + 1
    design = np.column_stack([features, np.ones(len(y))])
    contrasts = np.linalg.svd(np.eye(n_classes) - 1 / n_classes).Vh[:-1]
    ridge = 2 * np.append(penalties, 1e-9)[:, None]

    def evaluate(coefficients: Floats) -> tuple[float, Floats]:
        logits = design @ coefficients @ contrasts
        logits -= logits.max(axis=1, keepdims=True)
        logs = logits - np.log(np.exp(logits).sum(axis=1, keepdims=True))
        return (ridge * coefficients**2).sum() / 2 - weights @ logs[np.arange(len(y)), y], np.exp(logs)

    coefficients = np.zeros((design.shape[1], n_classes - 1))
    loss, chances = evaluate(coefficients)
    for _ in range(_MOST_STEPS):
        expected = chances @ contrasts.T
        gradient = design.T @ (weights[:, None] * (expected - contrasts.T[y])) + ridge * coefficients
        hessian = _hessian(design, weights, chances, contrasts) + np.diag(np.repeat(ridge, n_classes - 1))
        step = np.linalg.solve(hessian, gradient.ravel()).reshape(gradient.shape)
        if np.vdot(step, gradient) < _SETTLED:
            break
        while (trial := evaluate(coefficients - step))[0] > loss + _SETTLED:
            step /= 2
        coefficients -= step
        loss, chances = trial
    fitted = coefficients @ contrasts
    return fitted[:-1], fitted[-1]


def _hessian(design: Floats, weights: Floats, chances: Floats, contrasts: Floats) -> Floats:
    """Of the likelihood, with rows and columns in the order (feature, contrast)."""
    size = design.shape[1] * len(contrasts)
    per_class = np.array([design.T @ (design * (weights * chance)[:, None]) for chance in chances.T])
    squares = np.tensordot(per_class, contrasts.T[:, :, None] * contrasts.T[:, None, :], (0, 0))
    means = (design[:, :, None] * (chances @ contrasts.T)[:, None, :]).reshape(len(design), size)
    return squares.transpose(0, 2, 1, 3).reshape(size, size) - means.T @ (means * weights[:, None])
