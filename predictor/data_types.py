"""The kind of data, and what follows from it: the codes for a gap, the merging of repeated ids and the transform."""

import numpy as np

from predictor.arrays import Array, Floats

DATA_TYPES = {
    "counts": "read counts",
    "intensities": "unlogged values such as intensities, TPM or FPKM",
    "log": "log-scale values",
    "ct": "qPCR Ct values",
}

_MOST_SAMPLES = 60  # the bulk shows in this many
_CODES = (999, 9999, 99999)  # what instruments and people write for "no value", with either sign
_ABOVE_LOGS = 50  # no logged value or cycle number is larger
_USUAL_CT = (18, 38)
_LAST_CYCLES = (35, 40, 45, 50)
_MOST_ASSAYS = 1000  # on a qPCR card
_LEAST_PEAK = 1000  # where nearly every measured value is above this, 0 is no measurement
_MOST_READS = 300_000  # for the median gene of a sample


def judge_data_type(values: Floats, asked: str = "auto") -> str:
    """One of `DATA_TYPES` for samples x genes values, from their bulk. Any `asked` but `auto` is returned as it is."""
    if asked != "auto":
        return asked
    sketch = _sketch(values)
    sketch[np.isin(np.abs(sketch), _CODES)] = np.nan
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
        coded = (values <= 0) | (values > _ABOVE_LOGS) | _at_last_cycle(values)
    elif data_type == "log":
        coded = np.isin(values, (*_CODES, *np.negative(_CODES))) if _size(values) >= _CODES[0] else np.False_
        coded = coded | _lone_zeros(values, _USUAL_CT[0] - 4)
    else:
        coded = _lone_zeros(values, _LEAST_PEAK)
    return np.where(coded, np.nan, values) if coded.any() else values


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
    sketch = _sketch(values)
    known = sketch[~np.isnan(sketch)]
    if np.count_nonzero(known < 0) <= 0.01 * known.size:
        return "log2"
    return "log2-floor" if np.median(known) > 20 else "asinh"


def _sketch(values: Floats) -> Floats:
    """A copy of evenly spaced samples."""
    return np.array(values[:: -(-len(values) // _MOST_SAMPLES) or 1], np.float64)


def _size(values: Floats) -> float:
    return max(np.fmax.reduce(values, axis=None, initial=0), -np.fmin.reduce(values, axis=None, initial=0))


def _is_large(sketch: Floats) -> bool:
    """Whether many genes pass what a log can be, or a tail of them does. A few stray columns are no tail."""
    tops = np.fmax.reduce(sketch)
    varying = tops[np.isfinite(tops) & (tops != 0)]
    n_above = np.count_nonzero(varying > _ABOVE_LOGS)
    if n_above > len(varying) / 3:
        return True
    n_near = np.count_nonzero(varying > 20) - n_above
    is_skewed = np.median(varying) < 20 or np.median(sketch[sketch > 0]) < _USUAL_CT[0]
    return bool(n_above >= 3 and n_near >= n_above / 3 and is_skewed)


def _is_counts(sketch: Floats, measured: Floats, is_large: bool) -> bool:
    if np.mean(measured < 0) > 0.001 or np.median(measured) > _MOST_READS:
        return False
    if np.any(sketch == 0) and np.quantile(measured, 0.01) > _LEAST_PEAK:
        return False
    if not _is_often_whole(measured):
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


def _is_often_whole(measured: Floats) -> bool:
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
    return bool(spread_out > max(0.05, tenths / 2) and np.mean(small == np.floor(small)) > 0.05)


def _is_ct(sketch: Floats, measured: Floats) -> bool:
    low, middle = np.quantile(measured, (0.05, 0.5))
    # Logged protein intensities lie in the same range, but are far more numerous, or have 0 for a gap.
    is_assay = sketch.shape[1] <= _MOST_ASSAYS and np.mean(sketch == 0) < 0.01
    return bool(is_assay and low > 5 and _USUAL_CT[0] <= middle <= _USUAL_CT[1])


def _lone_zeros(values: Floats, least: float) -> Array:
    """The zeros, if they lie far below nearly all that was measured."""
    sketch = _sketch(values)
    measured = sketch[np.isfinite(sketch) & (sketch != 0)]
    is_apart = measured.size and np.quantile(measured, 0.01) > least
    return values == 0 if is_apart else np.zeros((1, 1), bool)


def _at_last_cycle(values: Floats) -> Array:
    """Wells that never crossed the threshold are often given the number of the run's last cycle."""
    cycles = np.where(values <= _ABOVE_LOGS, values, np.nan)
    highest = np.fmax.reduce(cycles, axis=1, keepdims=True)
    at_top = (cycles == highest) & (highest == np.floor(highest))
    is_repeated = at_top.sum(axis=1, keepdims=True) > 1
    return at_top & (np.isin(highest, _LAST_CYCLES[1:]) | (is_repeated & (highest >= _LAST_CYCLES[0])))
