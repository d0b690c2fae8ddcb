"""The rows of a table, read a block at a time so that the text is never in memory as a whole."""

import re
from array import array
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, compress, cycle, islice
from typing import Any, NamedTuple

import numpy as np

from predictor.arrays import Array, Floats
from predictor.errors import InputError
from predictor.messages import count, error_at, listing, quote
from predictor.read import limits
from predictor.read.cells import Line, Row, is_number, split, to_row
from predictor.read.document import Block, Document
from predictor.read.names import UNNAMED
from predictor.read.numbers import UNDETECTED, Numbers
from predictor.read.plan import Plan

_END = "\n"  # a cell after each row, by which a whole block is split and checked at once
_MOST_TO_DELETE = 8  # columns; beyond that it is faster to copy the others
_QUOTED_MARK = "\0"
_ODD_START = re.compile(r"\n *[#\n]")  # a comment, or a row that may be blank
_NOTE = re.compile(r"[<\[*]|\S+ +\S")


class Body(NamedTuple):
    values: Floats  # rows x the plan's value columns
    texts: dict[int, Any]  # the plan's ids, samples and annotations: lists of cells, or whatever `store` made
    lines: list[Sequence[int]]  # the rows' line numbers, by block

    def line(self, row: int) -> int:
        return next(islice(chain.from_iterable(self.lines), row, None))


def read_body(
    document: Document,
    plan: Plan,
    on_comment: Callable[[Line], object] | None = None,
    left_out: dict[int, set[str]] | None = None,
    store: Callable[[], Any] = list,
) -> Body:
    """Read the rest of the document. `left_out` gives, by column, the cells that mark a row as no gene or sample.

    `store` makes what a column of text is collected in, through its `extend`.
    A value column that was blank in the first rows may turn out to hold text. It is then moved within the plan.
    """
    reader = _BodyReader(plan, document.separator, on_comment, left_out or {}, store)
    for block in document.blocks(plan.width):
        reader.add(block)
    return reader.finish()


