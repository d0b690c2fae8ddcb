"""Bringing a cohort to the training scale, without its labels.

Each gene is moved to the mean and SD that the training classes would have in the cohort's own mix of classes. A
discriminant on the whole profile estimates that mix. It also shows which genes vary with the others in this cohort, as
they did in training, and is refitted to trust those. In the end a signature gene keeps its own value as far as it is
trusted, and otherwise takes the value that the discriminant implies. So does a gene that the cohort lacks.
"""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta

from predictor import stored
from predictor.arrays import Array, Floats
from predictor.columnwise import centred, column_means
from predictor.fitting.blas import one_blas_thread
from predictor.predict.mixture import estimate_mix, memberships
from predictor.predict.profile import Profile
from predictor.predict.reference import SMALLEST_SPREAD
from predictor.study.genes import gather

_ROUNDS = 4
_LEAST_TRUST = 1e-3
_MOST_KEPT = 0.7  # of a gene's own value; a signature of a few genes gains most from the rest

Index = Annotated[int, Meta(ge=0)]


@dataclass(frozen=True, eq=False)
class Alignment:
    """Frozen, it acts on one sample at a time."""

    genes: tuple[Index, ...]  # those of the profile that the cohort measures; the arrays follow them
    sources: tuple[tuple[Index, ...], ...]  # for each, the cohort's columns that measure it
    means: Floats  # in the cohort, on its own scale
    factors: Floats  # from the cohort's scale to the training scale
    trust: Floats  # from 0 to 1
    weights: Floats  # classes x genes: the discriminant
    mix: Floats  # the estimated shares of the classes
    n_samples: Index
    doubt: stored.Share = 0.0  # the share of a probability that is given over to a guess

    def __post_init__(self) -> None:
        stored.require_shape((len(self.genes),), self.means, self.factors, self.trust)
        stored.require_shape((self.mix.size, len(self.genes)), self.weights)
        is_sound = self.genes and len(self.sources) == len(self.genes) and all(self.sources)
        stored.require(is_sound and self.mix.ndim == 1 and (self.mix >= 0).all(), "its alignment is impossible")

    @classmethod
    def fit(cls, whole: Profile, sources: dict[int, list[int]], columns: Floats) -> Alignment:
        """From the cohort's samples x columns on a log scale, and the columns of each usable gene of the profile."""
        genes = np.array(list(sources))
        values = gather(columns, list(sources.values()), False, slice(None))
        profile = whole.take(genes)
        deviations = centred(values)
        spreads = np.sqrt((deviations**2).sum(axis=0) / np.count_nonzero(~np.isnan(values), axis=0))
        spreads = np.maximum(spreads, SMALLEST_SPREAD)
        standard = deviations / spreads
        mix = np.full(len(profile.centres), 1 / len(profile.centres))
        trust = np.ones(len(genes))
        with one_blas_thread():
            for step in range(_ROUNDS + 1):
                weights = _on_common_scale(profile, profile.discriminant(trust**2 + _LEAST_TRUST))
                mix = estimate_mix(_scores(profile, weights, mix, standard))
                if step < _ROUNDS:
                    trust = _trust(profile, memberships(_scores(profile, weights, mix, standard)), standard)
        return cls(
            genes=tuple(sources),
            sources=tuple(map(tuple, sources.values())),
            means=stored.rounded(column_means(values)),
            factors=stored.rounded(profile.moments(mix)[1] / spreads),
            trust=stored.rounded(trust),
            weights=stored.rounded(weights),
            mix=stored.rounded(mix),
            n_samples=len(values),
        )

    def apply(self, profile: Profile, columns: Floats, n_signature: int) -> Floats:
        """Samples x signature genes on the training scale, from samples x columns on the cohort's."""
        genes = np.array(self.genes)
        contrasts = profile.centres - self.mix @ profile.centres
        deviations = (gather(columns, self.sources, False, slice(None)) - self.means) * self.factors
        known = ~np.isnan(deviations)
        deviations[~known] = 0
        # Where each sample lies among the class centres, as the discriminant sees it.
        places = np.einsum("sg,kg->sk", deviations, self.weights)
        to_genes = np.linalg.pinv(contrasts[:, genes] @ self.weights.T, rcond=1e-5) @ contrasts[:, :n_signature]
        aligned = np.einsum("sk,kg->sg", places, to_genes)
        own = genes < n_signature
        kept = _MOST_KEPT * self.trust[own] * known[:, own]
        aligned[:, genes[own]] += kept * (deviations[:, own] - aligned[:, genes[own]])
        return aligned + self.mix @ profile.centres[:, :n_signature]


def are_usable(values: Floats) -> Array:
    """Which columns vary, and are measured in most samples."""
    is_measured = np.isnan(values).mean(axis=0) <= 0.5
    return is_measured & (np.fmax.reduce(values) - np.fmin.reduce(values) > 1e-9)


def _on_common_scale(profile: Profile, weights: Floats) -> Floats:
    """So that a class centre leads by about 1."""
    at_centres = centre_scores(profile, weights)
    rivals = np.where(np.eye(len(weights), dtype=bool), -np.inf, at_centres).max(axis=1)
    return weights / max((at_centres.diagonal() - rivals).mean(), 1e-100)


def centre_scores(profile: Profile, weights: Floats) -> Floats:
    """Centres x classes."""
    products = (profile.centres - profile.centres.mean(axis=0)) @ weights.T
    return products - products.diagonal() / 2


def _scores(profile: Profile, weights: Floats, mix: Floats, standard: Floats) -> Floats:
    """Those of the standardised cohort, if it has this mix."""
    return standard @ (weights * profile.moments(mix)[1]).T + mix @ centre_scores(profile, weights)


def _trust(profile: Profile, members: Floats, standard: Floats) -> Floats:
    """Each gene's correlation with what the memberships would make of it, over the best gene's. Never below 0."""
    members = members - members.mean(axis=0)
    contrasts = profile.centres - profile.centres.mean(axis=0)
    products = (members.T @ standard * contrasts).sum(axis=0)
    expected_squares = (members.T @ members @ contrasts * contrasts).sum(axis=0)
    correlations = np.maximum(products, 0) / np.sqrt(np.maximum(expected_squares, 1e-100) * len(standard))
    return correlations / max(correlations.max(), 1e-100)
