"""Calling new samples. Unless the file is aligned, a call rests on its own sample, and only a refusal on the file."""

from collections.abc import Sequence

import numpy as np

from predictor.arrays import Array, Floats, Ints
from predictor.biology.ids import GeneMap
from predictor.data_types import DATA_TYPES
from predictor.dataset import Column
from predictor.errors import InputError
from predictor.fitting.decision import Decision
from predictor.messages import count, listing
from predictor.predict.chances import chances, check_prevalence
from predictor.predict.cohort import align_table, aligned_scores
from predictor.predict.measuring import Measured, measure
from predictor.predict.mismatch import Mismatch, travelling_remedies
from predictor.predict.parts import Parts
from predictor.predict.portable import UNTRUSTED, judge_pairs
from predictor.predict.prediction import FLAGS, Prediction
from predictor.predict.scale import gene_gaps
from predictor.predict.truth import find_truth, find_units
from predictor.predict_options import PredictOptions
from predictor.read import Table
from predictor.study import columns
from predictor.study.matrix import table_data_type

_MOST_BLANK = 0.2
_MOST_ESTIMATED = 0.5  # where the other genes stand in for blanks, and in qPCR, where failed wells are common
_MOST_CHANGED = 0.1  # the share of calls that may hang on a distortion of the whole file
# The flags that also get a line among the warnings, for those who read only the calls.
_WARNED = {
    "no-call": "No call for {}, with too many of the signature genes blank",
    "missing-covariate": "A covariate is blank or of an unknown category in {}",
    "rescaled": "Brought {} back to the training scale, since all values were off by one factor or shift",
    "unlike-training": "Flagged {} as unlike the training data",
    "in-training": "Found {} that the predictor was trained on, which cannot count as a test of it",
    "training-name": "Found {} named as in the training data, which make no fair test if they are the same samples",
}


def call_samples(parts: Parts, table: Table, options: PredictOptions, gene_map: GeneMap | None) -> Prediction:
    check_prevalence(parts, options.prevalence)
    classes = parts.model.classes
    covariate_names = parts.covariates.names if parts.covariates else []
    table = columns.with_annotations(table, options.class_column, *covariate_names)
    truth = find_truth(table, options.class_column, classes, covariate_names)
    covariates, lacks_covariate = parts.covariates.find(table) if parts.covariates else ([], False)
    if options.align:
        parts, measured = align_table(parts, table, options.data_type, gene_map)
    else:
        measured = measure(parts, table, options, gene_map)

    scores = _scores(parts, measured.values, measured, covariates)
    called = _mark_blanks(parts, measured)
    marks = measured.marks
    marks["missing-covariate"] = called & lacks_covariate
    doubt: Floats | float = parts.alignment.doubt if parts.alignment else 0.0
    if parts.takes_any_scale:
        doubt = _judge_pairs(parts, measured, called)
    elif not options.align:
        _check_scale(parts, table, measured, covariates, options)
        marks["unlike-training"] = called & parts.novelty.flags(
            measured.values, len(parts.signature), parts.takes_readings
        )
    _mark_training_samples(parts, table, measured, doubt > 0, is_validated=truth.labels is not None)

    validated = np.zeros(len(scores), bool)
    if truth.labels:
        marks["unknown-class"] = np.array([label not in (None, *classes) for label in truth.labels])
        validated = np.array([label in classes for label in truth.labels]) & called & ~marks["in-training"]
    return Prediction(
        samples=table.samples,
        classes=classes,
        positive=parts.positive,
        candidate=parts.model.candidate,
        calls=tuple(classes[k] if has else None for k, has in zip(_calls(parts, scores), called, strict=True)),
        probabilities=np.where(called[:, None], chances(parts, scores, doubt, options.prevalence), np.nan),
        flags=tuple(tuple(flag for flag in FLAGS if flag in marks and marks[flag][at]) for at in range(len(scores))),
        warnings=(*table.warnings, *measured.notes, *truth.notes, *_flag_notes(table.samples, marks)),
        labels=truth.labels,
        validated=validated,
        units=find_units(table, truth.labels, measured.values),
        route=_route(parts, options),
        predictor=parts,
        genes=measured.genes,
        data_name=table.sources.get("data", {}).get("name"),
        prevalence=options.prevalence,
        class_choices=truth.choices,
    )


def _route(parts: Parts, options: PredictOptions) -> str:
    if parts.alignment:
        return "aligned" if options.align else "saved-alignment"
    return "portable" if parts.takes_any_scale else "as-trained"


def _scores(parts: Parts, values: Floats, measured: Measured, covariates: Sequence[Column]) -> Floats:
    model = parts.model
    with np.errstate(all="ignore"):
        if measured.readings is not None:
            scores = model.scores(measured.readings[:, : len(model.genes)], measured.data_type)
        else:
            if parts.alignment and parts.profile:
                values = parts.alignment.apply(parts.profile, values, len(model.genes))
            values = values[:, : len(model.genes)]
            scores = aligned_scores(
                model, parts.covariates.residuals(values, covariates) if parts.covariates else values
            )
        if parts.covariates:
            scores = parts.covariates.scores(scores, covariates)
    if not np.isfinite(scores).all():
        raise InputError("The predictor gives no usable score for these values. It may be damaged.", "predictor")
    return scores


