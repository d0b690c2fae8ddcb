"""`#NAME`, `#CLASS`, `#GROUP` and `#VARIABLE` lines in a file of their own."""

from dataclasses import replace

from predictor.read.body import header_samples
from predictor.read.cells import Line
from predictor.read.labels.join import join
from predictor.read.table import Table
from predictor.read.tags import Tags, has_tag, separator_after_tag, tag_columns


def matches(lines: list[Line]) -> bool:
    """A sample sheet may have `#Name` as its first heading, but then its rows follow."""
    return any(map(has_tag, lines)) and sum(not line.is_comment for line in lines) < 2


def read(lines: list[Line], table: Table) -> Table:
    lines = [line for line in lines if has_tag(line)]
    tags = Tags(separator_after_tag(lines[0]))
    for line in lines:
        tags.add(line)
    names = tags.rows.get("NAME")
    by_name = names is not None and bool(table.samples)
    width = names.filled_width if names and by_name and names.filled_width > 1 else len(table.values) + 1
    places = range(1, width)
    columns = tags.columns(places, width)
    samples = header_samples(names, tag_columns(names, places, width)) if names else table.samples
    return join(table, samples, columns) if by_name else replace(table, samples=samples, columns=columns)
