"""Pieces of the messages about input."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from predictor.errors import InputError


def quote(text: str) -> str:
    """A user's text, short and printable. The end is kept, since that is where file paths differ."""
    return repr(text if len(text) <= 60 else f"{text[:25]}...{text[-32:]}")


def listing(names: Iterable[str], most: int = 10) -> str:
    names = list(names)
    shown = ", ".join(map(quote, names[:most]))
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


def count(number: int, noun: str) -> str:
    plural = "es" if noun.endswith("s") else "s"
    return f"{number:,} {noun}{'' if number == 1 else plural}"


def error_at(line: int, column: int | None, cause: str) -> InputError:
    """An error at a line (from 1) and a column (from 0, shown from 1)."""
    place = f"line {line}" if column is None else f"line {line}, column {column + 1}"
    return InputError(f"{place}: {cause}")


@contextmanager
def reading(name: str, field: str | None) -> Iterator[None]:
    """Put the file's name before the message of any `InputError` raised within."""
    try:
        yield
    except InputError as error:
        joint = "," if str(error).startswith("line ") else ":"
        raise InputError(f"{name}{joint} {error}", error.field or field) from None
