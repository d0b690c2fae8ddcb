"""From the cells of the class column to classes."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from predictor.errors import InputError
from predictor.messages import count, listing, quote
from predictor.read import limits
from predictor.read.cells import is_gap, is_number
from predictor.read.names import spelling_key

SMALLEST_CLASS = 3


class Labels(NamedTuple):
    labels: tuple[str | None, ...]  # None for an unlabelled sample
    notes: list[str]
    undecided: list[str]  # spellings that the user must merge or keep apart


def clean_labels(cells: Sequence[str], merge_spellings: str | None) -> Labels:
    """Blank the gaps, and give stray spellings the usual one."""
    sizes = Counter(cell for cell in cells if not is_gap(cell))
    families = defaultdict(list)
    for label in sorted(sizes, key=lambda label: (-sizes[label], label)):
        families[spelling_key(label)].append(label)
    renamed: dict[str, str] = {}
    notes, undecided = [], []
    all_rivals = {label for _, *others in families.values() for label in others if sizes[label] >= SMALLEST_CLASS}
    # "No" answers the question about rivals if there is one, and is otherwise about the strays.
    mends_strays = merge_spellings is None or bool(all_rivals)
    for usual, *others in families.values():
        rivals = [label for label in others if label in all_rivals]
        if rivals and merge_spellings is None:
            undecided += [usual, *rivals]
        strays = others if merge_spellings == "yes" or (mends_strays and not rivals) else []
        if strays:
            renamed |= dict.fromkeys(strays, usual)
            affected = count(sum(sizes[label] for label in strays), "sample")
            notes.append(f"{listing(strays)} ({affected}) was read as the class {quote(usual)}.")
    return Labels(tuple(None if is_gap(cell) else renamed.get(cell, cell) for cell in cells), notes, undecided)


def spelling_question(spellings: list[str]) -> InputError:
    return InputError(
        f"The labels {listing(spellings)} differ only in case or spacing, and each has several samples. "
        "Say whether they are one class (--merge-spellings yes) or different classes (--merge-spellings no).",
        "merge_spellings",
    )


def check_classes(labels: Sequence[str], column: str) -> None:
    """Refuse classes that no search could learn."""
    sizes = Counter(labels)
    if not sizes:
        raise InputError(f"No sample is left with a label in the column {quote(column)}.", "class_column")
    if len(sizes) == 1:
        raise InputError(f"There is only one class, {quote(labels[0])}. A predictor needs two or more.", "class_column")
    if len(sizes) == len(labels):
        kind = "measurements" if all(map(is_number, sizes)) else "names"
        raise InputError(
            f"Every sample has a different label ({listing(sizes, 3)}). These look like {kind}, not classes.",
            "class_column",
        )
    if len(sizes) > limits.MAX_CLASSES:
        raise InputError(
            f"There are {len(sizes):,} classes ({listing(sizes, 3)}), and the limit is {limits.MAX_CLASSES}.",
            "class_column",
        )
    if long := [label for label in sizes if len(label) > limits.MAX_NAME_LENGTH]:
        raise InputError(f"The label {quote(long[0])} is over {limits.MAX_NAME_LENGTH:,} characters long.", "labels")
    if small := too_small(sizes, "sample"):
        raise InputError(f"{small} Correct the labels, or leave such a class out (--leave-out).", "leave_out")


def too_small(sizes: Counter[str], noun: str) -> str | None:
    """A sentence that names the classes with too few samples or groups, if there are any."""
    small = [f"{quote(label)} has {size}" for label, size in sorted(sizes.items()) if size < SMALLEST_CLASS]
    return f"A class needs at least {SMALLEST_CLASS} {noun}s, but {', '.join(small)}." if small else None
