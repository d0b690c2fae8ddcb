"""Fitting the checks that a predictor makes on new samples, to its training data or to an aligned cohort."""

from collections.abc import Sequence
from typing import Any

from predictor.arrays import Floats, Ints
from predictor.data_types import sums_repeats
from predictor.dataset import Dataset
from predictor.fitting.blas import one_blas_thread
from predictor.predict.novelty import Novelty
from predictor.predict.reference import Reference
from predictor.predict.scale import Scale
from predictor.predict.whole_list import WholeList
from predictor.transforms import RELATIVE, needs_all_genes


def reading_parts(dataset: Dataset, transform: str, genes: Sequence[str]) -> dict[str, Any]:
    """The fields of `Parts` that have a new file read as this dataset was. `genes` are those of the reference."""
    needs_all = needs_all_genes(transform, bool(dataset.reference_genes))
    floors = dataset.floors(transform)
    return {
        "data_type": dataset.data_type,
        "transform": transform,
        "reference_genes": dataset.reference_genes if transform in RELATIVE else (),
        "sums_repeats": sums_repeats(dataset.data_type) or transform == "log-cpm",
        "reads_gap_codes": True,
        "floors": {gene: floors[gene] for gene in genes if gene in floors},
        "whole_list": WholeList.fit(dataset.genes, dataset.values, transform) if needs_all else None,
    }


def checking_parts(
    genes: Sequence[str], values: Floats, y: Ints, units: Ints, n_classes: int, n_signature: int, corrects: bool
) -> dict[str, Any]:
    """The fields of `Parts` that compare new samples with these samples x `genes` values."""
    reference = Reference.fit(tuple(genes), values)
    with one_blas_thread():
        novelty = Novelty.fit(values, y, units, n_classes, n_signature)
    return {"reference": reference, "novelty": novelty, "scale": Scale.fit(reference, novelty, values, corrects)}
