"""A corner of a file as it was understood, in plain values that can be stored as JSON."""

from typing import Literal, TypedDict

from predictor.errors import InputError

Role = Literal["id", "sample", "gene", "value", "annotation", "skipped"]


class PreviewColumn(TypedDict):
    name: str  # the heading, or "column 3" if it has none; the options accept either
    role: Role
    why: str  # for a skipped column, a few words on the reason
    cells: list[str]  # the first few, cut short


class Preview(TypedDict):
    layout: str  # in words, such as "One gene per row"
    columns: list[PreviewColumn]  # a few of each role, in file order
    n_columns: int  # in the file
    skipped: list[str]  # sentences on the columns, rows and lines that were left out
    chosen: dict[str, str | list[str] | None]  # reading option -> the value in force, given or worked out
    choices: dict[str, dict[str, str]]  # reading option -> value -> label, for the options that apply to this file


class ReadingError(InputError):
    """A refusal to read, with as much as was understood, so that the user can be offered the corrections."""

    def __init__(self, message: str, field: str | None, preview: Preview) -> None:
        super().__init__(message, field)
        self.preview = preview


def preview_text(preview: Preview) -> str:
    """The preview as lines for a terminal."""
    columns = [[f"[{column['role']}]", column["name"], *column["cells"]] for column in preview["columns"]]
    columns = [[short(cell, 22) for cell in cells] for cells in columns]
    padded = [[cell.ljust(max(map(len, cells))) for cell in cells] for cells in columns]
    rows = ["  " + "  ".join(cells).rstrip() for cells in zip(*padded, strict=False)]
    heading = f"{preview['layout']} ({len(columns):,} of {preview['n_columns']:,} columns shown):"
    return "\n".join([heading, *rows, *preview["skipped"]])


def short(text: str, most: int = 60) -> str:
    """Printable, and cut in the middle, since names often differ only at their ends."""
    text = text if len(text) <= most else f"{text[: most // 2 - 2]}...{text[-(most // 2 - 1) :]}"
    return "".join(character if character.isprintable() else "?" for character in text)
