"""Gene ids: repeats, reference genes, and names that a spreadsheet turned into dates."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from predictor.arrays import Floats
from predictor.biology.ids import GeneMap, match_genes
from predictor.errors import InputError
from predictor.messages import count, listing
from predictor.read.names import UNNAMED

_MONTH = "(jan|feb|mar|mrz|apr|may|jun|jul|aug|sept?|oct|okt|nov|dec|dez)"
_DATE = re.compile(
    rf"[0-9]{{1,2}}(-|/|\.? ){_MONTH}([-/ ][0-9]{{2,4}})?|{_MONTH}-[0-9]{{2}}"
    r"|[0-9]{4}-[0-9]{2}-[0-9]{2}( 00:00:00)?|[0-9]{1,2}([/.])[0-9]{1,2}\6[0-9]{4}",
    re.IGNORECASE,
)
_GENES_AT_ONCE = 256  # turning a matrix round is several times faster in pieces that fit the cache


def rows_by_gene(genes: Sequence[str]) -> dict[str, list[int]]:
    rows = defaultdict(list)
    for index, gene in enumerate(genes):
        rows[gene].append(index)
    return dict(rows)


def gather(values: Floats, sources: Sequence[Sequence[int]], summed: bool, samples: Sequence[int] | slice) -> Floats:
    """These samples x one gene for each list of source columns: their sum or mean, or NaN if the list is empty."""
    by_gene = values.T
    firsts = [columns[0] if columns else 0 for columns in sources]
    result = np.empty((len(values[samples, 0]), len(sources)))
    for start in range(0, len(sources), _GENES_AT_ONCE):
        piece = slice(start, start + _GENES_AT_ONCE)
        result[:, piece] = by_gene[firsts[piece]][:, samples].T
    for index, columns in enumerate(sources):
        if len(columns) != 1:
            result[:, index] = _combine(by_gene[list(columns)][:, samples], summed)
    return result


def _combine(rows: Floats, summed: bool) -> Floats:
    known = np.count_nonzero(~np.isnan(rows), axis=0)
    total = np.zeros(rows.shape[1])
    for row in np.sort(np.nan_to_num(rows), axis=0):  # sorted, so that the order of the rows cannot matter
        total += row
    return np.where(known, total if summed else total / np.maximum(known, 1), np.nan)


def find_references(named: Sequence[str], genes: Sequence[str], gene_map: GeneMap | None) -> tuple[str, ...]:
    """The reference genes under the file's own ids. The user need not type their case."""
    if not named:
        return ()
    spellings = {gene.casefold(): gene for gene in genes} | {gene: gene for gene in genes}
    wanted = list(dict.fromkeys(spellings.get(name, spellings.get(name.casefold(), name)) for name in named))
    sources = match_genes(wanted, genes, gene_map).sources
    if absent := [name for name, found in zip(wanted, sources, strict=True) if not found]:
        raise InputError(
            f"There is no gene {listing(absent)} to use as a reference. The ids look like {listing(genes[:3])}.",
            "reference_genes",
        )
    return tuple(sorted({genes[at] for found in sources for at in found}))


def repeats_note(genes: Sequence[str], summed: bool) -> list[str]:
    repeated = sorted(gene for gene, times in Counter(genes).items() if times > 1)
    how = "summed, as counts" if summed else "averaged"
    note = f"The rows of {count(len(repeated), 'repeated gene id')} were {how}: {listing(repeated, 5)}."
    return [note] if repeated else []


def odd_ids_notes(genes: Sequence[str]) -> list[str]:
    dates = sorted({gene for gene in genes if _DATE.fullmatch(gene)})
    note = (
        f"Some gene ids look like dates: {listing(dates)}. A spreadsheet does this to names such as MARCH1 and SEPT2. "
        "They are kept as they are, since the original names cannot be known."
    )
    unnamed = f"Found {count(genes.count(UNNAMED), 'row')} with no gene id, kept as the gene {UNNAMED!r}."
    return [note] * bool(dates) + [unnamed] * (UNNAMED in genes)