def _calls(parts: Parts, scores: Floats) -> Ints:
    positive = parts.model.classes.index(parts.positive) if parts.positive else 1
    return Decision(None, parts.threshold, positive).calls(scores)


def _mark_blanks(parts: Parts, measured: Measured) -> Array:
    """Returns which samples can be called."""
    size = len(parts.signature)
    blank = np.isnan(measured.values[:, :size][:, measured.present[:size]]).sum(axis=1)
    most = _MOST_ESTIMATED if parts.alignment or measured.data_type == "ct" else _MOST_BLANK
    called = blank <= most * measured.present[:size].sum()
    if measured.readings is not None:
        is_supported = parts.model.support(measured.readings, measured.data_type) > 0
        called = is_supported & (called | parts.takes_any_scale)
    measured.marks["no-call"] = ~called
    if parts.alignment:  # its other genes only lend a hand
        pairs = zip(parts.alignment.genes, parts.alignment.sources, strict=True)
        own = [column for gene, sources in pairs if gene < len(parts.model.genes) for column in sources]
        blank = np.isnan(measured.values[:, own]).sum(axis=1)
    # Pairs estimate nothing: a rule with a blank gene does not vote.
    measured.marks["imputed"] = called & (blank > 0) & (not parts.takes_any_scale)
    return called


def _judge_pairs(parts: Parts, measured: Measured, called: Array) -> Floats:
    is_untrusted, doubt = judge_pairs(parts, measured)
    measured.marks["other-scale"] = is_untrusted = is_untrusted & called
    if is_untrusted.any():
        measured.notes.append(UNTRUSTED.format(samples=count(int(is_untrusted.sum()), "sample")))
    return doubt


def _check_scale(
    parts: Parts, table: Table, measured: Measured, covariates: Sequence[Column], options: PredictOptions
) -> None:
    """Flag the samples that are on another scale, and refuse the file if it is as a whole."""
    measured.marks["other-scale"], gap = gene_gaps(
        parts.novelty, measured.values, len(parts.signature), parts.takes_readings, measured.is_scrambled
    )
    judged = table_data_type(table, options.data_type)
    if gap > 1:
        cause = "its genes lie far from their levels in training"
    elif judged != measured.data_type and "ct" in (judged, measured.data_type) and _is_sure(options, measured):
        cause = "lower means more in only one of them"
    elif _hangs_on_distortion(parts, measured, covariates):
        cause = "its values are shifted or stretched by enough to change the calls"
    else:
        return
    kind = "the same kind, but on another scale" if judged == parts.data_type else DATA_TYPES[judged]
    made = "aligned to" if parts.alignment else "trained on"
    mismatch = f"The predictor was {made} {DATA_TYPES[parts.data_type]}, and this file seems to hold {kind}: {cause}."
    if not options.allow_other_scale:
        remedies = travelling_remedies(len(table.samples), len(parts.model.classes), is_portable=False)
        remedies += ["data_type"] * parts.takes_readings
        raise Mismatch(mismatch, "allow_other_scale", [*remedies, "allow_other_scale"], measured.genes.absent)
    measured.marks["other-scale"] = np.ones(len(table.samples), bool)
    measured.notes.append(f"{mismatch} The predictor's error and probabilities no longer hold.")


def _is_sure(options: PredictOptions, measured: Measured) -> bool:
    """The user named the kind, or as the training kind hardly a value was usable."""
    return options.data_type != "auto" or bool(measured.marks["no-call"].all())


def _hangs_on_distortion(parts: Parts, measured: Measured, covariates: Sequence[Column]) -> bool:
    """Whether the calls would differ without a shift or stretch that the whole file shows."""
    called = ~(measured.marks["no-call"] | measured.is_scrambled)
    if measured.distortion is None or 2 * called.sum() < len(called):
        return False
    shared = parts.scale.shared(measured.distortion, parts.novelty)
    if not np.any(shared):
        return False
    before, after = (
        _calls(parts, _scores(parts, values, measured, covariates))
        for values in (measured.values, shared.undo(measured.values))
    )
    return bool((before != after)[called].mean() > _MOST_CHANGED)


def _mark_training_samples(
    parts: Parts, table: Table, measured: Measured, is_foreign: Array | bool, is_validated: bool
) -> None:
    marks = measured.marks
    if "in-training" not in marks:
        marks["in-training"] = parts.fingerprints.recognise(parts.reference, measured.values)
    has_genes = parts.fingerprints.can_check(measured.present)
    is_changed = marks.get("other-scale", False) | marks.get("rescaled", False) | is_foreign
    is_unchecked = (not has_genes) | is_changed
    marks["training-name"] = is_unchecked & ~marks["in-training"] & parts.fingerprints.share_names(table.samples)
    if is_validated and not has_genes and not parts.alignment:
        measured.notes.append(
            "The file has too few genes to check whether any of its samples were in the training data."
        )


def _flag_notes(samples: tuple[str, ...], marks: dict[str, Array]) -> list[str]:
    notes = []
    for flag, sentence in _WARNED.items():
        if names := [samples[index] for index in np.flatnonzero(marks.get(flag, False))]:
            notes.append(f"{sentence.format(count(len(names), 'sample'))}: {listing(names)}.")
    return notes
