"""The first rows of a table, and the role that each of its columns is given."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain, islice

import numpy as np

from predictor.errors import InputError
from predictor.messages import count, listing, quote
from predictor.read import limits
from predictor.read.cells import Row, is_word
from predictor.read.hints import Hints, Log
from predictor.read.names import is_named
from predictor.read.numbers import to_floats
from predictor.read.preview import Preview, PreviewColumn, Role, short

NO_IDS = "none"

_SHOWN_ROWS = 5
_SHOWN_OF_A_ROLE = 4
_MOST_CHOICES = 40
_EDGE = 30


class Plan:
    """A column is the ids, values, an annotation of the samples, or skipped. Columns count from 0."""

    def __init__(self, header: Row, rows: list[Row], width: int, hints: Hints, log: Log) -> None:
        limits.check_shape(1, width - limits.MAX_TEXT_COLUMNS)
        self.header = header
        self.rows = rows
        self.width = width
        self.hints = hints
        self.log = log
        self.names = [header.cell(column) for column in range(width)]
        self._cells = list(chain.from_iterable((row.cells + [""] * width)[:width] for row in rows))
        # Near enough to judge the columns by, whatever the decimal mark: NaN for a gap, infinity for anything else.
        self.numbers = to_floats("\n".join(self._cells).replace(",", ".").split("\n")).reshape(-1, width)
        self.texts = self._text_columns()

        self.layout = "One gene per row"
        self.samples_in: str | None = "columns"  # None for a long table
        self.is_fixed = False  # whether the format settles which way round the table is
        self.ids: int | None = None
        self.values: dict[int, str] = {}  # column -> the name of its sample or gene
        self.annotations: list[int] = []
        self.samples: int | None = None  # the column that names the samples, in a long table
        self.measures: list[str] = []  # if there are several; the first is the one that is read
        self.skipped = {at: "ignored" for at in range(width) if hints.ignore and self._is_among(at, hints.ignore)}
        log.preview = self.preview

    def cells(self, column: int) -> list[str]:
        return self._cells[column :: self.width]

    def label(self, column: int) -> str:
        return self.names[column] or f"column {column + 1}"

    def free(self, columns: Iterable[int] | None = None) -> list[int]:
        """Those of the columns that have no role yet."""
        taken = {self.ids, self.samples, *self.annotations, *self.skipped}
        return [column for column in (range(self.width) if columns is None else columns) if column not in taken]

    def named(self, *kinds: str) -> list[int]:
        """The free columns with such a name. In a wide table, only the text and the two ends are searched."""
        edges = {*range(self.width)[:_EDGE], *range(self.width)[-_EDGE:], *self.texts}
        return [column for column in self.free(sorted(edges)) if is_named(self.names[column], *kinds)]

    def find(self, name: str | None) -> int | None:
        """The column that the user means by a heading, in any case, or by "column 3"."""
        if not name:
            return None
        folded = [heading.casefold() for heading in self.names]
        numbered = [f"column {column + 1}" for column in range(self.width)]
        for names, wanted in ((self.names, name), (folded, name.casefold()), (numbered, name.casefold())):
            if wanted in names:
                return names.index(wanted)
        return None

    def given_ids(self) -> int | None:
        """The id column that the user named."""
        column = self.find(self.hints.id_column)
        if column is None and self.hints.id_column not in (None, NO_IDS):
            known = listing(map(self.label, range(self.width)))
            raise InputError(f"it has no column {quote(self.hints.id_column or '')}. It has {known}.", "id_column")
        return column

    def skip(self, columns: Iterable[int], why: str) -> None:
        for column in self.free(columns):
            self.skipped[column] = why
            self.values.pop(column, None)

    def preview(self) -> Preview:
        by_role: dict[tuple[Role, str], list[int]] = defaultdict(list)
        for column in range(self.width):
            by_role[self._role(column), self.skipped.get(column, "")].append(column)
        shown = sorted((column, *key) for key, columns in by_role.items() for column in columns[:_SHOWN_OF_A_ROLE])
        sentences = [
            f"Skipped {count(len(columns), 'column')} ({why}): {listing(map(self.label, columns))}."
            for (_, why), columns in by_role.items()
            if why
        ]
        others = [column for column in range(self.width) if column not in self.values][:_MOST_CHOICES]
        offered = sorted({0, *others, *list(self.values)[:_MOST_CHOICES], *list(self.values)[-5:]})
        choices = {
            "id_column": [*map(self.label, sorted({0, *others})), *[NO_IDS] * (self.samples_in == "rows")],
            "samples_in": [] if self.is_fixed else ["columns", "rows"],
            "ignore": [*map(self.label, offered), *self.hints.ignore],
            "value_column": self.measures,
        }
        return Preview(
            layout=self.layout,
            columns=[
                PreviewColumn(
                    name=self.label(column)[: limits.MAX_NAME_LENGTH],
                    role=role,
                    why=why,
                    cells=[short(cell) for cell in self.cells(column)[:_SHOWN_ROWS]],
                )
                for column, role, why in shown
            ],
            n_columns=self.width,
            skipped=[*sentences, *self.log.skipped],
            chosen={
                "id_column": None if self.ids is None else self.label(self.ids),
                "samples_in": self.samples_in,
                "ignore": list(self.hints.ignore),
                "value_column": self.measures[0] if self.measures else None,
            },
            choices={option: {name: short(name) for name in names} for option, names in choices.items() if names},
        )

    def _role(self, column: int) -> Role:
        if column in self.skipped:
            return "skipped"
        if column in (self.ids, self.samples):
            return "id" if column == self.ids else "sample"
        if column in self.annotations or (column in self.texts and column not in self.values):
            return "annotation"
        return "value" if not self.samples_in else "gene" if self.samples_in == "rows" else "sample"

    def _is_among(self, column: int, names: Iterable[str]) -> bool:
        found = [name for name in names if name.casefold() in (self.names[column].casefold(), f"column {column + 1}")]
        self.log.ignored.update(found)
        return bool(found)

    def _text_columns(self) -> set[int]:
        """Those with more words than numbers. A few words among numbers are mistakes, which the reader must report."""
        n_numbers = np.isfinite(self.numbers).sum(axis=0)
        doubtful = np.flatnonzero(np.isinf(self.numbers).sum(axis=0) > n_numbers).tolist()
        words = {column: filter(is_word, self.cells(column)) for column in doubtful}
        return {column for column in doubtful if any(islice(words[column], n_numbers[column], None))}
