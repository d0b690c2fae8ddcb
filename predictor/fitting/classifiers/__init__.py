"""Classifiers, one per file.

Each gives a score per class, and calls the first class with the highest. Scores share one scale: a lead of about 1 is
what a typical training sample gets.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from predictor.arrays import Array, Floats, Ints
from predictor.fitting.features import Features
from predictor.fitting.training import Training

Parameters = dict[str, Array]


class Formula(NamedTuple):
    """The call is the class with the highest `weights @ x + intercepts`."""

    weights: Floats  # classes x genes
    intercepts: Floats


@dataclass(frozen=True, kw_only=True)
class Scorer:
    """What a saved predictor needs of its classifier."""

    score: Callable[[Parameters, Floats, int], Floats]  # given the query rows and the number of classes
    # Each parameter's axes by name, which a loaded predictor is checked against. "classes" and "features" are known.
    shapes: dict[str, tuple[str, ...]]
    is_sound: Callable[[Parameters, int, int], bool] = lambda parameters, n_classes, n_features: True
    formula: Callable[[Parameters, int], Formula | None] = lambda parameters, n_classes: None


@dataclass(frozen=True, kw_only=True)
class Classifier(Scorer):
    """`sweep` serves the search, and `fit` the saved predictor. Both run the same kernels."""

    # For each size, fit on that many leading features and write the queries' scores (sizes x queries x classes).
    sweep: Callable[[Features, Ints, Floats], object]
    fit: Callable[[Features], Parameters]


@dataclass(frozen=True, kw_only=True)
class OwnGenesClassifier(Scorer):
    """A classifier that picks its genes. For each cap on their number, `path` gives the genes and the parameters."""

    path: Callable[[Training, Ints], list[tuple[Ints, Parameters]]]


@dataclass(frozen=True, kw_only=True)
class AssayClassifier(OwnGenesClassifier):
    """A classifier that needs no gene but its own. It takes their values as read, with NaN for one that is absent."""

    # From the values as read and their data type to what `score` and `support` take. Higher means more RNA.
    levels: Callable[[Parameters, Floats, str], Floats]
    support: Callable[[Parameters, Floats, int], Floats]  # per query row: the share of the model that it can use
