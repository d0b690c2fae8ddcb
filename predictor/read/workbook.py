"""An .xlsx workbook as lines of tab-separated text."""

import datetime
import zipfile
from collections.abc import Callable, Generator, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from predictor.errors import InputError
from predictor.messages import listing, quote
from predictor.read import limits
from predictor.read.text import DAMAGE, Source, check_members

_SAMPLED_ROWS = 100
_MOST_SHEETS = 50
_MOST_PACKING = 100  # every cell states its own address, so even a sheet of zeros packs only about 15 to 1
_MOST_ROWS = 2**20  # Excel's own limit
_MOST_BYTES_BESIDE_SHEETS = 2**26  # shared text and styles, which are loaded whole


def is_workbook(path: Source) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return "xl/workbook.xml" in archive.namelist()
    except (*DAMAGE, OSError, ValueError):
        return False


def sheet_lines(
    path: Source, limit: int, worth: Callable[[str], int], warnings: list[str]
) -> Generator[str, None, None]:
    """The rows of the first sheet whose cells are worth at least half as much as the best one's."""
    import openpyxl  # slow to import, and seldom needed

    with zipfile.ZipFile(path) as archive:
        members = archive.infolist()
    check_members(members, limits.MAX_WORKBOOK_BYTES)
    check_members([member for member in members if "worksheets/" not in member.filename], _MOST_BYTES_BESIDE_SHEETS)
    if any(member.file_size > max(2**24, _MOST_PACKING * member.compress_size) for member in members):
        raise InputError(f"the workbook is over {_MOST_PACKING} times larger once unpacked, which no real table is.")
    try:
        with Path(path).open("rb") as file:
            book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
            sheet, margin = _choose_sheet(book, worth, warnings)
            yield from _lines(_rows(sheet), margin, limit)
    except InputError:
        raise
    except Exception:  # openpyxl lets through whatever its parsers raise
        raise InputError("the workbook is damaged. Open it in a spreadsheet program and save it again.") from None


def _choose_sheet(book: Any, worth: Callable[[str], int], warnings: list[str]) -> tuple[Any, int]:
    """The sheet, and how many empty columns lie to the left of its table."""
    sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"][:_MOST_SHEETS]
    scores: list[int] = [sum(sum(map(worth, row)) for row in islice(_rows(sheet), _SAMPLED_ROWS)) for sheet in sheets]
    best = max(scores)
    chosen, *others = [sheet for sheet, score in zip(sheets, scores, strict=True) if 2 * score >= best]
    if others and best:
        warnings.append(
            f"The workbook's sheet {quote(chosen.title)} was read, and not {listing(sheet.title for sheet in others)}. "
            "To use another sheet, move it to the front."
        )
    rows = filter(any, islice(_rows(chosen), _SAMPLED_ROWS))
    return chosen, min((next(index for index, cell in enumerate(row) if cell) for row in rows), default=0)


def _rows(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # the stated size is often wrong
    for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
        if number > _MOST_ROWS:
            raise InputError(f"a sheet has more than {_MOST_ROWS:,} rows, which is the limit.")
        if sum(len(value) for value in row if isinstance(value, str)) > limits.MAX_LINE_BYTES:
            raise limits.too_large(limits.MAX_LINE_BYTES)
        yield [_text(value) for value in row]


def _lines(rows: Iterable[list[str]], margin: int, limit: int) -> Iterator[str]:
    """A sheet does not store the empty cells at the end of a row, so rows are padded to the widest so far."""
    width = size = 0
    for row in rows:
        cells = row if any(row[:margin]) else row[margin:]
        width = max(width, len(cells))
        line = "\t".join(cells) + "\t" * (width - len(cells)) if any(cells) else ""
        size += len(line) + len(row)
        if size > min(limit, limits.MAX_WORKBOOK_BYTES):
            raise limits.too_large(min(limit, limits.MAX_WORKBOOK_BYTES))
        yield line


def _text(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    text = str(value).replace("\t", " ").replace("\n", " ")
    return '"' + text.replace('"', '""') + '"' if '"' in text else text
