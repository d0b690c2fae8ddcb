"""The kind of data, and what follows from it: the codes for a gap, the merging of repeated ids and the transform."""

import numpy as np

from predictor.arrays import Array, Floats
from predictor.columnwise import centred, column_means
from predictor.transforms import FLOORS

DATA_TYPES = {
    "counts": "read counts",
    "intensities": "unlogged values such as intensities, TPM or FPKM",
    "log": "log-scale values",
    "ct": "qPCR Ct values",
}

MOST_FAILED = 1 / 3  # where more of the values are absent, absence is a reading and no failure

MOST_SAMPLES = 60  # the bulk shows in this many, or with many genes in fewer
_FEWEST_SAMPLES = 8
_ENOUGH_VALUES = 100_000
_CODES = (999, 9999, 99999)  # what instruments and people write for "no value", with either sign
ABOVE_LOGS = 50  # no logged value or cycle number is larger
_USUAL_CT = (18, 38)
_LAST_CYCLE = 40  # of most runs
_LATE_CYCLE = 35
_MOST_ASSAYS = 1000  # on a qPCR card
_LEAST_PEAK = {"intensities": 1000, "log": 12}  # where nearly every measured value is above this, 0 is no measurement
_MOST_FLOORED = 0.4  # the share of background on a whole-genome array
_MOST_READS = 300_000  # for the median gene of a sample


def judge_data_type(values: Floats, asked: str = "auto") -> str:
    """One of `DATA_TYPES` for samples x genes values, from their bulk. Any `asked` but `auto` is returned as it is."""
    if asked != "auto":
        return asked
    sketch = some_samples(values)
    sketch[_far_codes(sketch)] = np.nan
    measured = sketch[np.isfinite(sketch) & (sketch != 0)]
    if not measured.size:
        return "log"
    is_large = _is_large(sketch)
    if _is_counts(sketch, measured, is_large):
        return "counts"
    if is_large:
        return "intensities"
    return "ct" if _is_ct(sketch, measured) else "log"


def mark_gaps(values: Floats, data_type: str) -> Floats:
    """The values with NaN for this kind of data's codes for a gap. The very array, if it has none."""
    if data_type == "counts":
        return values
    if data_type == "ct":
        coded = (values <= 0) | (values > ABOVE_LOGS) | _at_last_cycle(values)
    else:
        coded = values == 0 if has_detection_limit(values, data_type) else np.zeros((1, 1), bool)
    if data_type == "log" and _size(values) >= _CODES[0]:
        coded = coded | np.isin(np.abs(values), _CODES)
    return np.where(coded, np.nan, values) if coded.any() else values


def has_detection_limit(values: Floats, data_type: str) -> bool:
    """Whether these are Ct values or peak intensities, logged or not, in which a gap may mean too little to see."""
    return data_type == "ct" or (data_type in _LEAST_PEAK and _lies_above(values, _LEAST_PEAK[data_type]))


def sums_repeats(data_type: str) -> bool:
    """Whether rows with one id are parts of a count, to be summed, rather than measurements, to be averaged."""
    return data_type == "counts"


def choose_transform(values: Floats, data_type: str = "auto", has_reference: bool = False) -> str:
    """What the transform `auto` stands for. `has_reference` says that reference genes are named."""
    data_type = judge_data_type(values, data_type)
    if data_type == "ct":
        return "delta-ct"
    if data_type == "log":
        return "centre" if has_reference else "none"
    if has_reference:
        return "log-ratio"
    if data_type == "counts":
        return "log-cpm"
    sketch = some_samples(values)
    known = sketch[~np.isnan(sketch)]
    if np.count_nonzero(known < 0) <= 0.01 * known.size:
        return "log2"
    return "log2-floor" if np.mean(known < FLOORS["log2-floor"]) < _MOST_FLOORED else "asinh"


