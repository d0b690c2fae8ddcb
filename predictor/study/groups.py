"""Groups: samples that must stay on one side of every split."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from predictor.columnwise import varying_genes
from predictor.dataset import Column, Dataset
from predictor.errors import InputError
from predictor.messages import count, listing, quote
from predictor.read.cells import is_gap
from predictor.read.names import spelling_key
from predictor.study import patients
from predictor.study.columns import looks_like_patients
from predictor.study.files import NAME_COLUMN
from predictor.study.likeness import Likeness, centred_within, codes_of
from predictor.study.replicates import MOST_GENES, Pair, connect, replicate_pairs
from predictor.study.vocabulary import kind_of_name, names_patient

FROM_NAMES = "patient (from names)"

_SETS_SHOWN = 5


class Grouping:
    """The dataset with its groups, and what the user should know or decide about them."""

    def __init__(self, dataset: Dataset, may_guess: bool) -> None:
        self.dataset = dataset
        self.notes: list[str] = []
        self.questions: list[InputError] = []
        self.suggested: str | None = None
        values = _some_genes(dataset).transformed("auto")
        cohorts = np.zeros(len(values), np.int64) if dataset.cohorts is None else dataset.cohorts
        self._likeness = Likeness(values, list(zip(dataset.labels, cohorts.tolist(), strict=True)))

        unused = dataset.columns_of("unused")
        suspects = [column for column in unused if looks_like_patients(column.name, column.cells)]
        may_guess = may_guess and not dataset.columns_of("group")
        if may_guess and not suspects:
            suspects = self._guess(unused)
        cells = next((column.cells for column in self.dataset.columns_of("group")), None)
        replicates = replicate_pairs(dataset.values, dataset.labels, centred_within(values, cohorts))
        groups, notes = make_groups(dataset.samples, dataset.labels, cells, replicates)
        self.dataset = replace(self.dataset, groups=groups)
        self.notes += notes
        if split := [column for column in suspects if cells is None or is_split(column.cells, groups or ())]:
            self._point_out(split[0].name, must_ask=may_guess)

    def _guess(self, unused: Sequence[Column]) -> list[Column]:
        """Group by the column or the part of the names that clearly holds patients. Returns the doubtful columns."""
        labels = self.dataset.labels
        clear: list[Column] = []
        doubtful: list[Column] = []
        for column in unused:
            if column.name == NAME_COLUMN:
                clear.append(column)
            elif patients.could_be_patients(column.cells, labels):
                is_named = names_patient(column.name)
                is_small = patients.are_small(column.cells)
                is_unexplained = is_named or kind_of_name(column.name) is None
                if self._likeness.holds_repeats(codes_of(column.cells)):
                    if is_named or is_small:
                        clear.append(column)
                    elif is_unexplained:
                        doubtful.append(column)
                elif is_named or (is_unexplained and is_small and patients.follow_the_classes(column.cells, labels)):
                    doubtful.append(column)
        if parts := patients.patients_in_names(self.dataset.samples, labels, self._likeness):
            clear.append(Column(FROM_NAMES, "unused", parts))
        if clear:
            self._group_by(min(clear, key=_preference))
        return doubtful + [column for column in clear if column.name != FROM_NAMES and names_patient(column.name)]

    def _group_by(self, chosen: Column) -> None:
        columns = {column.name: column for column in self.dataset.columns}
        columns[chosen.name] = chosen._replace(role="group")
        self.dataset = replace(self.dataset, columns=tuple(columns.values()))
        example = max(filter(None, chosen.cells), key=chosen.cells.count)
        members = [sample for sample, cell in zip(self.dataset.samples, chosen.cells, strict=True) if cell == example]
        source = "The sample names point" if chosen.name == FROM_NAMES else f"The column {quote(chosen.name)} points"
        self.notes.append(
            f"{source} to {count(int(codes_of(chosen.cells).max()) + 1, 'patient')}, with repeated samples such as "
            f"{listing(members, 3)}. The samples of each stay on one side of every split. If they are unrelated, set "
            "the group column to 'none'."
        )

    def _point_out(self, name: str, must_ask: bool) -> None:
        self.suggested = name
        if must_ask:
            message = (
                f"The column {quote(name)} looks like a patient id, and some samples share one. Samples of one patient "
                "on both sides of a split make the error look better than it is. Pick it as the group column, or "
                "decline with 'none'."
            )
            self.questions.append(InputError(message, "group_column"))
        else:
            self.notes.append(
                f"Samples that share a value of {quote(name)} are not kept together. If they come from one "
                "patient, the error may look better than it is."
            )


def _preference(column: Column) -> tuple[bool, int]:
    """An id before a fact such as the age, which a patient's samples share too, and then the fewest groups."""
    is_fact = column.name != FROM_NAMES and kind_of_name(column.name) not in (None, "patient")
    return is_fact, int(codes_of(column.cells).max())


