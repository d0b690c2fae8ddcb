"""Which gene each measured id stands for, and which gene sets are tested."""

import hashlib
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeVar

from predictor.biology import human
from predictor.biology.gaf import is_gaf, parse_gaf
from predictor.biology.gene_map import parse_gene_map
from predictor.biology.gene_sets import GeneSets
from predictor.biology.gmt import parse_gmt
from predictor.biology.obo import Ontology, parse_obo
from predictor.errors import InputError
from predictor.messages import reading
from predictor.read.text import read_text

Parsed = TypeVar("Parsed")

# Unpacked. The human GAF has about a third of this.
MOST_BYTES = 500 * 10**6

_ENSEMBL_VERSION = re.compile(r"^(ENS[A-Z]*\d{11})\.\d+$")


class Naming(NamedTuple):
    genes: list[str | None]  # for each measured id its gene, or None for a probe that the map lacks
    is_human: bool  # if so, Entrez and Ensembl ids have become symbols


@dataclass(frozen=True)
class Annotation:
    """The user's gene sets and probe map. With neither, human ids are tested against the shipped Gene Ontology."""

    gene_sets: GeneSets | None = None
    gene_map: Mapping[str, str] | None = None
    sources: dict[str, dict[str, str]] = field(default_factory=dict)  # option -> {"name", "sha256"}

    @property
    def is_genome_wide(self) -> bool:
        return self.gene_sets is None or self.gene_sets.genome_wide

    @property
    def description(self) -> str:
        if self.gene_sets is None:
            return human.description()
        return self.sources["gene_sets"]["name"] if "gene_sets" in self.sources else "the gene sets supplied"

    def name(self, ids: Sequence[str]) -> Naming:
        """The genes that the ids of a whole matrix stand for."""
        mapped = ids if self.gene_map is None else [self.gene_map.get(probe) for probe in ids]
        genes = [gene and without_version(gene) for gene in mapped]
        if not human.are_human({gene for gene in genes if gene}):
            return Naming(genes, is_human=False)
        symbols = human.symbols()
        return Naming([gene and symbols.get(gene, gene) for gene in genes], is_human=True)


def without_version(gene: str) -> str:
    return _ENSEMBL_VERSION.sub(r"\1", gene) if gene.startswith("ENS") else gene


def read_annotation(
    gene_sets: str | Path | None = None, gene_map: str | Path | None = None, ontology: str | Path | None = None
) -> Annotation:
    """Read a GMT, or a GAF with its OBO, and a probe map. Each is optional. A bad file raises `InputError`."""
    given = {"gene_sets": gene_sets, "ontology": ontology, "gene_map": gene_map}
    paths = {option: Path(path) for option, path in given.items() if path is not None}
    if ontology is not None and gene_sets is None:
        raise InputError("An ontology is used only with gene sets in GAF form. Add the GAF.", "gene_sets")

    def read(option: str, parse: Callable[[str], Parsed]) -> Parsed | None:
        if option not in paths:
            return None
        with reading(paths[option].name, option):
            return parse(read_text(paths[option], MOST_BYTES))

    terms = read("ontology", parse_obo)
    return Annotation(
        read("gene_sets", lambda text: parse_gene_sets(text, terms)),
        read("gene_map", parse_gene_map),
        {option: {"name": path.name, "sha256": _checksum(path)} for option, path in paths.items()},
    )


def parse_gene_sets(text: str, ontology: Ontology | None) -> GeneSets:
    if is_gaf(text):
        if ontology is None:
            raise InputError("a GAF needs its ontology too. Add an OBO file such as go-basic.obo.", "ontology")
        return parse_gaf(text, ontology)
    if ontology is not None:
        raise InputError("it is not a GAF, and only a GAF goes with an ontology.")
    return parse_gmt(text)


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
