"""The CLS of GenePattern and GSEA."""

import re

from predictor.errors import InputError
from predictor.messages import count, error_at, listing, quote
from predictor.read.annotations import Columns
from predictor.read.cells import Line, is_gap
from predictor.read.names import CLASS_COLUMN

_SIZES = re.compile(r"\s*([0-9]{1,9})[\s,;]+([0-9]{1,9})[\s,;]+1[\s,;]*")
CHOICES = {"by-number": "The lowest code, as in GenePattern", "by-order": "The first code met, as in GSEA"}


def matches(lines: list[Line]) -> bool:
    if lines[0].text.strip().lower() == "#numeric":
        raise InputError("this CLS file holds a continuous trait, and Prophet needs classes.")
    return len(lines) > 2 and _SIZES.fullmatch(lines[0].text) is not None and lines[1].is_comment


def read(lines: list[Line], n_samples: int, cls_codes: str | None) -> Columns:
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
    known = {name.casefold() for name in names}
    met = list(dict.fromkeys(code for code in codes if not is_gap(code)))
    are_names = all(code.casefold() in known for code in met)
    first = 0 if "0" in met or are_names else int(set(met) == {str(code + 1) for code in range(n_classes)})
    by_number = {str(first + index): name for index, name in enumerate(names)}
    if not set(met) <= set(by_number):
        if are_names:
            return {CLASS_COLUMN: tuple(codes)}
        if len(met) != n_classes or any(code.casefold() in known for code in met):
            unknown = [code for code in met if code.casefold() not in known]
            code = min(unknown, key=by_number.__contains__)
            cause = f"{quote(code)} is neither a code from 0 to {n_classes - 1} nor one of {listing(names)}."
            raise error_at(lines[2].number, codes.index(code), cause)
        by_number = dict(zip(met, names, strict=True))  # codes of any other kind are GSEA's
    by_order = dict(zip(met, names, strict=True)) if len(met) == n_classes else by_number
    readings = {
        choice: tuple(by_code.get(code, "") for code in codes)
        for choice, by_code in (("by-number", by_number), ("by-order", by_order))
    }
    if not cls_codes and readings["by-number"] != readings["by-order"]:
        outcomes = {choice: _outcome(labels, names) for choice, labels in readings.items()}
        raise InputError(
            f"this CLS file is ambiguous. GenePattern gives the first name to code {first}, so that "
            f"{outcomes['by-number']}. GSEA gives it to the first code met, so that {outcomes['by-order']}. "
            "Choose one reading, or write the names in place of the codes.",
            "cls_codes",
        )
    return {CLASS_COLUMN: readings[cls_codes or "by-number"]}


def _outcome(labels: tuple[str, ...], names: list[str]) -> str:
    sizes = ", ".join(f"{labels.count(name):,} {quote(name)}" for name in names[:5])
    return f"the first sample is {quote(next(filter(None, labels), ''))} ({sizes})"


def _words(text: str, expected: int) -> list[str]:
    """Words are separated by spaces, or by tabs alone where that gives the expected number."""
    for separator in (None, "\t", ",", ";"):
        words = [word for part in text.split(separator) if (word := part.strip().strip('"'))]
        if len(words) == expected:
            return words
    return text.split()
