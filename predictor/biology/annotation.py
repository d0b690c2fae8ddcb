"""Which gene each measured id stands for, and which gene sets are tested."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

from predictor.biology import human
from predictor.biology.files import read_lines
from predictor.biology.gaf import is_gaf, parse_gaf
from predictor.biology.gene_map import parse_gene_map
from predictor.biology.gene_sets import GeneSets
from predictor.biology.gmt import parse_gmt
from predictor.biology.ids import Naming, name_genes
from predictor.biology.obo import Ontology, parse_obo
from predictor.errors import InputError
from predictor.read.text import checksum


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
        return name_genes(ids, self.gene_map)


def read_annotation(
    gene_sets: str | Path | None = None, gene_map: str | Path | None = None, ontology: str | Path | None = None
) -> Annotation:
    """Read a GMT, or a GAF with its OBO, and a probe map. Each is optional. A bad file raises `InputError`."""
    given = {"gene_sets": gene_sets, "ontology": ontology, "gene_map": gene_map}
    paths = {option: Path(path) for option, path in given.items() if path is not None}
    if ontology is not None and gene_sets is None:
        raise InputError("An ontology is used only with gene sets in GAF form. Add the GAF.", "gene_sets")

    def read[Parsed](option: str, parse: Callable[[Iterable[str]], Parsed]) -> Parsed | None:
        return read_lines(paths[option], option, parse) if option in paths else None

    terms = read("ontology", parse_obo)
    return Annotation(
        read("gene_sets", lambda lines: parse_gene_sets(lines, terms)),
        read("gene_map", parse_gene_map),
        {option: {"name": path.name, "sha256": checksum(path)} for option, path in paths.items()},
    )


def parse_gene_sets(lines: Iterable[str], ontology: Ontology | None) -> GeneSets:
    rest = iter(lines)
    top = list(islice(rest, 3))
    if is_gaf("".join(top)):
        if ontology is None:
            raise InputError("a GAF needs its ontology too. Add an OBO file such as go-basic.obo.", "ontology")
        return parse_gaf(chain(top, rest), ontology)
    if ontology is not None:
        raise InputError("it is not a GAF, and only a GAF goes with an ontology.")
    return parse_gmt(chain(top, rest))
