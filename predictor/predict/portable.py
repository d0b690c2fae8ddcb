"""How far gene pairs can be trusted on a sample. They compare levels of genes, which some platforms do not keep."""

import numpy as np

from predictor.arrays import Array, Floats
from predictor.predict.measuring import Measured, likeness
from predictor.predict.parts import Parts

_FEWEST_GENES = 12  # for the order of a sample's genes to say where it is from
_LEAST_LIKENESS = 0.3
_LEAST_NEAREST = 0.4  # the likeness to its own class
_LEVELS_SHARE = 0.3  # of the variance in rank; where the genes' own levels explain less, the values are ratios
_FEW_NEGATIVE = 0.1

_FULL_LIKENESS = 0.95
_DOUBT_PER_UNLIKENESS = 0.15

UNTRUSTED = (
    "Gene pairs compare the levels of genes, and {samples} did not keep the levels of the training data, as happens "
    "between log ratios and intensities. The calls may be wrong. For a whole cohort, align it with the main predictor."
)


def judge_pairs(parts: Parts, measured: Measured) -> tuple[Array, Floats]:
    """Which samples cannot be trusted, and the doubt of each."""
    ranks = measured.values
    n_known = np.count_nonzero(~np.isnan(ranks), axis=1)
    centres = parts.novelty.centres[:, measured.present]
    variance = centres.var(axis=1).mean()
    within = np.maximum(parts.reference.spreads[measured.present] ** 2 - centres.var(axis=0), 0).mean()
    usual = np.sqrt(variance / (variance + within + 1e-100))
    nearest = np.max([likeness(ranks, centre) for centre in parts.novelty.centres], axis=0)
    doubt = _DOUBT_PER_UNLIKENESS * np.clip(_FULL_LIKENESS - nearest / max(usual, 1e-6), 0, 1)

    if parts.reference.means.var() > _LEVELS_SHARE / 12:
        is_untrusted = (likeness(ranks, parts.reference.means) < _LEAST_LIKENESS) & (nearest < _LEAST_NEAREST)
    else:
        assert measured.readings is not None
        were_ratios = parts.data_type == "log" and (parts.model.means < 0).mean() > _FEW_NEGATIVE
        is_untrusted = were_ratios & ((measured.readings < 0).sum(axis=1) < _FEW_NEGATIVE * n_known)
    return is_untrusted & (n_known >= _FEWEST_GENES), doubt
