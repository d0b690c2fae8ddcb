"""What is known about a matrix before it is read, and what is found out along the way."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from predictor.read.matching import Known
from predictor.read.preview import Preview


class Hints(NamedTuple):
    class_column: str | None = None
    id_column: str | None = None
    samples_in: str | None = None
    value_column: str | None = None
    ignore: tuple[str, ...] = ()
    samples: Known = Known()  # the cells of a sample sheet, among which are the samples' names
    genes: frozenset[str] = frozenset()  # those of a predictor, also without a version
    has_labels: bool = False

    def count_genes(self, ids: list[str]) -> int:
        return len(self.genes.intersection([*ids, *map(unversioned, ids)])) if self.genes else 0


def unversioned(gene: str) -> str:
    return gene.partition(".")[0] if gene.startswith("ENS") else gene


@dataclass
class Log:
    """Kept apart from the table, since a refusal needs it too."""

    tick: Callable[[], object] = lambda: None
    warnings: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)  # sentences on the lines, rows and files that were left out
    ignored: set[str] = field(default_factory=set)  # the names to ignore that were found
    preview: Callable[[], Preview] | None = None
