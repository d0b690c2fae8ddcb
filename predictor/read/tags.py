"""The `#NAME`, `#CLASS`, `#GROUP` and Babelomics `#VARIABLE` lines, in a matrix or in a labels file."""

import re
from collections.abc import Sequence

from predictor.messages import count, error_at
from predictor.read import limits
from predictor.read.annotations import Columns, add_column
from predictor.read.cells import SEPARATORS, Line, Row, find_separator, to_row
from predictor.read.names import CLASS_COLUMN, GROUP_COLUMN

_TAG = re.compile(r' *"?#(NAME|CLASS|GROUP|VARIABLE)(?:S|ES)?(?: *")?(?=[\t,; ]|$)', re.IGNORECASE | re.ASCII)
_VARIABLE = re.compile(r"(.{1,200}?)[\t,; \"]+(?:CATEGORICAL|NUMERIC|STRING)", re.IGNORECASE)
_VALUES = re.compile(r"[\t,; \"]VALUES ?\{([^{}]*+)\}", re.IGNORECASE)
_COLUMNS = {"CLASS": CLASS_COLUMN, "GROUP": GROUP_COLUMN}


def has_tag(line: Line) -> bool:
    return _TAG.match(line.text) is not None


def separator_after_tag(line: Line) -> str:
    after = _TAG.sub("", line.text, count=1).lstrip(" ")[:1]
    return after if after in SEPARATORS else "\t"


class Tags:
    """Collects the tagged lines of one file."""

    def __init__(self, separator: str) -> None:
        self.separator = separator
        self.rows: dict[str, Row] = {}
        self.variables: list[tuple[str, Row]] = []

    def add(self, line: Line) -> bool:
        """Keep the line if it has a tag, and say whether it had."""
        match = _TAG.match(line.text)
        if not match:
            return False
        tag, rest = match[1].upper(), line.text[match.end() :]
        if tag == "VARIABLE":
            self._add_variable(line.number, rest)
        elif tag in self.rows:
            raise error_at(line.number, 0, f"there is a second #{tag} line (first at line {self.rows[tag].number}).")
        else:
            # A tag typed by hand may not use the separator of the rows below it.
            is_alike = self.separator in rest.rstrip() or (len(rest.split()) < 2 and rest[:1] not in ",;")
            separator = self.separator if is_alike else find_separator([Line(line.number, f"tag{rest}")])
            text = rest if rest.lstrip(" ").startswith(separator) or separator == " " else separator + rest
            self.rows[tag] = to_row(Line(line.number, f"#{tag}{text}"), separator)
        return True

    def _add_variable(self, number: int, text: str) -> None:
        name, values = _VARIABLE.match(text.lstrip('\t,; "')), _VALUES.search(text)
        if not name or not values:
            raise error_at(number, None, "expected a line such as #VARIABLE status CATEGORICAL{a,b} VALUES{a,a,b}.")
        if len(self.variables) >= limits.MAX_TEXT_COLUMNS:
            raise error_at(number, None, f"there are more than {limits.MAX_TEXT_COLUMNS:,} #VARIABLE lines.")
        self.variables.append((name[1], Row(number, ["#VARIABLE", *to_row(Line(number, values[1]), ",").cells])))

    def columns(self, numbers: Sequence[int], width: int) -> Columns:
        """The annotations of the samples that stand in the columns `numbers` of a table."""
        columns: Columns = {}
        named = [(name, self.rows[tag]) for tag, name in _COLUMNS.items() if tag in self.rows]
        for name, row in named + self.variables:
            add_column(columns, name, map(row.cell, tag_columns(row, numbers, width)))
        return columns


def tag_columns(row: Row, numbers: Sequence[int], width: int) -> Sequence[int]:
    """Where a tagged row holds the samples: above their values, or right after the tag despite any text columns."""
    n_samples = len(numbers)
    if numbers[0] > 1 and row.cell(1) and row.filled_width == n_samples + 1:
        return range(1, n_samples + 1)
    if len(row.cells) > numbers[-1] and row.filled_width <= width:
        return numbers
    given = max(row.filled_width - 1, 0)
    cause = f"the {row.cell(0)} line has {count(given, 'value')}, for {count(n_samples, 'sample')}."
    raise error_at(row.number, min(given, n_samples) + 1, cause)
