"""Several files as the cohorts of one study."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from predictor.biology.ids import GeneMap, match_genes
from predictor.errors import InputError
from predictor.messages import count, listing, quote
from predictor.options import Options
from predictor.read import Table, limits
from predictor.read.annotations import Columns
from predictor.read.cells import is_gap
from predictor.read.names import CLASS_COLUMN, GROUP_COLUMN
from predictor.study import columns
from predictor.study.matrix import Matrix
from predictor.study.vocabulary import names_patient

COHORT_COLUMN = "cohort"
NAME_COLUMN = "name in its file"

_ENDINGS = re.compile(r"(\.(tsv|csv|txt|tab|gct|xlsx|soft|gz|zip))+$", re.IGNORECASE)


def combine(matrices: Sequence[Matrix], options: Options, gene_map: GeneMap | None) -> Matrix:
    """The samples of all files over the genes that they share, with a column that says which file each is from."""
    tables = [matrix.table for matrix in matrices]
    names = _cohort_names(tables)
    notes = [f"{name}: {note}" for name, matrix in zip(names, matrices, strict=True) for note in matrix.notes]
    genes, sources = _common_genes(tables, names, gene_map, notes)
    limits.check_shape(sum(len(table.samples) for table in tables), len(genes))
    parts = [matrix.gather(own, range(len(matrix.data_types))) for matrix, own in zip(matrices, sources, strict=True)]
    cohorts = [name for name, table in zip(names, tables, strict=True) for _ in table.samples]
    samples = [sample for table in tables for sample in table.samples]
    cells = _stack_columns(tables, names, options, notes)
    if len(set(samples)) < len(samples):
        if _share_a_sheet(tables):
            cells[NAME_COLUMN] = tuple(samples)
        samples = [f"{cohort}: {sample}" for cohort, sample in zip(cohorts, samples, strict=True)]
        notes.append("The files share some sample names, so each name now begins with its file's.")
    if not options.cohort_column:
        if COHORT_COLUMN in cells:
            cells[f"{COHORT_COLUMN} (as given)"] = cells[COHORT_COLUMN]
        cells[COHORT_COLUMN] = tuple(cohorts)
    return Matrix(
        table=Table(np.concatenate(parts), genes, tuple(samples), cells, sources=_sources(tables)),
        data_types=tuple(data_type for matrix in matrices for data_type in matrix.data_types),
        set_aside={name: why for matrix in matrices for name, why in matrix.set_aside.items()},
        notes=notes,
        n_missing=sum(int(np.isnan(part).sum()) for part in parts),
        value_sum=sum(float(np.nansum(part)) for part in parts),
    )


def _cohort_names(tables: Sequence[Table]) -> list[str]:
    files = [table.sources.get("data", {}).get("name", "") for table in tables]
    digests = [table.sources["data"]["sha256"] for table in tables if "data" in table.sources]
    if len(set(digests)) < len(digests):
        raise InputError(f"Two of the files are the same: {listing(files)}. Give each cohort once.", "data")
    names = [_ENDINGS.sub("", re.split(r"[/\\]", file)[-1]) or "cohort" for file in files]
    if len(set(names)) < len(names) or any(map(is_gap, names)) or len(columns.levels(names)) < len(names):
        return [f"{name} {number}" for number, name in enumerate(names, 1)]
    return names


def _common_genes(
    tables: Sequence[Table], names: Sequence[str], gene_map: GeneMap | None, notes: list[str]
) -> tuple[tuple[str, ...], list[list[list[int]]]]:
    """The genes, under the first file's ids or those of the map, and each file's columns for each."""
    wanted = sorted(set(tables[0].genes))
    is_one_platform = all(2 * len(set(table.genes).intersection(wanted)) > len(wanted) for table in tables)
    if gene_map and not is_one_platform:
        mapped = sorted({gene_map[probe] for probe in wanted if probe in gene_map})
        wanted = mapped if len(mapped) > len(set(gene_map.values()).intersection(wanted)) else wanted
    sources = []
    shared = list(range(len(wanted)))
    for name, table in zip(names, tables, strict=True):
        matches = match_genes(wanted, table.genes, gene_map)
        notes += [f"{name}: {note}" for note in matches.notes(wanted, table.genes)]
        sources.append(matches.sources)
        shared = [at for at in shared if matches.sources[at]]
        if len(shared) < min(10, len(wanted) / 2, len(set(table.genes)) / 2):
            raise InputError(
                f"With {quote(name)}, the files share only {count(len(shared), 'gene')}. Its ids look like "
                f"{listing(table.genes[:3])}, and those of {quote(names[0])} like {listing(tables[0].genes[:3])}. "
                "If they are probes, give a gene map that covers them all.",
                "gene_map",
            )
    sizes = ", ".join(f"{quote(name)} has {len(set(t.genes)):,}" for name, t in zip(names, tables, strict=True))
    notes.append(f"Kept the {count(len(shared), 'gene')} that all files share ({sizes} ids).")
    return tuple(wanted[at] for at in shared), [[own[at] for at in shared] for own in sources]


def _share_a_sheet(tables: Sequence[Table]) -> bool:
    digests = {table.sources.get("labels", {}).get("sha256") for table in tables}
    return len(digests) == 1 and None not in digests


def _stack_columns(tables: Sequence[Table], names: Sequence[str], options: Options, notes: list[str]) -> Columns:
    """Every file's columns, joined by name whatever its case. Each file may have its own name for the classes."""
    taken = columns.spoken_for(options)
    own_classes = [
        None if options.class_column else columns.choose_class_column(table, None, taken) for table in tables
    ]
    spellings: dict[str, str] = {}
    by_file = []
    for table, own_class in zip(tables, own_classes, strict=True):
        renamed = {own_class: CLASS_COLUMN} if len(set(own_classes)) > 1 else {}
        titles = [renamed.get(name, name) for name in table.columns]
        titles = [spellings.setdefault(title.casefold(), title) for title in titles]
        by_file.append(dict(zip(titles, table.columns.values(), strict=True)))
    stacked = {}
    for title in spellings.values():
        parts = [own.get(title, ("",) * len(table.samples)) for own, table in zip(by_file, tables, strict=True)]
        is_group = title == GROUP_COLUMN or names_patient(title) or title == options.group_column
        if is_group and not _share_a_sheet(tables):
            parts = _kept_apart(title, parts, names, notes)
        stacked[title] = tuple(cell for part in parts for cell in part)
    return stacked


def _kept_apart(
    title: str, parts: list[tuple[str, ...]], names: Sequence[str], notes: list[str]
) -> list[tuple[str, ...]]:
    """Separate studies number their patients alike. Only a long id, such as a barcode, can be one patient in two."""
    times = Counter(cell for part in parts for cell in set(part) if not is_gap(cell))
    reused = {cell for cell in times if times[cell] > 1 and re.fullmatch(r"[^\W\d]*[\W_]?[0-9]{0,4}", cell)}
    if reused:
        notes.append(
            f"Several files have {listing(sorted(reused), 3)} under {quote(title)}. These were taken for different "
            "patients. If they are the same, give one sample sheet for all files."
        )
    return [
        tuple(f"{name}: {cell}" if cell in reused else cell for cell in part)
        for name, part in zip(names, parts, strict=True)
    ]


def _sources(tables: Sequence[Table]) -> dict[str, dict[str, str]]:
    sources: dict[str, dict[str, str]] = {}
    for number, table in enumerate(tables, 1):
        for kind, source in table.sources.items():
            if source not in sources.values():
                sources[kind if number == 1 else f"{kind} {number}"] = source
    return sources
