"""What is known from outside a matrix about which way round it is."""

from typing import NamedTuple


class Hints(NamedTuple):
    class_column: str | None = None
    samples: frozenset[str] = frozenset()  # the cells of a sample sheet, among which are the sample names
    genes: frozenset[str] = frozenset()  # those of a predictor
    has_labels: bool = False
