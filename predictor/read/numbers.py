"""Text to numbers. There is one parser, which rounds correctly, so a value does not depend on the layout."""

import re
from collections.abc import Callable

import fastnumbers
import numpy as np

from predictor.arrays import Floats
from predictor.errors import InputError
from predictor.messages import error_at, quote
from predictor.read.cells import is_gap, is_number, is_word

UNDETECTED = -1.2345678e300  # stands for a well that never crossed the threshold, until the table is complete

_NO_CT = re.compile(r"undet(\.|ermined|ected)?|not detected|no ?(ct|cq|amp|amplification)", re.IGNORECASE)
_NO_VALUE = re.compile(r"-|\.|n\.?d\.?|filtered|< ?(lod|l?loq)", re.IGNORECASE)
_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_SAVE_PLAIN = "Save the numbers with a decimal point and no thousands separator."
_FALSE_POINT = "\x01"  # a point where the decimal mark is a comma


class _OddCells(dict[str, float]):
    """The value of each cell that is no plain number. A dictionary, since a file may hold millions of gaps."""

    def __missing__(self, cell: str) -> float:
        text = cell.strip().replace(_FALSE_POINT, ".")
        if is_gap(text) or _NO_VALUE.fullmatch(text):
            self[cell] = np.nan
        elif _NO_CT.fullmatch(text):
            self[cell] = UNDETECTED
        else:
            self[cell] = fastnumbers.try_float(cell.replace("\N{MINUS SIGN}", "-"), on_fail=np.inf)
        return self[cell]


def to_floats(cells: list[str]) -> Floats:
    """Gaps become NaN, and anything that is no number becomes infinity."""
    return fastnumbers.try_array(cells, dtype=np.float64, on_fail=_OddCells().__getitem__)


class Numbers:
    """Parses the values of one file, which must keep to one decimal mark."""

    def __init__(self, separator: str) -> None:
        self.separator = separator
        self.mark: str | None = None  # unknown until a fraction is met

    def parse(self, cells: list[str], place: Callable[[int], tuple[int, int]]) -> Floats:
        """As `to_floats`. `place` gives the line and column of a cell, for messages."""
        if self.mark != ",":
            values = to_floats(cells)
            if self.mark is None and (np.isinf(values).any() or (np.floor(values) < values).any()):
                self.mark = self._find_mark(cells, place)
            if self.mark != ",":
                return values
        return to_floats("\n".join(cells).replace(".", _FALSE_POINT).replace(",", ".").split("\n"))

    def _find_mark(self, cells: list[str], place: Callable[[int], tuple[int, int]]) -> str | None:
        text = "".join(cells)
        mark = max(".,", key=text.count)
        fractions = [cell for cell in cells if mark in cell] if mark in text else []
        first = next((cell for cell in fractions if is_number(cell.strip())), None)
        if first is None:
            return None
        if self._may_group_thousands(mark, fractions, cells):
            cause = f"{quote(first)} could be a fraction or a number in the thousands. {_SAVE_PLAIN}"
            raise error_at(*place(cells.index(first)), cause)
        return mark

    def _may_group_thousands(self, mark: str, fractions: list[str], cells: list[str]) -> bool:
        """Whether all are like 1.234, and stand among many whole numbers or have a mark that is odd in such a file."""
        if not all(_THOUSANDS.fullmatch(cell) or not is_number(cell) for cell in map(str.strip, fractions)):
            return False
        n_whole = sum(cell.isdigit() and cell != "0" for cell in map(str.strip, cells))
        if mark == "," and self.separator != ";":
            return True
        if mark == "." and self.separator == ";":
            return n_whole > 0
        return min(n_whole, len(fractions)) >= 5 and n_whole > len(fractions) / 20

    def fault(self, cell: str, line: int, column: int, heading: str) -> InputError:
        """Why a cell is no value."""
        mend = "Correct it, or leave the cell empty for a missing value."
        if is_number(cell) and ("." if self.mark == "," else ",") in cell:
            cause = f"does not use the decimal mark of the other values ({self.mark or '.'!r}). {_SAVE_PLAIN}"
        elif is_number(cell) or cell.lower().lstrip("+-") in ("inf", "infinity"):
            cause = f"is infinite or too large. {mend}"
        elif re.fullmatch(r"[-+]?[0-9]{1,3}([.,\s'][0-9]{3})+([.,][0-9]+)?", cell):
            cause = f"is not a plain number. {_SAVE_PLAIN}"
        elif is_word(cell):
            cause = f"is not a number. {mend} If {quote(heading)} or this row holds no measurements, ignore it."
        else:
            cause = f"is not a number. {mend}"
        return error_at(line, column, f"{quote(cell)} {cause}")
