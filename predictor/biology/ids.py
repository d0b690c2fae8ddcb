"""Gene ids: which gene an id stands for, and which ids of two files are the same gene."""

import gzip
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from predictor.messages import count, quote

GeneMap = Mapping[str, str]  # probe -> gene

_TABLES = Path(__file__).parent / "go"
_ENSEMBL_VERSION = re.compile(r"(ENS[A-Z]*[0-9]+)\.[0-9]+")
_BARRED_IN_R = re.compile(r"[^\w.]")
_BAD_START_IN_R = re.compile(r"[^A-Za-z.]|\.[0-9]")

# A few ids of any kind match by chance (mouse C3, clone numbers). A full Ensembl build matches for over a fifth.
LEAST_HUMAN_SHARE = 0.1

ROUTES = {
    "id": "by id",
    "version": "apart from Ensembl's version",
    "r-name": "as R respells ids",
    "gene": "as other ids of the same gene",
}


class Naming(NamedTuple):
    genes: list[str | None]  # for each id its gene, or None for a probe that the map lacks
    is_human: bool  # if so, Entrez and Ensembl ids have become symbols


class Matches(NamedTuple):
    """For each wanted id, where it is among the offered ones."""

    sources: list[list[int]]  # indices into the offered ids; empty if it is absent
    routes: list[str | None]  # keys of ROUTES

    def notes(self, wanted: Sequence[str], offered: Sequence[str]) -> list[str]:
        """A sentence, with an example, for each way of matching that is not the plain one."""
        notes = []
        for route, number in Counter(self.routes).items():
            if route is not None and route != "id":
                first = self.routes.index(route)
                example = f"{quote(wanted[first])} is {quote(offered[self.sources[first][0]])}"
                notes.append(f"Matched {count(number, 'gene')} {ROUTES[route]}: {example}.")
        return notes


def match_genes(wanted: Sequence[str], offered: Sequence[str], gene_map: GeneMap | None = None) -> Matches:
    """Find each of the distinct `wanted` ids among the `offered` ones, which may repeat.

    The plainest route that finds an id is taken, and an offered id that one route has used is closed to the later ones.
    `gene_map` serves whichever side has its probes.

    >>> match_genes(["TP53", "AB-1", "none"], ["AB.1", "ENSG00000141510.18"]).sources
    [[1], [0], []]
    """
    matches = Matches([[] for _ in wanted], [None] * len(wanted))
    spellings: dict[str, Callable[[str], str]] = {"id": str, "version": without_version}
    for route, respell in spellings.items():
        if None in matches.routes:
            _join(matches, route, list(map(respell, wanted)), list(map(respell, offered)))
    if None in matches.routes:
        _join(matches, "r-name", *_r_names(wanted, offered))
    if None in matches.routes:
        # Two files of one platform: another probe of an absent probe's gene has another level, and is no stand-in.
        is_one_platform = 2 * sum(map(bool, matches.sources)) > min(len(wanted), len(set(offered)))
        usable_map = None if is_one_platform else gene_map
        _join(matches, "gene", _genes_or_ids(wanted, usable_map), _genes_or_ids(offered, usable_map))
    return matches


def name_genes(ids: Sequence[str], gene_map: GeneMap | None = None) -> Naming:
    """The genes that the ids of a whole matrix stand for."""
    mapped = ids if gene_map is None else [gene_map.get(probe) for probe in ids]
    genes = [gene and without_version(gene) for gene in mapped]
    if not are_human({gene for gene in genes if gene}):
        return Naming(genes, is_human=False)
    symbols = human_symbols()
    return Naming([gene and symbols.get(gene, gene) for gene in genes], is_human=True)


def without_version(gene: str) -> str:
    match = _ENSEMBL_VERSION.fullmatch(gene) if gene.startswith("ENS") else None
    return match[1] if match else gene


def are_human(ids: Collection[str]) -> bool:
    """Whether these distinct ids are human symbols, Entrez ids or Ensembl ids."""
    known = human_symbols()
    return sum(name in known for name in ids) >= LEAST_HUMAN_SHARE * len(ids) and not _are_row_numbers(ids)


@cache
def human_genes() -> list[list[str]]:
    """Each gene's symbol, Entrez id and Ensembl ids, in the order to which the Gene Ontology table refers."""
    return _read_rows("genes.tsv.gz")


@cache
def human_symbols() -> dict[str, str]:
    """Symbol, Entrez id or Ensembl id -> symbol."""
    return {name: row[0] for row in human_genes() for name in row}


@cache
def _all_human_names() -> dict[str, str]:
    """As `human_symbols`, in capitals, with the genes of no known function and with former symbols."""
    return {name.upper(): row[0] for row in _read_rows("names.tsv.gz") for name in row}


def _read_rows(table: str) -> list[list[str]]:
    return [line.split("\t") for line in gzip.decompress((_TABLES / table).read_bytes()).decode().splitlines()]


def _are_row_numbers(ids: Collection[str]) -> bool:
    """Most of 1, 2, 3, ... are Entrez ids too, but real ones have many gaps."""
    if not all(name.isdecimal() and len(name) < 10 for name in ids):
        return False
    numbers = [int(name) for name in ids]
    return not numbers or len(numbers) >= 0.8 * (max(numbers) - min(numbers))


def _join(matches: Matches, route: str, wanted: Sequence[str | None], offered: Sequence[str | None]) -> None:
    """Match the ids that are still free, by these keys."""
    used = {index for sources in matches.sources for index in sources}
    places: dict[str | None, list[int]] = defaultdict(list)
    for index, key in enumerate(offered):
        if key is not None and index not in used:
            places[key].append(index)
    for index, key in enumerate(wanted):
        if not matches.sources[index] and key in places:
            matches.sources[index] = places[key]
            matches.routes[index] = route


def _r_names(*sides: Sequence[str]) -> list[list[str | None]]:
    """The ids as R's `make.names` writes them. None where different ids of one side would be written alike."""
    respelt: list[list[str | None]] = []
    for ids in sides:
        names = {name: _BARRED_IN_R.sub(".", "X" + name if _BAD_START_IN_R.match(name) else name) for name in ids}
        times = Counter(names.values())
        respelt.append([names[name] if times[names[name]] == 1 else None for name in ids])
    return respelt


def _genes_or_ids(ids: Sequence[str], gene_map: GeneMap | None) -> list[str | None]:
    """The genes of one side. The map applies only if it knows more of the ids than are genes already."""
    if gene_map:
        probes = {name: gene_map[name] for name in gene_map.keys() & ids}
        if len(probes) < len(gene_map):
            respelt = dict(zip(*_r_names(list(gene_map)), gene_map.values(), strict=True))
            probes |= {name: respelt[name] for name in ids if name in respelt and name not in probes}
        genes = set(gene_map.values())
        if len(probes) > sum(name in genes for name in ids):
            return _current_symbols(name_genes(ids, probes))
    return _current_symbols(name_genes(ids))


def _current_symbols(naming: Naming) -> list[str | None]:
    if not naming.is_human:
        return naming.genes
    names = _all_human_names()
    return [gene and names.get(gene.upper(), gene) for gene in naming.genes]
