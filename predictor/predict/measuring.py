"""From a new file to the values that a predictor checks and scores, on the scale that it was trained on."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from predictor.arrays import Array, Floats
from predictor.biology.ids import GeneMap
from predictor.data_types import mark_gaps
from predictor.fitting.model import Model
from predictor.fitting.readings import UNLOGGED
from predictor.predict.matching import Found, GeneReport, check_genes
from predictor.predict.parts import Parts, takes_any_scale
from predictor.predict.scale import Distortion, gene_gaps
from predictor.predict_options import PredictOptions
from predictor.read import Table
from predictor.study.genes import gather, repeats_note
from predictor.study.matrix import table_data_type
from predictor.transforms import apply_transform, fill_floors

_LOGGING = ("log2", "log2-floor", "asinh")  # these turn a factor into a shift, but for their floors
_CLEAR_LIKENESS = 0.3
_CHANCE_LIKENESS = 0.1
_FEWEST_FOR_LEVELS = 50  # genes


@dataclass(eq=False)
class Measured:
    values: Floats  # samples x the reference's genes
    present: Array  # which of those genes the file has
    genes: GeneReport
    data_type: str  # what the file was taken for
    readings: Floats | None = None  # the model's genes as read, if it takes those
    distortion: Distortion | None = None  # what is left of it in `values`
    marks: dict[str, Array] = field(default_factory=dict)  # by flag
    notes: list[str] = field(default_factory=list)
    is_scrambled: Array | bool = False  # on the training scale, but with its values under the wrong genes


def measure(parts: Parts, table: Table, options: PredictOptions, gene_map: GeneMap | None) -> Measured:
    """Raises `Mismatch` if the file lacks genes that it needs."""
    found = Found.of(parts, parts.measured_genes, table.genes, gene_map)
    present = np.array([bool(sources) for sources in found.matches.sources])
    report = found.report(parts.signature)
    notes = check_genes(parts, found, report, options, len(table.samples))
    notes += found.notes() + repeats_note(table.genes, parts.sums_repeats)
    marks = {"missing-genes": np.full(len(table.samples), bool(report.absent) and not parts.takes_any_scale)}

    def read_as(data_type: str) -> Floats:
        values = mark_gaps(table.values, data_type) if parts.reads_gap_codes else table.values
        return gather(values, found.matches.sources, parts.sums_repeats, slice(None))

    if parts.takes_readings:
        choices = {data_type: read_as(data_type) for data_type in _possible_types(parts, table, options)}
        data_type = _likeliest_type(parts, choices)
        values = own_levels(parts.model, choices[data_type], data_type)
        return Measured(values, present, report, data_type, choices[data_type], None, marks, notes)

    raw = read_as(parts.data_type)
    if parts.whole_list:
        marks["incomplete"] = parts.whole_list.is_incomplete(raw)
    # No shift or factor turns logs into unlogged values, though it can make their mean and spread agree.
    is_same_kind = (table_data_type(table, options.data_type) in UNLOGGED) == (parts.data_type in UNLOGGED)
    places = {gene: place for place, gene in enumerate(found.wanted)}
    chosen = [places[gene] for gene in parts.reference.genes]
    reference_columns = [places[gene] for gene in parts.reference_genes]
    floors = {gene: floor for gene, floor in parts.floors.items() if gene in places and present[places[gene]]}

    def transformed(samples: Floats) -> Floats:
        values = np.array(
            [apply_transform(parts.transform, row[None], reference_columns)[0, chosen] for row in samples]
        )
        fill_floors(values, parts.reference.genes, floors)
        return values

    values = transformed(raw)
    distortion = distortion_of(parts, values)
    is_clear = parts.scale.is_clear(distortion, parts.novelty, values)
    rows = is_clear & parts.scale.corrects & is_same_kind
    if not parts.reference.has_levels:  # another platform's levels, once shrunk, would pass for noise
        rows &= parts.scale.is_unstretched(distortion)
    if rows.any():
        values[rows] = _corrected(parts, raw[rows], transformed)
        distortion = distortion_of(parts, values)
    marks["rescaled"] = rows
    measured = Measured(values, present[chosen], report, parts.data_type, None, distortion, marks, notes)
    # Ranks have the training data's distribution whatever they are ranks of.
    if is_same_kind and parts.transform != "rank":
        measured.is_scrambled = ~is_clear & _are_shuffled(parts, values)
    return measured


def _corrected(parts: Parts, raw: Floats, transformed: Callable[[Floats], Floats]) -> Floats:
    """The transformed values of these samples, without their distortion."""
    values = transformed(raw)
    if parts.transform not in _LOGGING:
        return distortion_of(parts, values).undo(values)
    for _ in range(4):  # a floor hides part of a factor
        raw = raw * 2 ** -distortion_of(parts, values).shifts[:, None]
        values = transformed(raw)
    return values


def distortion_of(parts: Parts, values: Floats) -> Distortion:
    return parts.scale.distortion(parts.reference, parts.novelty, values, stretches=parts.transform == "none")


def can_be_corrected(transform: str) -> bool:
    """The other transforms take a factor out by themselves."""
    return transform in ("none", *_LOGGING)


def own_levels(model: Model, readings: Floats, data_type: str) -> Floats:
    """The values by which a model that takes readings is checked. They are as indifferent to scale as it is."""
    levels = model.levels(readings, data_type)
    return apply_transform("rank", levels) if takes_any_scale(model) else levels


def likeness(values: Floats, pattern: Floats) -> Floats:
    """Each sample's correlation with a pattern, over the genes that it has. 0 where either is flat."""
    known = ~np.isnan(values)
    sizes = np.maximum(known.sum(axis=1, keepdims=True), 1)
    sides = [np.where(known, side, 0) for side in (values, pattern)]
    first, second = (known * (side - side.sum(axis=1, keepdims=True) / sizes) for side in sides)
    return (first * second).sum(axis=1) / np.sqrt((first**2).sum(axis=1) * (second**2).sum(axis=1) + 1e-100)


