"""AnnData's .h5ad, for bulk and pseudobulk data."""

from math import prod
from typing import Any

from predictor.errors import InputError
from predictor.messages import listing, quote
from predictor.read import limits
from predictor.read.body import gene_ids
from predictor.read.cells import Row
from predictor.read.formats.id_column import pick_ids
from predictor.read.hints import Hints, Log
from predictor.read.plan import Plan
from predictor.read.table import Table
from predictor.read.text import Source, first_bytes

_MAGIC = b"\x89HDF\r\n\x1a\n"
_MOST_ANNOTATION_BYTES = 2**28
_MOST_MATRIX_BYTES = 17 * limits.MAX_VALUES  # a sparse matrix that is full, with its indices


def matches(path: Source) -> bool:
    return first_bytes(path).startswith(_MAGIC)


def read(path: Source, hints: Hints, log: Log) -> Table:
    """Only `obs`, `var` and one matrix are loaded, once their stated sizes are found to be within the limits."""
    import h5py  # slow to import, and seldom needed
    from anndata.io import read_elem

    try:
        with h5py.File(path) as file:
            if "obs" not in file or "var" not in file:
                raise InputError(
                    "it is an HDF5 file (such as loom, GCTX, or the output of Cell Ranger or kallisto), but no .h5ad. "
                    "Save it as .h5ad or as a table of text."
                )
            _check_links(file)
            matrices = {name: name for name in ("X", "raw/X") if name in file}
            matrices |= {name: f"layers/{name}" for name in file.get("layers", ())}
            name = hints.value_column or next(iter(matrices), "X")
            if name not in matrices:
                raise InputError(f"it has no matrix {quote(name)}. Choose from {listing(matrices)}.", "value_column")
            matrix, genes = file[matrices[name]], file["raw/var" if name == "raw/X" else "var"]
            limits.check_shape(*map(int, matrix.shape if isinstance(matrix, h5py.Dataset) else matrix.attrs["shape"]))
            _check_size(matrix, _MOST_MATRIX_BYTES)
            for annotations in (file["obs"], genes):
                _check_size(annotations, _MOST_ANNOTATION_BYTES)
            parts: list[Any] = [read_elem(part) for part in (matrix, file["obs"], genes)]
        values, obs, var = parts
        if hasattr(values, "check_format"):
            values.check_format(full_check=True)  # filling it in trusts the indices
        ids = _gene_ids(var, [name, *(other for other in matrices if other != name)], hints, log)
        return Table.from_frame(values, obs.reset_index(drop=True), genes=ids, samples=obs.index)
    except InputError:
        raise
    except Exception:  # h5py and anndata let through whatever their parts raise
        raise InputError("the .h5ad file is damaged or very old. Load it with anndata, and write it again.") from None


def _check_links(file: Any) -> None:
    """HDF5 can point into other files, which on a server are not the user's."""
    import h5py

    def is_foreign(name: str, link: Any) -> bool | None:
        if not isinstance(link, h5py.HardLink):
            return True
        item = file[name]
        return True if isinstance(item, h5py.Dataset) and (item.external or item.is_virtual) else None

    if file.visititems_links(is_foreign):
        raise InputError("it links to data elsewhere. Load it with anndata, and write it again.")


def _check_size(item: Any, limit: int) -> None:
    """A small file can state huge arrays, since those that are compressed or empty take no room."""
    parts = [item]
    if hasattr(item, "visititems"):
        item.visititems(lambda _, part: parts.append(part))
    arrays = [part for part in parts if hasattr(part, "dtype")]
    chunks = [prod(part.chunks) * part.dtype.itemsize for part in arrays if part.chunks]
    # A text becomes a Python object, of some 60 bytes.
    size = sum(part.nbytes + 60 * part.size * (part.dtype.kind in "OS") for part in arrays)
    if max([size, *chunks]) > limit:
        raise limits.too_large(limit)


def _gene_ids(var: Any, matrices: list[str], hints: Hints, log: Log) -> tuple[str, ...]:
    """The index of `var`, or the column that was asked for or holds a predictor's genes."""
    columns = [var.index.to_series(), *(column for _, column in var.items())]
    texts = [column.astype(str).where(column.notna(), "").tolist() for column in columns]
    rows = [Row(0, list(cells)) for cells in zip(*(cells[:200] for cells in texts), strict=True)]
    plan = Plan(Row(0, ["var_names", *map(str, var.columns)]), rows, len(columns), hints, log)
    plan.layout = f"AnnData, with the values of {quote(matrices[0])} and the gene ids in var"
    plan.is_fixed = True
    plan.measures = matrices if len(matrices) > 1 else []
    pick_ids(plan, range(plan.width))
    return gene_ids(texts[plan.ids or 0])
