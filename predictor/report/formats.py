"""Tables and JSON as text, and writing them."""

import csv
import io
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

# A spreadsheet runs a cell that starts with one of these, unless it is a number or bare signs such as "+/-".
_FORMULA = re.compile(r"\s*[=+\-@]")
_HARMLESS = re.compile(r"[+-](\d+\.?\d*|\.\d+)([eE][+-]?\d+)?|[+/-]+", re.ASCII)
_BREAKS = re.compile(r"[\t\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")


def tsv(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    """A table that opens safely in Excel. None is an empty cell."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    writer.writerow(map(_cell, header))
    writer.writerows(zip(*map(_column, zip(*rows, strict=True)), strict=True))
    return text.getvalue()


def _column(values: Sequence[Any]) -> Iterable[Any]:
    """Long tables repeat most of their values, so each is written out once."""
    cells = {value: _cell(value) for value in set(values)}
    return map(cells.__getitem__, values)


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        if value[:1].isalnum() and value.isprintable():
            return value
        value = value if value.isprintable() else _BREAKS.sub(" ", value)
        return "'" + value if _FORMULA.match(value) and not _HARMLESS.fullmatch(value) else value
    if isinstance(value, bool):
        return "true" if value else "false"
    return f"{value:.12g}" if isinstance(value, float) else value


def as_json(value: Any) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False, allow_nan=False) + "\n"


def write_files(folder: Path, files: Mapping[str, str | bytes], outdated: Iterable[str] = ()) -> None:
    """`outdated` names what an earlier run may have left in the folder, and this one may not replace."""
    for name in outdated:
        (folder / name).unlink(missing_ok=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)
