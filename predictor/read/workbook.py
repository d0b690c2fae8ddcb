"""An Excel workbook (.xlsx or .xls) as tab-separated text."""

import datetime
import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import IO, Any

from python_calamine import CalamineError, CalamineWorkbook, CellError, PasswordError, SheetTypeEnum, SheetVisibleEnum

from predictor.errors import InputError
from predictor.messages import listing, quote
from predictor.read import limits
from predictor.read.cells import Row
from predictor.read.text import Source, check_members, first_bytes, unpacking_errors, zip_names

_OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"
_OTHER_OFFICE_FILES = {"xl/workbook.bin", "content.xml", "word/document.xml", "Index/Document.iwa"}
_SAMPLED_ROWS = 100
_MOST_SHEETS = 50
_MOST_PACKING = 100  # every cell states its own address, so even a sheet of zeros packs only about 15 to 1
_MOST_BYTES_BESIDE_SHEETS = 2**26  # shared text and styles, which are loaded whole
_FREE_AREA = 2**21  # cells


def is_workbook(path: Source) -> bool:
    names = zip_names(path)
    if _OTHER_OFFICE_FILES.intersection(names):
        raise InputError("it is an .ods, .xlsb, Numbers or Word file, which Prophet does not read. Save it as .xlsx.")
    return "xl/workbook.xml" in names or first_bytes(path).startswith(_OLD_WORKBOOK)


def sheet_text(path: Source, limit: int, worth: Callable[[str], int], warnings: list[str]) -> IO[str]:
    """The first sheet whose cells are worth at least half as much as the best one's."""
    if zip_names(path):
        _check_sizes(path)
    try:
        with Path(path).open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            sheet = _choose_sheet(book, worth, warnings)
    except PasswordError:
        raise InputError("the workbook is protected by a password. Save it without one.") from None
    except BaseException as error:
        # A fault within the Rust library comes as a PanicException, which cannot be imported.
        if not isinstance(error, CalamineError | ValueError | OSError) and type(error).__name__ != "PanicException":
            raise
        raise InputError("the workbook is damaged. Open it in a spreadsheet program, and save it as .xlsx.") from None
    text = io.BytesIO()
    width = 0
    for cells in _rows(sheet):
        # Rows are as wide as the widest so far, so that R's header with no corner cell stays one cell short.
        width = max(width, Row(0, cells).filled_width)
        if sum(map(len, cells)) > limits.MAX_LINE_BYTES or text.tell() > limit:
            raise limits.too_large(limit)
        text.write(("\t".join(cells[:width]) + "\n").encode())
    text.seek(0)
    return io.TextIOWrapper(text, "utf-8")


def _check_sizes(path: Source) -> None:
    with unpacking_errors(), zipfile.ZipFile(path) as archive:
        members = archive.infolist()
        sheets = [member for member in members if "worksheets/" in member.filename]
        check_members(members, limits.MAX_WORKBOOK_BYTES)
        check_members(list(set(members).difference(sheets)), _MOST_BYTES_BESIDE_SHEETS)
        if any(member.file_size > max(2**24, _MOST_PACKING * member.compress_size) for member in members):
            raise InputError(f"the workbook is over {_MOST_PACKING} times larger once unpacked, as no real table is.")
        for member in members:
            with archive.open(member) as xml:
                _check_area(xml, max(_FREE_AREA, member.file_size // 8))


def _check_area(xml: IO[bytes], most: int) -> None:
    """A sheet is loaded as a full rectangle, so one far-away cell could take gigabytes."""
    width = height = 0
    rest = b""
    while block := xml.read(2**20):
        # Only cells with content count: formatting often reaches the sheet's last row.
        addresses = re.findall(rb"""r=["']([A-Z]{1,3})([0-9]{1,7})["'][^<>]*+(?<!/)>""", rest + block)
        rest = block[-200:]
        width = max([width, *map(_column_number, {letters for letters, _ in addresses})])
        height = max([height, *map(int, {row for _, row in addresses})])
        if width * height > most:
            raise InputError(
                f"a sheet reaches to row {height:,} and column {width:,}, but is nearly empty. "
                "Delete the cells that lie far from the table."
            )


def _column_number(letters: bytes) -> int:
    return sum((code - ord("@")) * 26**place for place, code in enumerate(letters[::-1]))


def _choose_sheet(book: CalamineWorkbook, worth: Callable[[str], int], warnings: list[str]) -> Any:
    shown = (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
    names = [sheet.name for sheet in book.sheets_metadata if (sheet.typ, sheet.visible) == shown][:_MOST_SHEETS]
    if len(names) > 1:
        heads = (islice(_rows(book.get_sheet_by_name(name, load_merged_cells=True)), _SAMPLED_ROWS) for name in names)
        scores = [sum(sum(map(worth, row)) for row in rows) for rows in heads]
        names = [name for name, score in zip(names, scores, strict=True) if 2 * score >= max(scores)]
        if len(names) > 1 and max(scores):
            warnings.append(
                f"The workbook's sheet {quote(names[0])} was read, and not {listing(names[1:])}. "
                "To use another sheet, move it to the front."
            )
    if not names:
        raise CalamineError
    return book.get_sheet_by_name(names[0], load_merged_cells=True)


def _rows(sheet: Any) -> Iterator[list[str]]:
    """The rows from the sheet's first, less the empty columns at the left. A merged cell fills all that it covers."""
    if sheet.start is None:
        return
    margin = sheet.start[1]
    merges = defaultdict(list)
    for (top, left), (bottom, right) in sheet.merged_cell_ranges:
        merges[top].append((bottom, left - margin, min(right - margin + 1, sheet.width)))
    open_merges: dict[int, tuple[int, str]] = {}  # column -> the last row, and the text
    for number, row in enumerate(sheet.iter_rows(preserve_errors=True)):
        cells = [repr(value).removesuffix(".0") if type(value) is float else _text(value) for value in row]
        is_title = len(cells) - cells.count("") == 1 and not open_merges
        for bottom, left, right in merges.get(number, ()):
            if 0 <= left < right and not (is_title and right - left > 1):
                open_merges |= dict.fromkeys(range(left, right), (bottom, cells[left]))
        for column, (_, text) in open_merges.items():
            cells[column] = text
        open_merges = {column: merge for column, merge in open_merges.items() if merge[0] > number}
        yield cells


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    text = re.sub("[\t\n\r]", " ", value.value if isinstance(value, CellError) else str(value))
    return '"' + text.replace('"', '""') + '"' if '"' in text else text
