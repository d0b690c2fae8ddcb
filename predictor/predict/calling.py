"""Calling new samples. A call rests on its own sample alone; only a refusal looks at the whole file."""

from typing import TYPE_CHECKING

import numpy as np

from predictor.arrays import Array, Floats
from predictor.errors import InputError
from predictor.messages import count, listing
from predictor.predict.matching import check_signature, find_genes, id_examples
from predictor.predict.prediction import FLAGS, Prediction
from predictor.predict.scale import scale_refusal
from predictor.predict.truth import find_units, true_labels
from predictor.read import Table
from predictor.scoring.calibration import probabilities
from predictor.study import columns
from predictor.study.genes import gather, repeats_note
from predictor.transforms import apply_transform

if TYPE_CHECKING:
    from predictor.predict.predictor import Predictor

_MOST_BLANK = 0.2
# The flags that also get a line among the warnings, for those who read only the calls.
_WARNED = {
    "no-call": "No call for {}, with over 20% of the signature genes blank",
    "unlike-training": "Flagged {} as unlike the training data",
    "in-training": "Found {} that the predictor was trained on, which cannot count as a test of it",
}


def call_samples(
    predictor: "Predictor", table: Table, class_column: str | None, allow_missing_genes: bool, allow_other_scale: bool
) -> Prediction:
    model, reference, size = predictor.model, predictor.reference, len(predictor.model.genes)
    table = columns.with_annotations(table, class_column)
    labels, label_notes = true_labels(table, class_column, model.classes)
    values, present, marks, notes = _reference_values(predictor, table, allow_missing_genes)

    blank = np.isnan(values[:, :size][:, present[:size]]).sum(axis=1)
    called = blank <= _MOST_BLANK * present[:size].sum()
    marks["no-call"], marks["imputed"] = ~called, called & (blank > 0)
    marks["other-scale"], scale_notes = _check_scale(predictor, table, values, allow_other_scale)
    marks["unlike-training"] = called & predictor.novelty.flags(values, size)
    marks["in-training"] = predictor.fingerprints.recognise(reference, values)
    notes += scale_notes + label_notes + _flag_notes(table.samples, marks)
    validated = np.zeros(len(values), bool)
    if labels:
        marks["unknown-class"] = np.array([label not in (None, *model.classes) for label in labels])
        validated = np.array([label in model.classes for label in labels]) & called & ~marks["in-training"]
        if not predictor.fingerprints.can_check(present):
            notes.append("The file has too few genes to check whether any of its samples were in the training data.")

    scores = _scores(predictor, values[:, :size])
    return Prediction(
        samples=table.samples,
        classes=model.classes,
        positive=predictor.positive,
        candidate=model.candidate,
        calls=tuple(model.classes[k] if has else None for k, has in zip(scores.argmax(axis=1), called, strict=True)),
        probabilities=np.where(called[:, None], probabilities(scores, predictor.slope), np.nan),
        flags=tuple(tuple(flag for flag in FLAGS if flag in marks and marks[flag][at]) for at in range(len(values))),
        warnings=(*table.warnings, *notes),
        labels=labels,
        validated=validated,
        units=find_units(table, labels, values),
    )


def _reference_values(
    predictor: "Predictor", table: Table, allow_missing_genes: bool
) -> tuple[Floats, Array, dict[str, Array], list[str]]:
    """The transformed samples x reference genes, which of those genes the file has, flags and notes."""
    sources = find_genes(predictor.genes, table.genes)
    places = {gene: index for index, gene in enumerate(predictor.genes)}
    chosen = [places[gene] for gene in predictor.reference.genes]
    present, signature = np.array([bool(found) for found in sources]), predictor.model.genes
    examples = id_examples(predictor.reference.genes, table.genes)
    if predictor.whole_list and present.any():
        predictor.whole_list.check(present, predictor.transform, examples)
    absent = [gene for gene in signature if not present[places[gene]]]
    notes = check_signature(signature, absent, examples, allow_missing_genes)
    notes += repeats_note(table.genes, predictor.sums_repeats)

    raw = gather(table.values, sources, predictor.sums_repeats, slice(None))
    marks = {"missing-genes": np.full(len(raw), bool(absent))}
    if predictor.whole_list:
        marks["incomplete"] = predictor.whole_list.is_incomplete(raw)
    values = np.array([apply_transform(predictor.transform, sample[None])[0, chosen] for sample in raw])
    return values, present[chosen], marks, notes


def _check_scale(predictor: "Predictor", table: Table, values: Floats, allowed: bool) -> tuple[Array, list[str]]:
    if predictor.transform == "rank":  # ranks are the same on every scale
        return np.zeros(len(values), bool), []
    flagged, cause = predictor.scale.check(predictor.reference, len(predictor.model.genes), values)
    cause = cause or predictor.scale.other_kind(table.values)
    if cause is None:
        return flagged, []
    mismatch = predictor.scale.mismatch(table.values, cause)
    if not allowed:
        raise scale_refusal(mismatch)
    return np.ones(len(values), bool), [f"{mismatch} The predictor's error and probabilities no longer hold."]


def _scores(predictor: "Predictor", values: Floats) -> Floats:
    with np.errstate(all="ignore"):
        scores = predictor.model.scores(values)
    if not np.isfinite(scores).all():
        raise InputError("The predictor gives no usable score for these values. It may be damaged.", "predictor")
    return scores


def _flag_notes(samples: tuple[str, ...], marks: dict[str, Array]) -> list[str]:
    notes = []
    for flag, sentence in _WARNED.items():
        if names := [samples[index] for index in np.flatnonzero(marks[flag])]:
            notes.append(f"{sentence.format(count(len(names), 'sample'))}: {listing(names)}.")
    return notes
