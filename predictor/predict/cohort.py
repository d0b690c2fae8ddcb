"""Aligning a file's cohort: whether it can be done, and the predictor that results."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from predictor.arrays import Array, Floats
from predictor.biology.ids import GeneMap
from predictor.columnwise import column_means
from predictor.data_types import DATA_TYPES, mark_gaps, sums_repeats
from predictor.dataset import SMALLEST_CLASS, Dataset
from predictor.fitting.blas import one_blas_thread
from predictor.fitting.model import Model
from predictor.messages import count
from predictor.predict.alignment import Alignment, are_usable
from predictor.predict.checks import checking_parts, reading_parts
from predictor.predict.evidence import weigh
from predictor.predict.fingerprints import Fingerprints
from predictor.predict.matching import Found
from predictor.predict.measuring import Measured
from predictor.predict.mismatch import Mismatch, smallest_cohort
from predictor.predict.parts import Parts, takes_any_scale
from predictor.predict.profile import Profile
from predictor.read import Table
from predictor.stored import rounded
from predictor.study.genes import gather, repeats_note, rows_by_gene
from predictor.study.matrix import table_data_type

_LEAST_LEFT = 0.3  # of the signature's separation of the classes
_MOST_FOR_CHECKS = 200  # samples


class Aligned(NamedTuple):
    alignment: Alignment | None  # None if no gene is usable
    columns: list[int]  # the cohort's genes that it reads
    values: Floats  # samples x those, on the cohort's own log scale
    objection: str | None  # why its calls cannot be trusted
    may_be_one_class: bool = False


def align(profile: Profile, sources: list[list[int]], cohort: Dataset) -> Aligned:
    """`sources` gives the cohort's columns for each gene of the profile. The labels are not read."""
    candidates = sorted({column for columns in sources for column in columns})
    values = cohort.transformed("auto").take(candidates, axis=1)
    usable = np.flatnonzero(are_usable(values))
    places = {candidates[at]: place for place, at in enumerate(usable.tolist())}
    values = np.asfortranarray(values[:, usable])
    kept = {gene: [places[column] for column in columns if column in places] for gene, columns in enumerate(sources)}
    kept = {gene: columns for gene, columns in kept.items() if columns}

    least = smallest_cohort(len(profile.centres))
    size = len({sample.tobytes() for sample in values}) if kept else len(values)
    objection = None
    if size < least:
        objection = f"Aligning takes at least {least} different samples, and this cohort has {size}."
    if not kept:
        return Aligned(None, [], values, objection or "None of the predictor's genes varies in this cohort.")
    alignment = Alignment.fit(profile, kept, values)
    with one_blas_thread():
        evidence = weigh(profile, alignment, values)
    if not objection and evidence.seems_one_class:
        objection = (
            "This cohort seems to hold only one class: its samples do not differ as the training classes did. "
            "Aligning it would split that class in two."
        )
    return Aligned(replace(alignment, doubt=evidence.doubt), list(places), values, objection, evidence.may_be_one_class)


def aligned_scores(model: Model, signature_values: Floats) -> Floats:
    return model.scores(signature_values, "log")