class _BodyReader:
    def __init__(
        self,
        plan: Plan,
        separator: str,
        on_comment: Callable[[Line], object] | None,
        left_out: dict[int, set[str]],
        store: Callable[[], Any],
    ) -> None:
        self.plan = plan
        self.separator = separator
        self.on_comment = on_comment
        self.left_out = left_out
        if plan.hints.ignore and plan.ids is not None:
            self.left_out[plan.ids] = {*left_out.get(plan.ids, ()), *plan.hints.ignore}
        self.stride = plan.width + 1
        self.columns = np.array(sorted(plan.values))
        self.others = sorted(set(range(self.stride)).difference(plan.values))
        blank = self.columns[np.isnan(plan.numbers[:, self.columns]).all(axis=0)].tolist() if plan.samples_in else []
        self.unsure = set(blank[-limits.MAX_TEXT_COLUMNS :])
        kept = {plan.ids, plan.samples, *plan.annotations, *self.unsure}
        self.texts = {column: store() for column in kept if column is not None}
        self.numbers = Numbers(separator)
        self.buffer = array("d")  # an array grows in place, where joining blocks would copy
        self.lines: list[Sequence[int]] = []
        self.dropped: dict[str, None] = {}
        self.note: Row | None = None  # the first line of what may be a note below the table

    def add(self, block: Block) -> None:
        cells, lines = self._split_at_once(block) or self._split_by_line(block)
        if not lines:
            return
        self.lines.append(lines)
        n_rows = len(self.buffer) // len(self.columns) + len(lines)
        if self.plan.samples_in == "columns":
            limits.check_shape(len(self.columns), n_rows)
        elif self.plan.samples_in == "rows":
            limits.check_shape(n_rows, len(self.columns))
        for column, texts in self.texts.items():
            kept = cells[column :: self.stride]
            texts.extend(list(map(str.strip, kept)) if isinstance(texts, list) else kept)
        if self.plan.samples is not None and self.plan.ids is not None:
            limits.check_shape(len(self.texts[self.plan.samples]), len(self.texts[self.plan.ids]))
        self.buffer.frombytes(self._parse(self._value_cells(cells), lines).data.cast("B"))

    def _value_cells(self, cells: list[str]) -> list[str]:
        if len(self.others) > _MOST_TO_DELETE:
            return list(compress(cells, cycle(np.isin(range(self.stride), self.columns).tolist())))
        for n_deleted, column in enumerate(reversed(self.others)):
            del cells[column :: self.stride - n_deleted]
        return cells

    def _parse(self, cells: list[str], lines: Sequence[int]) -> Floats:
        def place(index: int) -> tuple[int, int]:
            return lines[index // len(self.columns)], int(self.columns[index % len(self.columns)])

        values = self.numbers.parse(cells, place)
        for index in np.flatnonzero(_is_bad(values)).tolist():
            line, column = place(index)
            if column not in self.unsure:
                raise self.numbers.fault(cells[index].strip(), line, column, self.plan.label(column))
        values += 0.0  # turns -0 into 0, which some layouts cannot write
        return values

    def finish(self) -> Body:
        if not self.lines:
            raise InputError("there are no rows of values below the header.")
        if self.dropped:
            self.plan.log.skipped.append(f"Skipped the rows that are marked {listing(self.dropped)}.")
        if self.note:
            self.plan.log.skipped.append(f"Skipped the notes below the table, from line {self.note.number}.")
        values = np.frombuffer(self.buffer).reshape(-1, len(self.columns))
        body = Body(values, self.texts, self.lines)
        for column, texts in body.texts.items():
            if max(map(len, texts)) > limits.MAX_ID_LENGTH:
                longest = max(texts, key=len)
                limits.check_length(longest, body.line(list(texts).index(longest)), column)
        late = [column for column in sorted(self.unsure) if self._holds_text(column, body)]
        if len(late) == len(self.columns):
            raise InputError("it holds text, and no values.")
        for column in late:
            del self.plan.values[column]
        if self.plan.samples_in == "rows":
            self.plan.annotations += late
        else:
            self.plan.skip(late, "text")
        return body._replace(values=values[:, ~np.isin(self.columns, late)]) if late else body

    def _split_at_once(self, block: Block) -> tuple[list[str], Sequence[int]] | None:
        """The usual case: every line is a whole row, and quotes enclose whole cells. Else None."""
        mark = self.separator
        if mark == " " or self.note or _QUOTED_MARK in block.text:
            return None
        text = _unquoted(block.text.replace("\n", f"{mark}{_END}{mark}"), mark)
        cells = text.split(mark)
        cells.pop()
        n_rows = block.n_lines
        if len(cells) != n_rows * self.stride or cells[self.stride - 1 :: self.stride].count(_END) != n_rows:
            return None
        if _QUOTED_MARK in text:
            if sum("".join(cells[at :: self.stride]).count(_QUOTED_MARK) for at in self.others) < text.count(
                _QUOTED_MARK
            ):
                return None
            for column in self.texts:
                cells[column :: self.stride] = [
                    cell.replace(_QUOTED_MARK, mark) for cell in cells[column :: self.stride]
                ]
        if _ODD_START.search("\n".join(["", *cells[:: self.stride], ""])):
            return None
        for column, marks in self.left_out.items():
            some = cells[column :: self.stride]
            if not marks.isdisjoint(map(str.strip, some) if " " in text else some):
                return None
        return cells, range(block.number, block.number + n_rows)

    def _split_by_line(self, block: Block) -> tuple[list[str], Sequence[int]]:
        cells: list[str] = []
        lines = array("i")
        for line in block.lines():
            if self.on_comment and line.is_comment:
                self.on_comment(line)
                continue
            row = Row(line.number, split(line, self.separator))
            if self._is_left_out(row) or (len(row.cells) != self.plan.width and self._is_note(line)):
                continue
            if self.note:
                check_width(self.note, self.plan.width)
            cells += row.cells[: self.plan.width]
            cells.append(_END)
            lines.append(line.number)
        return cells, lines

    def _is_left_out(self, row: Row) -> bool:
        marks = [cell for column, cells in self.left_out.items() if (cell := row.cell(column).strip()) in cells]
        self.dropped |= dict.fromkeys(filter(None, marks))
        self.plan.log.ignored.update(marks)
        return bool(marks)

    def _is_note(self, line: Line) -> bool:
        """Whether a row of another width is prose, as below a table. Any other must fit but for empty cells."""
        cells = split(line, self.separator)
        if len(cells) < self.plan.width or "".join(cells[self.plan.width :]).strip():
            row = to_row(line, self.separator)
            if len(cells) < self.plan.width and _NOTE.match(row.cell(0)) and not any(map(is_number, row.cells)):
                self.note = self.note or row
                return True
            check_width(row, self.plan.width)
        return False

    def _holds_text(self, column: int, body: Body) -> bool:
        values = body.values[:, int((self.columns == column).argmax())]
        is_bad = _is_bad(values)
        if 0 < is_bad.sum() <= np.isfinite(values).sum():
            row = int(is_bad.argmax())
            raise self.numbers.fault(body.texts[column][row], body.line(row), column, self.plan.label(column))
        return bool(is_bad.any())


def _unquoted(text: str, mark: str) -> str:
    """The text with a stand-in for each quoted separator, and no quotes. Empty unless they all enclose whole cells."""
    if '"' not in text:
        return text
    parts = (mark + text).split('"')
    inside = '"'.join(parts[1::2])
    if len(parts) % 2 == 0 or _END in inside or not all(part[:1] == part[-1:] == mark for part in set(parts[::2])):
        return ""
    if mark in inside:
        parts[1::2] = inside.replace(mark, _QUOTED_MARK).split('"')
    return "".join(parts)[1:]


def _is_bad(values: Floats) -> Array:
    is_huge = np.abs(values) > limits.MAX_VALUE
    return is_huge & (values != UNDETECTED) if is_huge.any() else is_huge


def check_width(row: Row, width: int) -> None:
    """Refuse a row that is too short, or that has anything beyond the last column."""
    if len(row.cells) < width:
        cause = f"is too short: it has {count(len(row.cells), 'cell')}, and the table has {width:,} columns."
        if any(cell.startswith('"') for cell in row.cells):
            cause += " If a quoted cell holds a line break, remove the break."
        raise error_at(row.number, len(row.cells), f"the row {quote(row.cell(0))} {cause}")
    if row.filled_width > width:
        cause = f"is too long: it has {row.filled_width:,} cells, and the table has {count(width, 'column')}."
        raise error_at(row.number, width, f"the row {quote(row.cell(0))} {cause}")


def gene_ids(cells: Iterable[str]) -> tuple[str, ...]:
    """Platforms have spots without an id. They get one name, since numbering them would depend on the row order."""
    ids = tuple(cells)
    return tuple(cell or UNNAMED for cell in ids) if "" in ids else ids


def check_samples(names: Sequence[str], places: Iterable[tuple[int, int]]) -> tuple[str, ...]:
    """Sample names, each at its (line, column), refused if one is blank or repeated."""
    seen: dict[str, tuple[int, int]] = {}
    for name, (line, column) in zip(names, places, strict=True):
        if not name:
            raise error_at(line, column, "the sample has no name. Give it one, or remove it.")
        limits.check_length(name, line, column, limits.MAX_NAME_LENGTH)
        if name in seen:
            mend = "Give each its own name, or ignore them."
            first = f"line {seen[name][0]}, column {seen[name][1] + 1}"
            raise error_at(line, column, f"the sample name {quote(name)} is repeated (first at {first}). {mend}")
        seen[name] = line, column
    return tuple(names)


def header_samples(header: Row, columns: Sequence[int]) -> tuple[str, ...]:
    return check_samples([header.cell(column) for column in columns], ((header.number, column) for column in columns))
