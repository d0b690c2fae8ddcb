"""Text to numbers. Every route rounds correctly, so a value does not depend on the layout that it came in."""

import csv
import io
import re
import sys
from collections.abc import Sequence
from contextlib import suppress

import fastnumbers
import numpy as np

from predictor.arrays import Array, Floats
from predictor.messages import error_at, quote
from predictor.read import limits
from predictor.read.cells import Row, is_gap, is_number

_WORTH_IMPORTING_PANDAS = 2_000_000  # values; it parses three times faster, but takes as long as these to import
_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_SAVE_PLAIN = "Save the numbers with a decimal point and no thousands separator."


class Numbers:
    """Parses the values of one file, which must keep to one decimal mark."""

    def __init__(self, separator: str) -> None:
        self.separator = separator
        self.mark: str | None = None  # unknown until a fraction is met
        self.parsed = 0

    def quickly(self, texts: list[str], width: int) -> Floats | None:
        """Rows of `width` separated numbers, or None if anything in them needs a closer look."""
        if self.mark is None and any("." in text or (self.separator != "," and "," in text) for text in texts):
            return None
        if self.mark == ",":
            if self.separator == "," or any("." in text for text in texts):
                return None
            texts = [text.replace(",", ".") for text in texts]
        try:
            values = self._parse(texts, width)
        except ValueError:
            return None
        return values if values.shape == (len(texts), width) and not _is_unusable(values).any() else None

    def _parse(self, texts: list[str], width: int) -> Floats:
        if not all(text.isascii() and text.strip() for text in texts):
            raise ValueError
        if self.mark is None:
            with suppress(ValueError):
                return np.loadtxt(texts, np.int64, comments=None, delimiter=self.separator, ndmin=2).astype(float)
        if self.separator == " " and any("  " in text or text != text.strip() for text in texts):
            raise ValueError
        self.parsed += len(texts) * width
        if self._has_pandas():
            return _with_pandas(texts, self.separator, width)
        return np.array([_to_floats(text.split(self.separator)) for text in texts])

    def _has_pandas(self) -> bool:
        return self.parsed > _WORTH_IMPORTING_PANDAS or "pandas" in sys.modules

    def carefully(self, rows: list[Row], columns: Sequence[int]) -> Floats:
        """These columns of the rows, or an error that names the first cell that is no number."""
        table = [[row.cells[column] for column in columns] for row in rows]
        self.mark = self.mark or self._find_mark(table, rows, columns)
        values = np.empty((len(rows), len(columns)))
        for index, cells in enumerate(table):
            if self.mark == ",":
                cells = [cell.replace(".", "?").replace(",", ".") for cell in cells]
            values[index] = _to_floats(cells)
            if (unusable := _is_unusable(values[index])).any():
                column = columns[int(unusable.argmax())]
                raise error_at(rows[index].number, column, self._fault(rows[index].cells[column]))
        return values

    def _find_mark(self, table: list[list[str]], rows: list[Row], columns: Sequence[int]) -> str | None:
        cells = [cell for row in table for cell in row]
        fractions = {mark: [cell for cell in cells if mark in cell] for mark in ".,"}
        mark = max(fractions, key=lambda mark: len(fractions[mark]))
        if not fractions[mark]:
            return None
        if mark == "," and not any(map(is_number, fractions[mark])):
            return "."
        if self._may_group_thousands(mark, fractions[mark], cells):
            row, column = divmod(cells.index(fractions[mark][0]), len(columns))
            cause = f"{quote(fractions[mark][0])} could be a fraction or a number in the thousands. {_SAVE_PLAIN}"
            raise error_at(rows[row].number, columns[column], cause)
        return mark

    def _may_group_thousands(self, mark: str, fractions: list[str], cells: list[str]) -> bool:
        """Whether all are like 1.234, and stand among many whole numbers or have a mark that is odd in such a file."""
        fractions = list(filter(is_number, fractions))
        if not all(map(_THOUSANDS.fullmatch, fractions)):
            return False
        wholes = [cell for cell in cells if cell.isdigit() and cell != "0"]
        if mark == "," and self.separator != ";":
            return True
        if mark == "." and self.separator == ";":
            return bool(wholes)
        return min(len(wholes), len(fractions)) >= 5 and len(wholes) > len(fractions) / 20

    def _fault(self, cell: str) -> str:
        if is_number(cell) and ("." if self.mark == "," else ",") in cell:
            return f"{quote(cell)} does not use the decimal mark of the other values ({self.mark!r}). {_SAVE_PLAIN}"
        if is_number(cell) or cell.lower().lstrip("+-") in ("inf", "infinity"):
            return f"{quote(cell)} is infinite or too large. Correct it, or leave the cell empty for a missing value."
        if re.fullmatch(r"[-+]?[0-9]{1,3}([.,\s'][0-9]{3})+([.,][0-9]+)?", cell):
            return f"{quote(cell)} is not a plain number. {_SAVE_PLAIN}"
        return f"{quote(cell)} is not a number. Correct it, or leave the cell empty for a missing value."


def _with_pandas(texts: list[str], separator: str, width: int) -> Floats:
    """Read as one long column, which costs the same however wide the table is. Short rows would shift it."""
    import pandas as pd

    data = separator.join([*texts, ""]).encode()
    ends = np.cumsum([len(text) + 1 for text in texts])
    is_mark = np.frombuffer(data, np.uint8) == ord(separator)
    if any(
        np.count_nonzero(is_mark[end - len(text) - 1 : end]) != width for end, text in zip(ends, texts, strict=True)
    ):
        raise ValueError
    if any(letter in data for letter in b"tTsS"):  # pandas would read true and false as numbers
        raise ValueError
    column = pd.read_csv(
        io.BytesIO(data),
        sep="\0",
        lineterminator=separator,
        header=None,
        names=["value"],
        dtype=float,
        quoting=csv.QUOTE_NONE,
        skip_blank_lines=False,
        keep_default_na=False,
        na_values=["", "NA", "NaN", "nan", "null"],
    )
    return column.to_numpy().reshape(len(texts), width)


def _is_unusable(values: Floats) -> Array:
    return np.abs(values) > limits.MAX_VALUE


def _to_floats(cells: list[str]) -> Floats:
    """Gaps become NaN, and anything that is no number becomes infinity."""
    return fastnumbers.try_array(cells, dtype=np.float64, on_fail=_odd_cell)


def _odd_cell(cell: str) -> float:
    if is_gap(cell.strip()):
        return np.nan
    return fastnumbers.try_float(cell.replace("\N{MINUS SIGN}", "-"), on_fail=np.inf)
