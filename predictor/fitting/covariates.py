"""Columns of the sample table as features: alone, for a study's design or its clinical data, or beside genes."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from predictor.arrays import Floats, Ints
from predictor.columnwise import centred
from predictor.dataset import Column
from predictor.errors import InputError
from predictor.fitting.logistic import fit_logistic
from predictor.messages import listing, quote

MOST_FEATURES = 600  # times the classes less one; the rarest categories beyond that count as unknown
LOG_ODDS_PER_SCORE = 4.0  # brings log odds to the scale that all classifiers' scores share
_SLIGHT = 0.02  # the penalty on a covariate, which only keeps its weight finite if it sorts the classes perfectly
_ON_GENES = 1.0  # the penalty on the genes' standardised score
_CLIP = 10  # SDs


class Feature(NamedTuple):
    """A number, or whether a cell is one category. A gap takes the training mean."""

    column: str
    category: str | None
    mean: float
    spread: float


class Encoding(NamedTuple):
    features: tuple[Feature, ...]

    @classmethod
    def fit(cls, columns: Sequence[Column], counts: Ints, most: int = MOST_FEATURES) -> Encoding:
        """From the samples whose count is not 0. A batch column holds categories even if they are numbered."""
        drawn = np.repeat(np.arange(len(counts)), counts)
        features = []
        for column in columns:
            numbers = column.numbers if column.role == "covariate" or column.is_measurement else None
            if numbers is None:
                features += _categories(column.name, [column.cells[sample] for sample in drawn], most // len(columns))
            elif len(known := numbers[drawn][np.isfinite(numbers[drawn])]) and np.ptp(known):
                features.append(Feature(column.name, None, float(known.mean()), float(known.std())))
        return cls(tuple(features))

    def apply(self, columns: Sequence[Column]) -> Floats:
        """Samples x features, centred. An unknown category is a gap."""
        result = np.zeros((len(columns[0].cells), len(self.features)))
        for column in columns:
            places = {item.category: at for at, item in enumerate(self.features) if item.column == column.name}
            if None in places:
                feature = self.features[places[None]]
                scaled = (_numbers(column) - feature.mean) / feature.spread
                result[:, places[None]] = np.nan_to_num(scaled).clip(-_CLIP, _CLIP)
            elif places:
                hits = np.array([places.get(cell, -1) for cell in column.cells])[:, None] == list(places.values())
                means = [self.features[at].mean for at in places.values()]
                result[:, list(places.values())] = (hits - np.array(means)) * hits.any(axis=1, keepdims=True)
        return result


def _categories(name: str, cells: list[str], most: int) -> list[Feature]:
    sizes = Counter(filter(None, cells))
    kept = sorted(sizes, key=lambda category: (-sizes[category], category))[:most]
    total = sum(sizes[category] for category in kept)
    return [Feature(name, category, sizes[category] / total, 1.0) for category in kept] if len(kept) > 1 else []


def _numbers(column: Column) -> Floats:
    if (numbers := column.numbers) is None:
        words = [cell for cell in dict.fromkeys(column.cells) if column._replace(cells=(cell,)).numbers is None]
        message = f"The column {quote(column.name)} must hold numbers, as in training, but has {listing(words, 3)}."
        raise InputError(message, "labels")
    return numbers


def covariate_slopes(values: Floats, covariates: Floats, y: Ints, counts: Ints) -> Floats:
    """Covariates x genes: how each gene follows them within the classes of a training part.

    What is left of a gene that only mirrors a covariate then says nothing about the class.
    """
    rows = np.flatnonzero(counts)
    weights = np.sqrt(counts[rows])[:, None]
    design = np.hstack([covariates[rows], y[rows, None] == np.unique(y[rows])]) * weights
    penalty = np.eye(covariates.shape[1], design.shape[1])  # one sample's worth, for rare categories
    solver = np.linalg.pinv(np.vstack([design, penalty]))[: covariates.shape[1], : len(rows)]
    return (solver * weights.T) @ centred(values[rows])


class CovariateModel(NamedTuple):
    """A logistic regression on the covariates, unpenalised, and on the genes' scores if there are any."""

    encoding: Encoding
    weights: Floats  # features x classes
    score_weights: Floats  # classes x classes
    intercepts: Floats

    @classmethod
    def fit(
        cls, columns: Sequence[Column], y: Ints, counts: Ints, balanced: bool, gene_scores: Floats | None = None
    ) -> CovariateModel:
        """`gene_scores` must be held-out ones, or the genes would take all the weight (Tibshirani & Efron 2002)."""
        rows = np.flatnonzero(counts)
        sizes = np.bincount(y[rows], counts[rows])
        encoding = Encoding.fit(columns, counts, MOST_FEATURES // (len(sizes) - 1))
        features = encoding.apply(columns)[rows]
        weights = counts[rows].astype(np.float64) * (sizes.mean() / sizes[y[rows]] if balanced else 1.0)
        # A category may be as rare as one sample, and needs a firmer hand than a number.
        penalties = np.array([_SLIGHT if feature.category is None else 0.25 for feature in encoding.features])
        if gene_scores is not None and (spread := float(_centred_scores(gene_scores[rows]).std(axis=0).mean())):
            both = np.hstack([features, _centred_scores(gene_scores[rows]) / spread])
            fitted, intercepts = fit_logistic(both, y[rows], weights, np.r_[penalties, [_ON_GENES] * len(sizes)])
            score_weights = fitted[len(penalties) :] / spread
            if np.trace(_centred_scores(score_weights)) > 0:  # else the genes point the wrong way, by chance
                return cls(encoding, fitted[: len(penalties)], score_weights, intercepts)
        fitted, intercepts = fit_logistic(features, y[rows], weights, penalties)
        return cls(encoding, fitted, np.zeros((len(sizes), len(sizes))), intercepts)

    def scores(self, columns: Sequence[Column], gene_scores: Floats | None = None) -> Floats:
        """Samples x classes, on the common scale."""
        log_odds = self.encoding.apply(columns) @ self.weights + self.intercepts
        if gene_scores is not None:
            log_odds += _centred_scores(gene_scores) @ self.score_weights
        return log_odds / LOG_ODDS_PER_SCORE


def _centred_scores(scores: Floats) -> Floats:
    return scores - scores.mean(axis=1, keepdims=True)
