"""The clinical covariates of a predictor: as they are stored, and as they are found in a new sample sheet."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated

import numpy as np
from msgspec import Meta

from predictor import stored
from predictor.arrays import Array, Floats
from predictor.dataset import Column
from predictor.errors import InputError
from predictor.fitting.covariates import MOST_FEATURES, CovariateModel, Encoding, Feature
from predictor.messages import listing
from predictor.predict.truth import respelt
from predictor.read import Table
from predictor.read.names import spelling_key

Features = Annotated[
    list[tuple[stored.Name, stored.Name | None, stored.Number, Annotated[float, Meta(ge=1e-100, le=1e100)]]],
    Meta(max_length=10 * MOST_FEATURES),
]


@dataclass(frozen=True, eq=False)
class Covariates:
    features: Features  # column, category (None for a number), mean and spread
    weights: Floats  # features x classes
    score_weights: Floats  # classes x classes, for the genes' scores
    intercepts: Floats
    # Where the genes were weighed on what the covariates do not explain of them.
    removed: Features = field(default_factory=list)
    slopes: Floats = field(default_factory=lambda: np.empty(0))  # `removed` x signature genes

    def __post_init__(self) -> None:
        n_classes = self.intercepts.size
        stored.require_shape((n_classes,), self.intercepts)
        stored.require_shape((len(self.features), n_classes), self.weights)
        stored.require_shape((n_classes, n_classes), self.score_weights)
        stored.require(self.features, "it names no covariate")

    @classmethod
    def of(cls, model: CovariateModel, removed: Encoding | None, slopes: Floats) -> Covariates:
        features: Features = list(model.encoding.features)
        return cls(
            features,
            model.weights,
            model.score_weights,
            model.intercepts,
            list(removed.features if removed else ()),
            slopes,
        )

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(feature[0] for feature in (*self.features, *self.removed)))

    def find(self, table: Table) -> tuple[list[Column], Array]:
        """The table's covariates, spelt as in training, and which samples have a blank or unknown one."""
        offered = {spelling_key(name): cells for name, cells in table.columns.items()}
        if absent := [name for name in self.names if spelling_key(name) not in offered]:
            raise InputError(
                f"This predictor needs the covariates {listing(self.names)}, and the samples lack {listing(absent)}. "
                "Add a sample sheet with these columns.",
                "labels",
            )
        columns = []
        is_lacking = np.zeros(len(table.samples), bool)
        for name in self.names:
            categories = [category for column, category, *_ in self.features if column == name and category]
            cells = respelt(table.columns.get(name) or offered[spelling_key(name)], categories)
            is_lacking |= [cell not in categories if categories else cell is None for cell in cells]
            columns.append(Column(name, "covariate", tuple(cell or "" for cell in cells)))
        return columns, is_lacking

    def residuals(self, values: Floats, columns: Sequence[Column]) -> Floats:
        return values - _encoding(self.removed).apply(columns) @ self.slopes if self.removed else values

    def scores(self, gene_scores: Floats, columns: Sequence[Column]) -> Floats:
        model = CovariateModel(_encoding(self.features), self.weights, self.score_weights, self.intercepts)
        return model.scores(columns, gene_scores)


def _encoding(features: Features) -> Encoding:
    return Encoding(tuple(Feature(*feature) for feature in features))
