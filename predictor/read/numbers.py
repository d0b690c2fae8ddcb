"""Text to numbers. Every route rounds correctly, so a value does not depend on the layout that it came in."""

import re
from collections.abc import Sequence

import fastnumbers
import numpy as np

from predictor.arrays import Floats
from predictor.read.cells import Row, is_gap, is_number
from predictor.read.wording import error_at, quote

# NumPy is the faster parser up to 15 digits, and several times slower beyond.
_LONG_NUMBER = 16
_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_SAVE_PLAIN = "Save the numbers with a decimal point and no thousands separator."


class Numbers:
    """Parses the values of one file, which must keep to one decimal mark."""

    def __init__(self, separator: str) -> None:
        self.separator = separator
        self.mark: str | None = None  # unknown until a fraction is met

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
        return values if values.shape == (len(texts), width) and not np.isinf(values).any() else None

    def _parse(self, texts: list[str], width: int) -> Floats:
        if not all(text.isascii() and text.strip() for text in texts):
            raise ValueError
        if len(texts[0]) > _LONG_NUMBER * width:
            return np.array([_to_floats(text.split(self.separator)) for text in texts])
        try:
            return self._load(texts, float if self.mark else np.int64).astype(float, copy=False)
        except ValueError:
            return self._load([self._spell_gaps(text) for text in texts], float)

    def _load(self, texts: list[str], kind: type) -> Floats:
        return np.loadtxt(texts, kind, comments=None, delimiter=self.separator, ndmin=2)

    def _spell_gaps(self, text: str) -> str:
        text, mark = text.replace("NA", "nan").replace("null", "nan"), self.separator
        if mark == " ":
            return text
        # Twice, since neighbouring gaps share a separator.
        return f"{mark}{text}{mark}".replace(mark * 2, f"{mark}nan{mark}").replace(mark * 2, f"{mark}nan{mark}")[1:-1]

    def carefully(self, rows: list[Row], columns: Sequence[int]) -> Floats:
        """These columns of the rows, or an error that names the first cell that is no number."""
        table = [[row.cells[column] for column in columns] for row in rows]
        self.mark = self.mark or self._find_mark(table, rows, columns)
        values = np.empty((len(rows), len(columns)))
        for index, cells in enumerate(table):
            if self.mark == ",":
                cells = [cell.replace(".", "?").replace(",", ".") for cell in cells]
            values[index] = _to_floats(cells)
            if np.isinf(values[index]).any():
                column = columns[int(np.isinf(values[index]).argmax())]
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
        """Semicolons go with a decimal comma and other separators with a point. The other mark needs evidence."""
        if (mark == ",") == (self.separator == ";") or not all(map(_THOUSANDS.fullmatch, filter(is_number, fractions))):
            return False
        return mark == "," or any(cell.isdigit() and cell != "0" for cell in cells)

    def _fault(self, cell: str) -> str:
        if is_number(cell) and ("." if self.mark == "," else ",") in cell:
            return f"{quote(cell)} does not use the decimal mark of the other values ({self.mark!r}). {_SAVE_PLAIN}"
        if is_number(cell) or cell.lower().lstrip("+-") in ("inf", "infinity"):
            return f"{quote(cell)} is infinite or too large. Correct it, or leave the cell empty for a missing value."
        if re.fullmatch(r"[-+]?[0-9]{1,3}([.,\s'][0-9]{3})+([.,][0-9]+)?", cell):
            return f"{quote(cell)} is not a plain number. {_SAVE_PLAIN}"
        return f"{quote(cell)} is not a number. Correct it, or leave the cell empty for a missing value."


def _to_floats(cells: list[str]) -> Floats:
    """Gaps become NaN, and anything that is no number becomes infinity."""
    return fastnumbers.try_array(cells, dtype=np.float64, on_fail=_odd_cell)


def _odd_cell(cell: str) -> float:
    if is_gap(cell.strip()):
        return np.nan
    return fastnumbers.try_float(cell.replace("\N{MINUS SIGN}", "-"), on_fail=np.inf)
