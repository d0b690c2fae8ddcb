"""Joining annotations to a matrix by the samples' names."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from predictor.errors import InputError
from predictor.messages import count, listing, quote
from predictor.read.names import spelling_key
from predictor.read.table import Columns, Table

_FILE_ENDING = re.compile(r"([._]?aligned)?(\.sorted\w*)?(\.out)?\.(bam|sam|cel)(\.gz)?$")


def loose(name: str) -> str:
    """A name without what tools do to it: R's X and dots, Excel's lost zeros, featureCounts' path of the BAM file."""
    name = spelling_key(name[-300:])
    if _FILE_ENDING.search(name):
        name = _FILE_ENDING.sub("", name.rpartition("/")[2])
    return re.sub(r"^x?0*(?=[0-9])", "", re.sub(r"[-_ ./]", ".", name))


def join(table: Table, names: Sequence[str], columns: Columns) -> Table:
    """The table with these columns in place of its own. A sample that is not among `names` gets blanks."""
    exact = {name: row for row, name in enumerate(names)}
    near = _near_matches([sample for sample in table.samples if sample not in exact], names, set(table.samples))
    rows = [exact.get(near.get(sample, sample)) for sample in table.samples]
    if all(row is None for row in rows):
        raise no_match(names, table)
    warnings = table.warnings
    if near:
        sample, name = next(iter(near.items()))
        warnings += (
            f"{count(len(near), 'sample')} had a slightly different name in the labels file: "
            f"{quote(sample)} was taken to be {quote(name)}.",
        )
    joined = {name: tuple("" if row is None else cells[row] for row in rows) for name, cells in columns.items()}
    return replace(table, columns=joined, warnings=warnings)


def _near_matches(samples: list[str], names: Sequence[str], taken: set[str]) -> dict[str, str]:
    """Sample -> name, where the two are each other's only loose match."""
    free = [name for name in names if name not in taken]
    times = Counter(map(loose, samples)), Counter(map(loose, free))
    by_key = {loose(name): name for name in free}
    return {sample: by_key[key] for sample in samples if times[0][key := loose(sample)] == times[1][key] == 1}


def no_match(names: Sequence[str], table: Table) -> InputError:
    return InputError(
        f"it names none of the matrix's samples. It has {listing(names, 3)}, "
        f"and the matrix has {listing(table.samples, 3)}."
    )