def align_table(parts: Parts, table: Table, data_type: str, gene_map: GeneMap | None) -> tuple[Parts, Measured]:
    """The predictor with this cohort's alignment frozen in, and the cohort as that predictor measures it."""
    model = parts.model
    profile = parts.profile or Profile.of_shape(parts.reference.genes, parts.novelty)
    cohort = _as_dataset(parts, table, data_type, gene_map)
    found = Found.of(parts, profile.genes, cohort.genes, gene_map)
    report = found.report(model.genes)
    others = ["portable"] * (not takes_any_scale(model))
    alignment, columns, values, objection, may_be_one_class = align(profile, found.matches.sources, cohort)
    least = _LEAST_LEFT if report.n_found else 1  # other genes alone must do as well as the signature
    left = share_left(profile, alignment, len(model.genes)) if alignment else 0
    # A single sample has no gene that varies, and is told that it is too small.
    if report.absent and left < least and (alignment or not report.n_found):
        raise found.refusal(f"{report.lack()} Too little of it is left.", "data", others, report.absent)
    if objection or not alignment:
        raise Mismatch(str(objection), "align", others, report.absent)

    genes = [cohort.genes[column] for column in columns]
    frozen = replace(
        parts,
        profile=profile,
        alignment=alignment,
        fingerprints=Fingerprints([], parts.fingerprints.names),
        **reading_parts(cohort, cohort.auto_transform, genes),
        **_checks(model, profile, alignment, genes, values[:: 1 + (len(values) - 1) // _MOST_FOR_CHECKS]),
    )
    report = report._replace(n_stand_ins=sum(gene >= len(model.genes) for gene in alignment.genes))
    notes = [
        f"The {count(len(values), 'sample')} were read as {DATA_TYPES[cohort.data_type]} and aligned as one cohort, "
        "so each call depends on the other samples of the batch.",
        *found.notes(),
        *repeats_note(table.genes, sums_repeats(cohort.data_type)),
    ]
    if report.absent:
        notes.append(f"{report.lack()} They were estimated from the {count(len(alignment.genes), 'gene')} that it has.")
    if may_be_one_class:
        notes.append(
            "The classes show only weakly in this cohort. If its samples could all be of one class, do not rely on "
            "these calls: aligning would split that class."
        )
    marks = {"in-training": _recognise(parts, cohort, gene_map)}
    return frozen, Measured(values, np.ones(len(genes), bool), report, cohort.data_type, marks=marks, notes=notes)


def share_left(profile: Profile, alignment: Alignment, n_signature: int) -> float:
    """How well the cohort's genes can tell the classes apart, as a share of how well the whole signature can."""
    whole = profile.take(np.arange(n_signature)).separation()
    return profile.take(np.array(alignment.genes)).separation() / max(whole, 1e-100)


def _checks(model: Model, profile: Profile, alignment: Alignment, genes: list[str], values: Floats) -> dict[str, Any]:
    """The checks on the lab's later samples, with the cohort's calls for its classes.

    The centre of a class that is called too seldom would give its samples away, and comes from the profile instead.
    """
    calls = aligned_scores(model, alignment.apply(profile, values, len(model.genes))).argmax(axis=1)
    is_rare = np.bincount(calls, minlength=len(model.classes)) < SMALLEST_CLASS
    kept = ~is_rare[calls]
    units = np.arange(np.count_nonzero(kept))
    checks = checking_parts(genes, values[kept], calls[kept], units, len(is_rare), len(genes), corrects=False)
    contrasts = (profile.centres - alignment.mix @ profile.centres)[:, alignment.genes]
    places = {column: place for place, columns in enumerate(alignment.sources) for column in columns}
    shifts = (contrasts * alignment.trust / alignment.factors)[:, [places[column] for column in range(len(genes))]]
    centres = np.where(is_rare[:, None], rounded(column_means(values) + shifts), checks["novelty"].centres)
    return checks | {"novelty": replace(checks["novelty"], centres=centres)}


def _as_dataset(parts: Parts, table: Table, asked: str, gene_map: GeneMap | None) -> Dataset:
    """The table on its own terms, with no labels. It keeps the predictor's reference genes if it has them all."""
    data_type = table_data_type(table, asked)
    rows = rows_by_gene(table.genes)
    genes = tuple(sorted(rows))
    values = gather(
        mark_gaps(table.values, data_type), [rows[gene] for gene in genes], sums_repeats(data_type), slice(None)
    )
    sources = Found.of(parts, parts.reference_genes, genes, gene_map).matches.sources
    references = tuple(genes[columns[0]] for columns in sources) if all(sources) else ()
    labels = ("",) * len(values)
    return Dataset(values, genes, table.samples, labels, data_type=data_type, reference_genes=references)


def _recognise(parts: Parts, cohort: Dataset, gene_map: GeneMap | None) -> Array:
    """The training samples, which show only if the cohort happens to be on the training scale."""
    if parts.takes_readings or cohort.auto_transform != parts.transform:
        return np.zeros(len(cohort.samples), bool)
    sources = Found.of(parts, parts.reference.genes, cohort.genes, gene_map).matches.sources
    used = {gene for band in parts.fingerprints.bands for gene in band.genes}
    values = np.full((len(cohort.samples), len(sources)), np.nan)
    for gene in used:
        if sources[gene]:
            values[:, gene] = cohort.transformed("auto")[:, sources[gene][0]]
    return parts.fingerprints.recognise(parts.reference, values)
