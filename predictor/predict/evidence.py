"""What a cohort shows, without its labels, of holding more than one class.

Standardising would split a cohort of one class just as it sorts a mixed one. On a platform like the training one, the
genes' levels tell them apart. On any other there are only hints: whether the genes vary together as they do between the
classes, and whether the samples fall into clusters.
"""

from typing import NamedTuple

import numpy as np

from predictor.arrays import Array, Floats, Ints
from predictor.columnwise import centred
from predictor.predict.alignment import Alignment, centre_scores
from predictor.predict.profile import Profile
from predictor.study.genes import gather

_LEADING_GENES = 150  # the rest of a profile may be noise, which would drown a few dozen shifted genes
_LEAST_REACH = 0.3  # in log variance; classes that differ less leave no trace to look for
_REAL_COHERENCE = 2  # below this, clusters may be the alignment's own making
_FLAT = 0.22  # of the way from one training class's coherence to an even mix's

# A logistic regression for one class, fitted to the cohorts of benchmarks/cohorts.py, and to parts of those and others.
_BASE_ODDS = -6.4
_PER_LOG_OVERLAP = 2.05
_PER_POSITION = -3.1
_PER_CHANCE = 17.0  # times 1 / sqrt(samples): few samples fall into clusters by luck
_PER_LARGEST_SHARE = 9.1
_REFUSED_ODDS = 0.7
_DOUBTED_ODDS = -1.0

_FEWEST_FOR_LEVELS = 20
_LEVELS_CARRY = 0.45  # the correlation of the genes' means with those of training, apart from the classes
_NEAR_BORDER = 0.05  # in distances between the class centres
_CLASSES_APART = 0.75  # groups this far apart are two classes, wherever a batch has moved them
_MARGIN_PER_MISFIT = 0.4
_DOUBT_PER_OVERLAP = 0.45


class Evidence(NamedTuple):
    seems_one_class: bool
    may_be_one_class: bool
    doubt: float  # the share of a probability to give over to a guess, which grows as the clusters overlap


def weigh(whole: Profile, alignment: Alignment, columns: Floats) -> Evidence:
    profile = whole.take(np.array(alignment.genes))
    deviations = centred(gather(columns, alignment.sources, False, slice(None)))
    points = deviations @ (alignment.weights * alignment.factors).T
    scores = points + alignment.mix @ centre_scores(profile, alignment.weights)
    overlap = _overlap(points, scores.argmax(axis=1))
    doubt = _DOUBT_PER_OVERLAP * overlap
    if _levels_show_one_class(profile, alignment.means, deviations, scores):
        return Evidence(True, True, doubt)

    leading = profile.leading(_LEADING_GENES)
    observed, within, mixed = _coherences(profile.take(leading), deviations[:, leading])
    reach = np.log(mixed / within)
    if reach < _LEAST_REACH:
        return Evidence(False, False, doubt)
    position = np.clip(np.log(observed / within) / reach, -1, 1)  # 0 for one training class, and 1 for an even mix
    if observed < _REAL_COHERENCE and position < _FLAT:
        return Evidence(True, True, doubt)

    log_odds = (
        _BASE_ODDS
        + _PER_LOG_OVERLAP * np.log(max(overlap * (len(profile.centres) - 1), 1e-3))
        + _PER_POSITION * position
        + _PER_CHANCE / np.sqrt(len(deviations))
        + _PER_LARGEST_SHARE * alignment.mix.max()
    )
    return Evidence(bool(log_odds > _REFUSED_ODDS), bool(log_odds > _DOUBTED_ODDS), doubt)


def _overlap(points: Floats, calls: Ints) -> float:
    """The share of the variance of these centred scores that lies within the called classes."""
    between = sum((points[calls == k].sum(axis=0) ** 2).sum() / np.count_nonzero(calls == k) for k in set(calls))
    return float(max(1 - between / max((points**2).sum(), 1e-100), 0))


def _coherences(profile: Profile, deviations: Floats) -> tuple[float, float, float]:
    """The variance of a score of standardised genes, over what independent genes would give it.

    In the cohort, within a training class, and in an even mix of the training classes.
    """
    spreads = profile.moments(np.full(len(profile.centres), 1 / len(profile.centres)))[1]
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


def _levels_show_one_class(profile: Profile, means: Floats, deviations: Floats, scores: Floats) -> bool:
    """Whether the two groups that aligning would make lie on one class's side of the border, by their genes' levels.

    The less the levels resemble those of training, the further from the border both must lie.
    """
    if len(means) < _FEWEST_FOR_LEVELS or len(deviations) < 2 or not np.ptp(means):
        return False
    is_major, signs = _largest_against_rest(scores)
    contrast = signs @ profile.centres
    border = np.abs(signs) @ profile.centres / 2
    precisions = 1 / np.hypot(profile.spreads, profile.typical_spread)
    design = np.column_stack([np.ones(len(means)), contrast, border]) * precisions[:, None]
    (shift, _, slope), squares = _regress(design, means * precisions)
    _, squares_without_levels = _regress(design[:, :2], means * precisions)
    likeness = np.sqrt(max(1 - squares / max(squares_without_levels, 1e-100), 0))
    weights = signs @ profile.discriminant()
    if slope <= 0 or likeness < _LEVELS_CARRY or weights @ contrast <= 0:
        return False

    gain = slope / likeness  # a slope reads low where the platforms differ
    misfit = squares / gain**2 / ((contrast * precisions) ** 2).sum()
    places = (deviations @ weights + (means - shift - slope * border) @ weights) / (weights @ contrast) / gain
    major = places[is_major].mean()  # 0.5 at its own class's centre
    minor = places[~is_major].mean()  # -0.5 likewise
    return bool(major - minor < _CLASSES_APART and max(minor, -major) > _MARGIN_PER_MISFIT * misfit - _NEAR_BORDER)


def _largest_against_rest(scores: Floats) -> tuple[Array, Floats]:
    """Which samples get the commonest call; and by class, 1 for that call, less the shares of the others' calls."""
    calls = scores.argmax(axis=1)
    largest = np.bincount(calls).argmax()
    is_major = calls == largest
    if is_major.all():
        is_major[scores[:, largest].argmin()] = False
    is_largest = np.arange(scores.shape[1]) == largest
    others = np.where(is_largest, -np.inf, scores[~is_major]).argmax(axis=1)
    return is_major, is_largest - np.bincount(others, minlength=len(is_largest)) / len(others)


def _regress(design: Floats, values: Floats) -> tuple[Floats, float]:
    """The coefficients, and the residual sum of squares."""
    coefficients = np.linalg.lstsq(design, values)[0].astype(float)
    return coefficients, float(((values - design @ coefficients) ** 2).sum())