def some_samples(values: Floats, most: int | None = None) -> Floats:
    """A copy of enough samples to show the bulk, spread by the golden ratio so that no pattern of classes hides one."""
    most = most or min(max(_ENOUGH_VALUES // max(values.shape[1], 1), _FEWEST_SAMPLES), MOST_SAMPLES)
    spread = np.argsort(np.arange(len(values)) * (5**0.5 - 1) / 2 % 1)
    return np.array(values[np.sort(spread[:most])], np.float64)


def _far_codes(sketch: Floats) -> Array:
    """The usual codes for no value, also where they were shifted along with Ct values and lie far from all else."""
    sizes = np.abs(sketch)
    n_small = np.count_nonzero((sizes > 0) & (sizes <= ABOVE_LOGS))
    is_near = np.abs(sizes - _CODES[0]) < ABOVE_LOGS
    n_others = np.count_nonzero((sizes > ABOVE_LOGS) & ~is_near)
    return np.isin(sizes, _CODES) | (is_near & (n_small > is_near.sum() > n_others))


def _size(values: Floats) -> float:
    return max(np.fmax.reduce(values, axis=None, initial=0), -np.fmin.reduce(values, axis=None, initial=0))


def _is_large(sketch: Floats) -> bool:
    """Whether many genes pass what a log can be, or a tail of them does. A few stray columns are no tail."""
    tops = np.fmax.reduce(sketch)
    varying = tops[np.isfinite(tops) & (tops != 0)]
    n_above = np.count_nonzero(varying > ABOVE_LOGS)
    if n_above > len(varying) / 3:
        return True
    n_near = np.count_nonzero(varying > 20) - n_above
    is_skewed = np.median(varying) < 20 or np.median(sketch[sketch > 0]) < _USUAL_CT[0]
    return bool(n_above >= 3 and n_near >= n_above / 3 and is_skewed)


def _is_counts(sketch: Floats, measured: Floats, is_large: bool) -> bool:
    if np.mean(measured < 0) > 0.001 or np.median(measured) > _MOST_READS:
        return False
    if np.any(sketch == 0) and np.quantile(measured, 0.01) > _LEAST_PEAK["intensities"]:
        return False
    if not _is_often_whole(measured, sketch.shape[1]):
        return False
    if is_large:
        return True
    # Small whole numbers may be scores, genotypes or rounded logs. Counts scatter at least as Poisson's law says.
    if len(np.unique(measured)) < 4:
        return False
    complete = sketch[:, ~np.isnan(sketch).any(axis=0) & (sketch > 0).any(axis=0)]
    if len(complete) < 3 or not complete.size:
        return bool(np.mean(measured == 1) > 0.01)
    return bool(np.median(complete.var(axis=0, ddof=1) / np.abs(complete).mean(axis=0)) > 0.7)


def _is_often_whole(measured: Floats, n_genes: int) -> bool:
    """Estimated counts are whole wherever no read is shared between genes: far more often than rounding explains."""
    whole = measured == np.floor(measured)
    if whole.mean() > 0.9:
        return True
    fractions = measured[~whole]
    tenths = np.mean(np.abs(fractions * 10 - np.round(fractions * 10)) < 1e-6) * (1 - whole.mean())
    # A floor or a ceiling is one whole number, many times over.
    repeats = np.unique(measured[whole], return_counts=True)[1]
    spread_out = (repeats.sum() - np.sort(repeats)[-2:].sum()) / len(measured)
    small = measured[measured < np.median(measured)]  # large values are whole when few digits are written
    return bool(spread_out > max(0.05, tenths / 2, min(5 / n_genes, 0.25)) and np.mean(small == np.floor(small)) > 0.05)


def _is_ct(sketch: Floats, measured: Floats) -> bool:
    low, middle = np.quantile(measured, (0.05, 0.5))
    # Logged protein intensities lie in the same range, but are far more numerous, or have 0 for a gap.
    is_assay = sketch.shape[1] <= _MOST_ASSAYS and np.mean(sketch == 0) < 0.01
    return bool(is_assay and low > 5 and _USUAL_CT[0] <= middle <= _USUAL_CT[1] and not _low_values_scatter(sketch))


def _low_values_scatter(sketch: Floats) -> bool:
    """Little is measured less exactly than much. So among logs the low genes scatter most, and among Ct the high."""
    if len(sketch) < 3 or sketch.shape[1] <= 20:
        return False
    ranks = np.argsort(np.argsort([column_means(sketch), (centred(sketch) ** 2).mean(axis=0)], kind="stable"))
    correlation = np.asarray(np.corrcoef(ranks))[0, 1]
    return bool(correlation * np.sqrt(sketch.shape[1]) < -3.5)  # standard errors


def _lies_above(values: Floats, least: float) -> bool:
    """Whether nearly all values but the zeros do."""
    sketch = some_samples(values)
    measured = sketch[np.isfinite(sketch) & (sketch != 0)]
    return bool(measured.size and np.mean(measured <= least) < 0.01)


def _at_last_cycle(values: Floats) -> Array:
    """Wells that never crossed the threshold are often given the number of the run's last cycle."""
    cycles = np.where(values <= ABOVE_LOGS, values, np.nan)
    highest = np.fmax.reduce(cycles, axis=1, keepdims=True)
    at_top = cycles == highest
    is_whole = highest == np.floor(highest)
    is_repeated = at_top.sum(axis=1, keepdims=True) > 2 - is_whole
    is_shared = (highest == np.fmax.reduce(highest, axis=None)) & is_whole
    is_code = (is_whole & (highest >= _LAST_CYCLE)) | is_repeated | (is_shared & (is_shared.sum() > 2))
    return at_top & is_code & (highest >= _LATE_CYCLE)
