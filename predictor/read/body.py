"""The rows of a matrix, read a block at a time so that the text is never in memory as a whole."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from predictor.arrays import Floats
from predictor.errors import InputError
from predictor.messages import count, error_at, quote
from predictor.read import limits
from predictor.read.cells import Line, Row, split_off, to_row
from predictor.read.names import UNNAMED
from predictor.read.numbers import Numbers

_FIRST_BLOCK_CHARACTERS = 2**15  # small, since the block that settles the decimal mark is read slowly
_BLOCK_CHARACTERS = 2**19


class Layout(NamedTuple):
    """Which columns hold what, counted from 0."""

    width: int
    numbers: Sequence[int]
    texts: Sequence[int] = (0,)  # the columns to keep as text
    samples_in_rows: bool = False


class Body(NamedTuple):
    values: Floats  # rows x number columns
    texts: list[list[str]]  # per text column
    lines: list[int]


def read_body(lines: Iterable[Line], separator: str, layout: Layout) -> Body:
    numbers, buffer = Numbers(separator), array("d")  # an array grows in place, where joining blocks would copy
    texts: list[list[str]] = [[] for _ in layout.texts]
    line_numbers: list[int] = []
    for block in _blocks(lines):
        line_numbers += [line.number for line in block]
        shape = len(layout.numbers), len(line_numbers)
        limits.check_shape(*(shape[::-1] if layout.samples_in_rows else shape))
        values, rows = _quickly(block, layout, numbers) or _carefully(block, layout, numbers)
        buffer.frombytes((values + 0.0).data.cast("B"))  # adding 0 turns -0 into 0, which some layouts cannot write
        for kept, column in zip(texts, layout.texts, strict=True):
            cells = [row[column] for row in rows]
            longest = max(cells, key=len)
            check_length(longest, block[cells.index(longest)].number, column)
            kept += cells
    if not line_numbers:
        raise InputError("there are no rows of values below the header.")
    return Body(np.frombuffer(buffer).reshape(len(line_numbers), len(layout.numbers)), texts, line_numbers)


def _blocks(lines: Iterable[Line]) -> Iterator[list[Line]]:
    block, room = [], _FIRST_BLOCK_CHARACTERS
    for line in lines:
        block.append(line)
        room -= len(line.text)
        if room < 0:
            yield block
            block, room = [], _BLOCK_CHARACTERS
    if block:
        yield block


def _quickly(block: list[Line], layout: Layout, numbers: Numbers) -> tuple[Floats, list[list[str]]] | None:
    """The usual case: text first, then nothing but numbers, which need not be split into cells here."""
    separator, start, width = numbers.separator, layout.numbers[0], len(layout.numbers)
    if start + width != layout.width or max(layout.texts, default=-1) >= start:
        return None
    parts = [split_off(line.text, separator, start) for line in block]
    if any(len(cells) < start for cells, _ in parts):
        return None
    texts = [rest.replace('"', "") if rest[:1] == '"' and rest.count('"') == 2 * width else rest for _, rest in parts]
    if padding := separator * (texts[0].count(separator) + 1 - width):
        if not all(text.endswith(padding) for text in texts):
            return None
        texts = [text.removesuffix(padding) for text in texts]
    values = numbers.quickly(texts, width)
    if values is None:
        return None
    return values, [cells for cells, _ in parts]


def _carefully(block: list[Line], layout: Layout, numbers: Numbers) -> tuple[Floats, list[list[str]]]:
    rows = [to_row(line, numbers.separator) for line in block]
    for row in rows:
        check_width(row, layout.width)
    return numbers.carefully(rows, layout.numbers), [row.cells for row in rows]


def check_width(row: Row, width: int) -> None:
    """Refuse a row that is too short, or that has anything beyond the last column."""
    if len(row.cells) < width:
        cause = f"is too short: it has {count(len(row.cells), 'cell')}, and the table has {width:,} columns."
        raise error_at(row.number, len(row.cells), f"the row {quote(row.cell(0))} {cause}")
    if row.filled_width > width:
        cause = f"is too long: it has {row.filled_width:,} cells, and the table has {count(width, 'column')}."
        raise error_at(row.number, width, f"the row {quote(row.cell(0))} {cause}")


def gene_ids(cells: Iterable[str]) -> tuple[str, ...]:
    """Platforms have spots without an id. They get one name, since numbering them would depend on the row order."""
    return tuple(cell or UNNAMED for cell in cells)


def check_length(text: str, line: int, column: int) -> None:
    if len(text) > limits.MAX_NAME_LENGTH:
        raise error_at(line, column, f"the text is longer than {limits.MAX_NAME_LENGTH:,} characters.")


def check_samples(names: Sequence[str], places: Iterable[tuple[int, int]]) -> tuple[str, ...]:
    """Sample names, each at its (line, column), refused if one is blank or repeated."""
    seen: dict[str, tuple[int, int]] = {}
    for name, (line, column) in zip(names, places, strict=True):
        if not name:
            raise error_at(line, column, "the sample has no name. Give it one, or remove it.")
        check_length(name, line, column)
        if name in seen:
            first = f"line {seen[name][0]}, column {seen[name][1] + 1}"
            raise error_at(line, column, f"the sample name {quote(name)} is repeated (first at {first}).")
        seen[name] = line, column
    return tuple(names)


def header_samples(header: Row, columns: Sequence[int]) -> tuple[str, ...]:
    return check_samples([header.cell(column) for column in columns], ((header.number, column) for column in columns))
