"""Diagonal linear discriminant analysis: the smallest sum of (x - class mean)^2 / pooled variance, without priors."""

import numpy as np

from predictor.arrays import Floats, Ints
from predictor.fitting.classifiers.centroids import nearest_centroid
from predictor.fitting.classifiers.linear import linear_classifier
from predictor.fitting.features import Features


def _sweep(features: Features, sizes: Ints, out: Floats) -> tuple[Floats, Floats]:
    equal = np.ones(len(features.members.sizes))
    unshrunk = np.zeros(len(sizes))
    return nearest_centroid(features.moments(), features.members, equal, 0.0, unshrunk, features.query, sizes, out)


DLDA = linear_classifier(_sweep)
