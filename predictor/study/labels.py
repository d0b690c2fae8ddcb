"""From the cells of the class column to classes."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from predictor.dataset import SMALLEST_CLASS
from predictor.errors import InputError
from predictor.messages import count, listing, quote
from predictor.read import limits
from predictor.read.cells import is_gap, is_number
from predictor.read.names import spelling_key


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
    notes = []
    undecided = []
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
        "Say whether they are one class (yes) or different classes (no).",
        "merge_spellings",
    )


def check_labels(labels: Sequence[str]) -> None:
    """Refuse labels that are not classes."""
    sizes = Counter(labels)
    if len(sizes) == len(labels) > 1:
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
