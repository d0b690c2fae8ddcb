"""What tells the classes apart in the training data, in enough genes to be found again on another platform."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from predictor import stored
from predictor.arrays import Floats, Ints
from predictor.columnwise import column_means
from predictor.predict.novelty import Shape
from predictor.predict.reference import SMALLEST_SPREAD, require_spreads

_TELLING_GENES = 1000
_MOST_AXES = 8
_SAMPLES_PER_AXIS = 5  # so that an axis is a summary, and never one sample's profile
_MOST_SAMPLES_FOR_AXES = 400
_GENES_AT_ONCE = 2000

# Another lab adds noise to every gene: in proportion to its own, and a fixed amount, which drowns small differences.
_OWN_NOISE = 0.5  # times the gene's variance within a class
_FIXED_NOISE = 2  # times the typical gene's SD
_LEAST_UNIQUE = 0.05  # the share of a gene's variance that no axis may claim


class Study(NamedTuple):
    """All the training genes, summed up once for every predictor of a search."""

    genes: Sequence[str]
    values: Floats  # samples x genes, transformed
    y: Ints
    centres: Floats  # classes x genes
    spreads: Floats

    @classmethod
    def of(cls, genes: Sequence[str], values: Floats, y: Ints) -> Study:
        pieces = [_by_class(values[:, at : at + _GENES_AT_ONCE], y) for at in range(0, len(genes), _GENES_AT_ONCE)]
        centres, spreads = map(np.hstack, zip(*pieces, strict=True))
        return cls(genes, values, y, centres, spreads)


@dataclass(frozen=True, eq=False)
class Profile:
    genes: tuple[stored.Name, ...]  # the signature in its order, then the most telling of the others
    centres: Floats  # classes x genes
    spreads: Floats  # SDs within a class
    axes: Floats  # axes x genes: how genes vary together within a class, as loadings in units of `spreads`
    typical_spread: stored.Size  # the median over all genes of the study

    def __post_init__(self) -> None:
        stored.require_distinct(self.genes)
        stored.require_shape((len(self.genes),), self.spreads)
        stored.require_shape((len(self.centres), len(self.genes)), self.centres)
        stored.require_shape((min(len(self.axes), _MOST_AXES), len(self.genes)), self.axes)
        require_spreads(self.spreads)

    @classmethod
    def fit(cls, study: Study, signature: Sequence[int]) -> Profile:
        """`signature` holds indices into the study's genes."""
        genes, values, y, centres, spreads = study
        typical = _typical(spreads)
        effects = _effects(centres, spreads, typical)
        telling = np.argsort(-effects, kind="stable")[: min(_TELLING_GENES, np.count_nonzero(effects))]
        chosen = list(dict.fromkeys([*signature, *telling.tolist()]))

        centres = centres[:, chosen]
        spreads = np.maximum(spreads[chosen], max(typical / 1000, SMALLEST_SPREAD))
        some = slice(None, None, 1 + len(y) // _MOST_SAMPLES_FOR_AXES)
        residuals = np.nan_to_num((values[some].take(chosen, axis=1) - centres[y[some]]) / spreads)
        vectors = np.linalg.eigh(residuals @ residuals.T)[1][:, ::-1]
        axes = vectors[:, : min(_MOST_AXES, len(residuals) // _SAMPLES_PER_AXIS)].T @ residuals
        axes /= np.sqrt(max(len(residuals) - len(centres), 1))
        names = tuple(genes[gene] for gene in chosen)
        return cls(names, stored.rounded(centres), stored.rounded(spreads), axes.round(4), typical)

    @classmethod
    def of_shape(cls, genes: tuple[str, ...], shape: Shape) -> Profile:
        """The part of a profile that a predictor of format 1 holds."""
        typical = _typical(shape.spreads) * 4 / 5  # a shape's spreads are raised by a quarter of the typical one
        spreads = np.maximum(shape.spreads - typical / 4, max(typical / 1000, SMALLEST_SPREAD))
        return cls(genes, shape.centres, spreads, np.empty((0, len(genes))), typical)

    @property
    def unique_shares(self) -> Floats:
        """The part of each gene's variance within a class that lies on no axis."""
        return np.maximum(1 - (self.axes**2).sum(axis=0), _LEAST_UNIQUE)

    def take(self, genes: Ints) -> Profile:
        axes = self.axes.reshape(len(self.axes), len(self.genes))[:, genes]
        names = tuple(self.genes[gene] for gene in genes.tolist())
        return Profile(names, self.centres[:, genes], self.spreads[genes], axes, self.typical_spread)

    def leading(self, most: int) -> Ints:
        """The most telling genes."""
        return np.argsort(-_effects(self.centres, self.spreads, self.typical_spread), kind="stable")[:most]

    def moments(self, mix: Floats) -> tuple[Floats, Floats]:
        """Each gene's mean and SD in a training cohort with these shares of the classes."""
        means = mix @ self.centres
        return means, np.sqrt(self.spreads**2 + mix @ (self.centres - means) ** 2)

    def discriminant(self, trust: Floats | float = 1.0) -> Floats:
        """Classes x genes weights that suit noisier data than the training set's. Less trust means more noise."""
        noise = (
            self.spreads**2 * (self.unique_shares + _OWN_NOISE) + (_FIXED_NOISE * self.typical_spread) ** 2
        ) / trust
        contrasts = self.centres - self.centres.mean(axis=0)
        loadings = self.axes * self.spreads
        damped = loadings / noise
        # The inverse of diag(noise) + loadings' loadings, by Woodbury's identity.
        shared = np.linalg.solve(np.eye(len(loadings)) + damped @ loadings.T, damped)
        return contrasts / noise - contrasts @ damped.T @ shared

    def separation(self) -> float:
        """How far apart the discriminant puts the two closest classes, in its own SDs."""
        products = self.discriminant() @ self.centres.T
        squares = products.diagonal()[:, None] + products.diagonal() - products - products.T
        return float(np.sqrt(max(squares[np.triu_indices(len(squares), 1)].min(), 0)))


def _by_class(values: Floats, y: Ints) -> tuple[Floats, Floats]:
    """Each gene's class means and pooled SD. A gene that is blank in over half the samples shows no difference."""
    gaps = np.isnan(values)
    if gaps.any():
        means = column_means(values)
        values = np.where(gaps | (gaps.mean(axis=0) > 0.5), means, values)
    members = y == np.arange(y.max() + 1)[:, None]
    sizes = members.sum(axis=1)
    deviations = values - values[0]  # so that the sums do not cancel, and are exactly 0 for a constant gene
    offsets = members / sizes[:, None] @ deviations
    squares = np.einsum("sg,sg->g", deviations, deviations) - sizes @ offsets**2
    return values[0] + offsets, np.sqrt(np.maximum(squares, 0) / max(len(y) - len(sizes), 1))


def _effects(centres: Floats, spreads: Floats, typical: float) -> Floats:
    return (centres - centres[0]).std(axis=0) / (spreads + typical)


def _typical(spreads: Floats) -> float:
    return float(np.median(spreads[spreads > 0])) if spreads.any() else 1.0
