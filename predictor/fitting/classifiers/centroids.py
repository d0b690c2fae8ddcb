"""The nearest-centroid rule that DLDA and PAM share."""

import numpy as np

from predictor.arrays import Floats, Ints
from predictor.fitting.algebra import linear_scores, matrix, to_common_scale, vector
from predictor.fitting.jit import kernel
from predictor.fitting.training import Members, Moments


@kernel
def nearest_centroid(
    moments: Moments,
    members: Members,
    priors: Floats,
    s0: float,
    thresholds: Floats,
    query: Floats,
    sizes: Ints,
    out: Floats,
) -> tuple[Floats, Floats]:
    """Distances are in units of s + s0, to centroids shrunk by each size's threshold.

    Expanding the squares about the overall mean leaves a linear rule: the term in x^2 is the same for every class.
    """
    weights = matrix(len(priors), len(moments.means))
    intercepts = vector(len(priors))
    for step, size in enumerate(sizes):
        for label in range(len(priors)):
            # A gene right at the threshold must shrink to 0, whatever the rounding.
            margin = thresholds[step] * (1 + 1e-12) * np.sqrt(1 / members.sizes[label] - 1 / members.n)
            intercept = np.log(priors[label])
            for feature in range(size):
                mean = moments.means[feature]
                deviation = np.sqrt(moments.variances[feature]) + s0
                shift = moments.class_means[label, feature] - mean
                shrunk = np.copysign(max(abs(shift) - margin * deviation, 0.0), shift)
                weights[label, feature] = shrunk / deviation**2 if deviation else 0.0
                intercept -= weights[label, feature] * (mean + shrunk / 2)
            intercepts[label] = intercept
        to_common_scale(weights, intercepts, moments.class_means, size)
        linear_scores(out[step], query, weights, intercepts, size)
    return weights, intercepts
