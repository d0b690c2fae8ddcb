"""A table from data that is already in memory."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from predictor.arrays import Floats
from predictor.errors import InputError
from predictor.messages import count, listing, quote, reading
from predictor.read import limits
from predictor.read.annotations import Columns
from predictor.read.names import CLASS_COLUMN, GROUP_COLUMN, numbered


def table_parts(
    frame: Any, labels: Any, groups: Any, genes: Sequence[Any] | None, samples: Sequence[Any] | None
) -> tuple[Floats, tuple[str, ...], tuple[str, ...], Columns]:
    """The values, genes, samples and annotations for `Table.from_frame`."""
    with reading("The data", "data"):
        index, columns = None, {}
        if isinstance(frame, pd.DataFrame):
            index, texts = frame.index, frame.select_dtypes(exclude="number")
            columns = _annotations(texts)
            frame = frame.select_dtypes("number")
            genes = frame.columns if genes is None else genes
            samples = index if samples is None else samples
            frame = frame.to_numpy(float, na_value=np.nan)
        elif hasattr(frame, "obs_names"):  # an AnnData
            index = frame.obs_names
            columns = _annotations(frame.obs)
            genes = frame.var_names if genes is None else genes
            samples = index if samples is None else samples
            frame = frame.X
        values = _values(frame)
        sample_names = _names(samples, "sample", len(values))
        if repeated := [name for name, times in Counter(sample_names).items() if times > 1]:
            raise InputError(f"sample names are repeated: {listing(repeated)}.")
        gene_names = _names(genes, "gene", values.shape[1])
        if (bad := np.abs(values) > limits.MAX_VALUE).any():
            row, column = np.argwhere(bad)[0]
            raise InputError(f"gene {quote(gene_names[column])} of sample {quote(sample_names[row])} is infinite.")
    for name, noun, given in ((CLASS_COLUMN, "labels", labels), (GROUP_COLUMN, "groups", groups)):
        if given is not None:
            columns |= _annotations(_aligned(given, name, noun, index, len(values)))
    return values, gene_names, sample_names, columns


def _values(array: Any) -> Floats:
    if len(getattr(array, "shape", ())) == 2:
        limits.check_shape(*array.shape)  # before a sparse matrix is filled in
    if hasattr(array, "to_memory"):  # the sparse matrix of an AnnData that is backed by its file
        array = array.to_memory()
    if hasattr(array, "toarray"):
        array = array.toarray()
    try:
        values = np.asarray(array, np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"it must hold numbers only ({error}).") from None
    if values.ndim != 2 or not values.size:
        raise InputError(f"it must be samples x genes, with at least one of each, but its shape is {values.shape}.")
    limits.check_shape(*values.shape)
    return values


def _names(names: Any, noun: str, size: int) -> tuple[str, ...]:
    texts = numbered(noun[0].upper(), size) if names is None else tuple(str(name).strip() for name in names)
    if len(texts) != size or not all(texts):
        raise InputError(f"it has {count(size, noun)}, and {sum(map(bool, texts)):,} are named.")
    return texts


def _aligned(given: Any, name: str, noun: str, index: pd.Index | None, size: int) -> pd.DataFrame:
    if not isinstance(given, pd.DataFrame):
        if np.ndim(given) != 1:
            raise InputError(f"The {noun} must be a flat list, with one for each sample.", "labels")
        given = pd.Series(given).to_frame(name)
    is_numbered = given.index.equals(pd.RangeIndex(len(given)))
    if index is not None and is_numbered and not index.equals(given.index) and index.isin(given.index).all():
        raise InputError(
            f"The {noun} could be matched by position or by index, with different results. Give them the data's "
            "index, or pass a list.",
            "labels",
        )
    if index is not None and not is_numbered:
        if not given.index.is_unique or not given.index.isin(index).any():
            raise InputError(f"The index of the {noun} must name each sample of the data once.", "labels")
        return given.astype(object).reindex(index)
    if len(given) != size:
        raise InputError(f"There are {len(given):,} {noun} for {count(size, 'sample')}.", "labels")
    return given


def _annotations(frame: pd.DataFrame) -> Columns:
    return {
        str(name): tuple("" if pd.isna(cell) else str(cell).strip() for cell in column)
        for name, column in frame.items()
    }
