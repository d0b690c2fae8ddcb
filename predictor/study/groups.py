"""Groups: samples that must stay on one side of every split."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from predictor.errors import InputError
from predictor.messages import count, listing, quote
from predictor.read.cells import is_gap
from predictor.read.names import spelling_key
from predictor.study.labels import too_small
from predictor.study.replicates import Pair, connect

_SETS_SHOWN = 5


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


def check_groups(labels: Sequence[str], groups: Sequence[str], column: str | None) -> None:
    sizes = Counter(label for label, _ in set(zip(labels, groups, strict=True)))
    if small := too_small(sizes, "group"):
        origin = f"The groups come from the column {quote(column)}" if column else "Replicates count as one group"
        raise InputError(f"{small} {origin}.", "group_column" if column else "leave_out")


def patient_question(column: str) -> InputError:
    return InputError(
        f"The column {quote(column)} looks like a patient id, and some samples share one. Samples of one patient on "
        "both sides of a split make the error look better than it is. Pick it as the group column "
        f"(--group-column {quote(column)}), or decline (--group-column none).",
        "group_column",
    )


def is_split(cells: Sequence[str], groups: Sequence[str]) -> bool:
    """Whether samples that share a cell are found in different groups."""
    return any(groups[one] != groups[other] for one, other in declared_pairs(cells))
