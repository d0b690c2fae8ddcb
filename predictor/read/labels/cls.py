"""GenePattern's CLS."""

import re

from predictor.errors import InputError
from predictor.messages import count, error_at, listing, quote
from predictor.read.cells import Line, is_gap
from predictor.read.names import CLASS_COLUMN
from predictor.read.table import Columns

_SIZES = re.compile(r"\s*([0-9]{1,9})[\s,;]+([0-9]{1,9})[\s,;]+1[\s,;]*")


def matches(lines: list[Line]) -> bool:
    if lines[0].text.strip().lower() == "#numeric":
        raise InputError("this CLS file holds a continuous trait, and Prophet needs classes.")
    return len(lines) > 2 and _SIZES.fullmatch(lines[0].text) is not None and lines[1].is_comment


def read(lines: list[Line], n_samples: int) -> Columns:
    stated, n_classes = map(int, re.findall("[0-9]+", lines[0].text)[:2])
    names = _words(lines[1].text.lstrip(' "#'), n_classes)
    if len(names) != n_classes:
        cause = f"it names {count(len(names), 'class')}, but line {lines[0].number} says {n_classes}."
        raise error_at(lines[1].number, None, cause)
    codes = _words("\t".join(line.text for line in lines[2:]), stated)
    for expected, where in ((stated, f"line {lines[0].number} says"), (n_samples, "the matrix has")):
        if len(codes) != expected:
            cause = f"there are {count(len(codes), 'label')}, but {where} {count(expected, 'sample')}."
            raise error_at(lines[2].number, None, cause)
    by_code = {str(code): name for code, name in enumerate(names)}
    if all(code in by_code or is_gap(code) for code in codes):
        return {CLASS_COLUMN: tuple(by_code.get(code, "") for code in codes)}
    known = {name.casefold() for name in names}
    unknown = [index for index, code in enumerate(codes) if code.casefold() not in known and not is_gap(code)]
    if unknown:
        index = next((index for index in unknown if codes[index] not in by_code), unknown[0])
        cause = f"{quote(codes[index])} is neither a code from 0 to {n_classes - 1} nor one of {listing(names)}."
        raise error_at(lines[2].number, index, cause)
    return {CLASS_COLUMN: tuple(codes)}


def _words(text: str, expected: int) -> list[str]:
    """Words are separated by spaces, or by tabs alone where that gives the expected number."""
    for separator in (None, "\t", ",", ";"):
        words = [word for part in text.split(separator) if (word := part.strip().strip('"'))]
        if len(words) == expected:
            return words
    return text.split()
