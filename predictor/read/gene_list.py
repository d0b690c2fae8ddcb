"""A user's own list of genes."""

from pathlib import Path

from predictor.errors import InputError
from predictor.messages import reading
from predictor.read import limits
from predictor.read.cells import find_separator, to_row
from predictor.read.document import numbered_lines, open_table
from predictor.read.names import is_named
from predictor.read.text import Source


def read_gene_list(path: Source, name: str | None = None) -> tuple[str, ...]:
    """Gene ids, all on one line or one per line (the first column of a table), without repeats."""
    with reading(name or Path(path).name, "genes"):
        with open_table(path, limits.MAX_SMALL_FILE_BYTES, bool, []) as file:
            lines = [line for line in numbered_lines(file) if not line.is_blank and not line.is_comment]
        separator = find_separator(lines)
        if len(lines) == 1:
            genes = to_row(lines[0], separator).cells
        else:
            # An id may hold a comma or a space, so a table has its separator in every line.
            is_table = separator != " " and all(separator in line.text for line in lines)
            rows = [to_row(line, separator if is_table else "\t") for line in lines]
            column = 1 if rows and not rows[0].cell(0) else 0  # R and pandas number the rows under a blank corner
            genes = [row.cell(column) for row in rows[column:]]
        if genes and is_named(genes[0], "gene"):
            genes = genes[1:]
        unique = tuple(dict.fromkeys(filter(None, genes)))
        if not unique:
            raise InputError("it lists no genes.")
        limits.check_shape(1, len(unique))
        return unique