def _some_genes(dataset: Dataset) -> Dataset:
    """Enough genes to compare samples by, with the reference genes."""
    kept = sorted({*varying_genes(dataset.values, MOST_GENES).tolist(), *dataset.reference_columns}) or [0]
    genes = tuple(dataset.genes[at] for at in kept)
    return replace(dataset, values=dataset.values[:, kept], genes=genes)


def make_groups(
    samples: Sequence[str], labels: Sequence[str], cells: Sequence[str] | None, replicates: list[Pair]
) -> tuple[tuple[str, ...] | None, list[str]]:
    """Each sample's group, from the group column's cells and the replicates, with notes. None if there are none."""
    notes = []
    declared = declared_pairs(cells or ())
    if cells and (blank := [sample for sample, cell in zip(samples, cells, strict=True) if is_gap(cell)]):
        notes.append(f"Each sample with no group is a group of its own: {listing(blank)}.")
    before = connect(len(samples), declared)
    news = [(one, other) for one, other in replicates if before[one] != before[other]]
    notes += _replicates_notes(samples, labels, news)
    if cells is None and not news:
        return None, notes
    firsts = connect(len(samples), declared + news).tolist()
    names: dict[int, str] = {}
    taken: set[str] = set()
    for first in dict.fromkeys(firsts):
        name = cells[first] if cells and not is_gap(cells[first]) else samples[first]
        while name in taken:
            name += "'"
        names[first] = name
        taken.add(name)
    return tuple(names[first] for first in firsts), notes


def declared_pairs(cells: Sequence[str]) -> list[Pair]:
    firsts: dict[str, int] = {}
    return [(firsts.setdefault(spelling_key(cell), at), at) for at, cell in enumerate(cells) if not is_gap(cell)]


def _replicates_notes(samples: Sequence[str], labels: Sequence[str], pairs: list[Pair]) -> list[str]:
    if not pairs:
        return []
    members = defaultdict(list)
    for index, first in enumerate(connect(len(samples), pairs).tolist()):
        members[first].append(index)
    sets = [indices for indices in members.values() if len(indices) > 1]
    shown = "; ".join(listing((samples[index] for index in indices), 4) for indices in sets[:_SETS_SHOWN])
    notes = [
        f"Found {count(len(sets), 'set')} of identical or nearly identical samples. Each is kept together as a group, "
        f"so that no sample is judged by its own replicate: {shown}{'; ...' if len(sets) > _SETS_SHOWN else '.'}"
    ]
    if mixed := [samples[at] for indices in sets if len({labels[at] for at in indices}) > 1 for at in indices]:
        notes.append(f"Some nearly identical samples have different classes. Check for a mix-up: {listing(mixed)}.")
    return notes


def is_split(cells: Sequence[str], groups: Sequence[str]) -> bool:
    """Whether samples that share a cell are found in different groups."""
    return any(groups[one] != groups[other] for one, other in declared_pairs(cells))
