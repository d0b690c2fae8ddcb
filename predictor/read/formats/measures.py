"""Several measures for each sample, such as a signal and its p-value, of which one is read."""

import re
from collections import Counter, defaultdict

import numpy as np

from predictor.errors import InputError
from predictor.messages import listing, quote
from predictor.read.names import bare, is_named, measure_rank, series
from predictor.read.plan import Plan

Measures = dict[str, dict[int, str]]  # measure -> column -> sample, which is "" in a file of one sample

_BETWEEN_WORDS = re.compile(r"[\s._:|(\[-]+")
_ALSO_NAME_SAMPLES = {"ct", "cq", "cp", "crt", "area"}  # CT_1 is a control


def by_sample(plan: Plan, columns: list[int]) -> Measures:
    """The measures, if any, in headings such as "LFQ intensity S1" and "S1.AVG_Signal", or "TPM" alone."""
    measures: Measures = defaultdict(dict)
    for column in columns:
        sample, measure = split_heading(plan, column)
        if measure and sample and not is_named(sample, "statistic"):
            measures[measure][column] = sample
    # An unknown word is a measure only if another one goes with just the same samples.
    alike = Counter(frozenset(samples.values()) for samples in measures.values())
    measures = {
        measure: samples
        for measure, samples in measures.items()
        if measure_rank(measure) or _is_asked_for(plan, measure) or alike[frozenset(samples.values())] > 1
    }
    if len(measures) == 1:
        [samples] = measures.values()
        rest = Counter(series(plan.names[column]) for column in columns if column not in samples)
        largest = max([size for pattern, size in rest.items() if pattern], default=0)
        are_replicates = largest > 1 and all(map(str.isdecimal, samples.values()))  # signal_1 beside noise_1
        is_outnumbered = are_replicates or len(samples) < max(2, largest)
        if is_outnumbered or (not rest and not plan.hints.value_column):
            measures = {}
    if measures:
        return measures
    asked = plan.find(plan.hints.value_column)
    alone = {plan.label(at): {at: ""} for at in columns if measure_rank(plan.names[at]) or at == asked}
    n_known = len(alone) + sum(why != "text" for why in plan.skipped.values())
    is_one_sample = asked in columns or (n_known > 1 and n_known > len(columns) - len(alone))
    if plan.hints.value_column and not (alone and is_one_sample):
        plan.log.warnings.append(f"There is no measure {quote(plan.hints.value_column)}, so all values were read.")
    return alone if is_one_sample else {}


def split_heading(plan: Plan, column: int) -> tuple[str, str]:
    """The sample and the measure: a known one at either end, else whatever stands beside a name from the sheet."""
    name = plan.names[column]
    if measure_rank(name) or len(name) > 300:
        return "", name
    halves = [(name[: gap.start()], name[gap.end() :].rstrip(")]")) for gap in _BETWEEN_WORDS.finditer(name)]
    readings = [(sample, measure) for half in halves if all(half) for sample, measure in (half, half[::-1])]
    known = [
        (sample, measure)
        for sample, measure in readings
        if _is_asked_for(plan, measure) or (measure_rank(measure) and bare(measure) not in _ALSO_NAME_SAMPLES)
    ]
    if known:
        return max(known, key=lambda reading: len(reading[1]))
    listed = [pair for pair in readings if not any(map(str.isdecimal, pair)) and pair[0] in plan.hints.samples]
    return max(listed, key=lambda reading: len(reading[0]), default=(name, ""))


def choose(plan: Plan, measures: Measures) -> dict[int, str]:
    """The columns of the measure that was asked for, else of the best one that is filled in."""

    def merit(measure: str) -> tuple[bool, bool, int, int]:
        is_filled = bool(np.nan_to_num(plan.numbers[:, list(measures[measure])]).any())
        is_whole = 2 * len(measures[measure]) > max(map(len, measures.values()))
        # The first genes of a single sample may well have no reads.
        is_usable = is_whole and (is_filled or len(measures[measure]) == 1)
        return _is_asked_for(plan, measure), is_usable, measure_rank(measure), len(measures[measure])

    plan.measures = sorted(measures, key=merit, reverse=True)
    best = plan.measures[0]
    if not _is_asked_for(plan, best) and (plan.hints.value_column or not (measure_rank(best) or len(measures) == 1)):
        lack = f"has no measure {quote(plan.hints.value_column)}" if plan.hints.value_column else "has several measures"
        raise InputError(f"it {lack}. Choose the values to read from {listing(plan.measures)}.", "value_column")
    plan.skip((column for measure in plan.measures[1:] for column in measures[measure]), "another measure")
    plan.layout += f", with the values of {quote(best)}"
    return measures[best]


def _is_asked_for(plan: Plan, measure: str) -> bool:
    return plan.hints.value_column is not None and bare(measure) == bare(plan.hints.value_column)
