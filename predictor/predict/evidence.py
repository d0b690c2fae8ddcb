"""What a cohort shows, without its labels, of holding more than one class.

Standardising would split a cohort of one class just as it sorts a mixed one. Three things can tell them apart, none of
them surely: whether the genes vary together as they do between the classes, whether the samples fall into clusters,
and whether the genes' levels suit the mix that was estimated.
"""

from typing import NamedTuple

import numpy as np

from predictor.arrays import Floats
from predictor.columnwise import centred
from predictor.predict.alignment import Alignment, centre_scores
from predictor.predict.profile import Profile
from predictor.study.genes import gather

_LEAST_REACH = 0.3  # in log variance; classes that differ less leave no trace to look for
_FIRM_REACH = 0.6  # below this, coherence alone decides nothing
_CHANCE = 1.5  # standard errors
_FLAT = 0.4
_CLEAR_OVERLAP = 0.22  # the variance left within clusters; one bell curve, cut in two, has 0.36
_WIDE_OVERLAP = 0.33
_REAL_COHERENCE = 2  # below this, clusters may be the alignment's own making
_LEVELS_CARRY = 0.45  # the correlation of the genes' means with those of training
_FEWEST_FOR_LEVELS = 20
_USUAL_DISAGREEMENT = 0.15
_CLEAR_DISAGREEMENT = 0.35
_REFUSED_BELOW = 0.3
_DOUBTED_BELOW = 0.6
_DOUBT_PER_OVERLAP = 0.45


class Evidence(NamedTuple):
    seems_one_class: bool
    may_be_one_class: bool
    doubt: float  # the share of a probability to give over to a guess, which grows as the clusters overlap


def weigh(whole: Profile, alignment: Alignment, columns: Floats) -> Evidence:
    profile = whole.take(np.array(alignment.genes))
    deviations = centred(gather(columns, alignment.sources, False, slice(None)))
    clustering = _clustering(profile, alignment, deviations)
    doubt = _DOUBT_PER_OVERLAP * (1 - clustering)
    observed, within, mixed = _coherences(profile, deviations)
    reach = np.log(mixed / within)
    n_dimensions = len(profile.centres) - 1
    overlap = (1 - clustering) * n_dimensions if observed > _REAL_COHERENCE else 1.0
    if reach < _LEAST_REACH or overlap < _CLEAR_OVERLAP:
        return Evidence(False, False, doubt)

    gain = np.log(observed / within)
    position = gain / reach  # 0 for one training class, and 1 for an even mix
    standard_error = np.sqrt(2 / len(deviations) / n_dimensions)
    is_flat = reach > _FIRM_REACH and gain < _CHANCE * standard_error and position < _FLAT
    is_flat &= overlap > _WIDE_OVERLAP  # a noisier platform lowers the coherence too
    disagreement = _disagreement(profile, alignment)
    is_contradicted = False
    if disagreement is not None:
        position -= disagreement - _USUAL_DISAGREEMENT
        is_contradicted = disagreement > _CLEAR_DISAGREEMENT and position < _REFUSED_BELOW
    return Evidence(bool(is_flat or is_contradicted), bool(position < _DOUBTED_BELOW), doubt)


def _clustering(profile: Profile, alignment: Alignment, deviations: Floats) -> float:
    """The share of the variance of the discriminant's scores that lies between the classes that it calls."""
    points = deviations @ (alignment.weights * alignment.factors).T
    calls = (points + alignment.mix @ centre_scores(profile, alignment.weights)).argmax(axis=1)
    between = sum((points[calls == k].sum(axis=0) ** 2).sum() / np.count_nonzero(calls == k) for k in set(calls))
    return float(min(between / max((points**2).sum(), 1e-100), 1))


def _coherences(profile: Profile, deviations: Floats) -> tuple[float, float, float]:
    """The variance of a score of standardised genes, over what independent genes would give it.

    In the cohort, within a training class, and in an even mix of the training classes.
    """
    spreads = _even_spreads(profile)
    weights = profile.discriminant() * spreads
    independent = max((weights**2).sum(), 1e-100)

    def within_class(scaled: Floats) -> float:
        return ((profile.axes @ scaled.T) ** 2).sum() + (scaled**2 * profile.unique_shares).sum()

    observed = (deviations @ (weights / np.maximum(deviations.std(axis=0), 1e-100)).T).var(axis=0).sum()
    between = (profile.centres / spreads @ weights.T).var(axis=0).sum()
    mixed = within_class(weights * profile.spreads / spreads) + between
    # The weights avoid the axes of the very samples that they were fitted to, so `within` reads low.
    within = max(within_class(weights) / independent, 1)
    return max(observed / independent, 1e-9), within, max(mixed / independent, 1e-9)


def _disagreement(profile: Profile, alignment: Alignment) -> float | None:
    """How far the mix that the genes' levels suggest is from the estimated one. None if the levels say nothing."""
    levels = profile.centres.mean(axis=0)
    if len(levels) < _FEWEST_FOR_LEVELS or not (np.ptp(levels) and np.ptp(alignment.means)):
        return None
    if np.corrcoef(levels, alignment.means)[0, 1] < _LEVELS_CARRY:
        return None
    design = np.column_stack([np.ones(len(levels)), levels, (profile.centres[1:] - profile.centres[0]).T])
    _, slope, *shifts = np.linalg.lstsq(design, alignment.means)[0]
    # The slope reads low where platforms differ, and the ratio of the SDs bounds it.
    shares = np.array([-sum(shifts), *shifts]) / max(slope, 0.8 / np.median(alignment.factors))
    return float(np.abs(shares + 1 / len(shares) - alignment.mix).sum() / 2)


def _even_spreads(profile: Profile) -> Floats:
    return profile.moments(np.full(len(profile.centres), 1 / len(profile.centres)))[1]