def _are_shuffled(parts: Parts, values: Floats) -> Array:
    """Samples that share their genes' levels neither with training nor, as another platform's do, with each other."""
    is_broad = np.count_nonzero(~np.isnan(values), axis=1) >= _FEWEST_FOR_LEVELS
    is_unlike = np.abs(likeness(values, parts.reference.means)) < _CLEAR_LIKENESS
    lost = parts.reference.has_levels & is_broad & is_unlike
    if np.count_nonzero(lost) < 2:
        return np.zeros(len(values), bool)
    neighbours = likeness(values[lost], np.nan_to_num(np.roll(values[lost], 1, axis=0)))
    return lost & (np.median(neighbours) < _CHANCE_LIKENESS)


def _possible_types(parts: Parts, table: Table, options: PredictOptions) -> list[str]:
    """A file of a few genes says little about its kind, so the training data's kind is tried too."""
    if options.data_type != "auto":
        return [options.data_type]
    judged = table_data_type(table)
    others = ("log",) if parts.takes_any_scale and judged == "ct" else ()
    return list(dict.fromkeys((judged, parts.data_type, *others)))


def _likeliest_type(parts: Parts, choices: dict[str, Floats]) -> str:
    """The kind under which the genes' levels are most as in training. The first is the one judged from the values."""
    levels = {kind: own_levels(parts.model, readings, kind) for kind, readings in choices.items()}
    levels = {kind: values for kind, values in levels.items() if np.isnan(values).mean() < 1} or levels
    if not parts.takes_any_scale:
        return min(reversed(levels), key=lambda kind: gene_gaps(parts.novelty, levels[kind], len(parts.signature))[1])
    judged = next(iter(levels))
    fits = {kind: np.median(likeness(values, parts.reference.means)) for kind, values in levels.items()}
    return max(fits, key=fits.__getitem__) if fits[judged] < -_CLEAR_LIKENESS else judged
