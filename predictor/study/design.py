"""One pass over a table and the user's choices, shared by the check and the search so that they cannot disagree."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from predictor.data_types import judge_data_type, mark_gaps, sums_repeats
from predictor.dataset import Dataset
from predictor.errors import InputError
from predictor.messages import count, listing, quote
from predictor.options import Options
from predictor.read import Table
from predictor.study import columns, genes, groups, roles
from predictor.study.batches import confounding_notes
from predictor.study.labels import check_classes, clean_labels, spelling_question
from predictor.study.replicates import replicate_pairs


class Design:
    """What the table says about the study. `problems` holds all that stands in the way of a search, in order."""

    def __init__(self, table: Table, options: Options) -> None:
        self.table = columns.with_annotations(
            table,
            options.class_column,
            options.group_column,
            options.cohort_column,
            *options.covariates,
            *options.batch_columns,
        )
        self.options = options
        self.notes = [*table.warnings, *genes.odd_ids_notes(table.genes)]
        self.problems: list[InputError] = []
        self.class_column: str | None = None
        self.group_column: str | None = None
        self.suggested_group: str | None = None
        self.labels: tuple[str | None, ...] | None = None
        self.needs_spelling_choice = False

        with self._noting_problems():
            self._read_labels()
        with self._noting_problems():
            self.group_column = columns.choose_group_column(self.table, options.group_column)
        self.used = self._used_samples()
        self.dataset = self._gather()
        if self.labels is not None:
            self._check_design()
        chosen = {}
        with self._noting_problems():
            chosen = roles.chosen_roles(self.table, options)
        chosen |= {self.group_column: "group", self.class_column: "class"}
        cells = {name: self._of_used(cells) for name, cells in self.table.columns.items()}
        self.dataset = replace(self.dataset, warnings=tuple(self.notes), columns=roles.sample_table(cells, chosen))

    @contextmanager
    def _noting_problems(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.problems.append(error)

    def _read_labels(self) -> None:
        self.class_column = columns.choose_class_column(self.table, self.options.class_column)
        if self.class_column is None:
            raise _no_class_column(self.table)
        self.labels, notes, undecided = clean_labels(
            self.table.columns[self.class_column], self.options.merge_spellings
        )
        self.notes += notes
        self.needs_spelling_choice = bool(undecided)
        if undecided:
            raise spelling_question(undecided)
        if unknown := [name for name in self.options.leave_out if name not in self.labels]:
            classes = listing(sorted(set(filter(None, self.labels))))
            raise InputError(f"There is no class {listing(unknown)} to leave out. There are {classes}.", "leave_out")

    def _used_samples(self) -> list[int]:
        """The samples that a search would use, or all of them while there are none, to have something to describe."""
        everyone = list(range(len(self.table.samples)))
        if self.labels is None:
            return everyone
        is_empty = np.isnan(np.fmax.reduce(self.table.values, axis=1))
        reasons = {
            "with no label": [at for at in everyone if self.labels[at] is None],
            "with no values": [at for at in everyone if self.labels[at] is not None and is_empty[at]],
        }
        for reason, indices in reasons.items():
            if indices:
                names = listing((self.table.samples[at] for at in indices), 50)
                self.notes.append(f"Left out {count(len(indices), 'sample')} {reason}: {names}.")
        if left_out := [label for label in self.labels if label in self.options.leave_out]:
            self.notes.append(
                f"Left out {count(len(left_out), 'sample')} of {listing(sorted(set(left_out)))}, as asked."
            )
        used = [at for at in everyone if self.labels[at] not in (None, *self.options.leave_out) and not is_empty[at]]
        if not used:
            self.problems.append(InputError("No sample is left that has both a label and values.", "class_column"))
        return used or everyone

    def _gather(self) -> Dataset:
        table, rows = self.table, genes.rows_by_gene(self.table.genes)
        ids = sorted(rows)
        data_type = judge_data_type(table.values, self.options.data_type)
        summed = sums_repeats(data_type)
        self.notes += genes.repeats_note(table.genes, summed)
        values = genes.gather(mark_gaps(table.values, data_type), [rows[gene] for gene in ids], summed, self.used)
        labels = self._of_used([label or "" for label in self.labels or [""] * len(table.samples)])
        return Dataset(
            values,
            tuple(ids),
            self._of_used(table.samples),
            labels,
            sources=table.sources,
            data_type=data_type,
            reference_genes=self.options.reference_genes,
        )

    def _of_used(self, cells: Sequence[str]) -> tuple[str, ...]:
        return tuple(cells[index] for index in self.used)

    def _check_design(self) -> None:
        dataset = self.dataset
        others = {name: self._of_used(cells) for name, cells in self.table.columns.items()}
        cells = others[self.group_column] if self.group_column else None
        del others[self.class_column or ""]
        with self._noting_problems():
            check_classes(dataset.labels, self.class_column or "")
        with self._noting_problems():
            _check_positive(self.options.positive, dataset.classes)
        replicates = replicate_pairs(dataset.values, dataset.labels)
        names, notes = groups.make_groups(dataset.samples, dataset.labels, cells, replicates)
        self.dataset = replace(dataset, groups=names)
        self.notes += notes + confounding_notes(others, dataset.labels)
        patients = [name for name, cells in others.items() if columns.looks_like_patients(name, cells)]
        self._ask_about_patients({name: others[name] for name in patients if name != self.group_column})
        if names and not any(problem.field != "group_column" for problem in self.problems):
            with self._noting_problems():
                groups.check_groups(dataset.labels, names, self.group_column)

    def _ask_about_patients(self, patients: dict[str, tuple[str, ...]]) -> None:
        if self.group_column:
            split = [name for name, cells in patients.items() if groups.is_split(cells, self.dataset.groups or ())]
        else:
            split = list(patients)
        if not split:
            return
        self.suggested_group = split[0]
        if self.options.group_column is None and self.group_column is None:
            self.problems.append(groups.patient_question(split[0]))
        else:
            self.notes.append(
                f"Samples that share a value of {quote(split[0])} are not kept together. If they come from one "
                "patient, the error may look better than it is."
            )


def _no_class_column(table: Table) -> InputError:
    if choices := columns.class_columns(table) or list(table.columns):
        return InputError(
            f"Choose the column that holds the classes (--class-column): {listing(choices, 30)}.", "class_column"
        )
    return InputError(
        "The samples have no class labels. Add a labels file or sample sheet (--labels), or a #CLASS line. "
        "If the samples are in rows, name the class column (--class-column).",
        "labels",
    )


def _check_positive(positive: str | None, classes: tuple[str, ...]) -> None:
    if positive is not None and positive not in classes:
        raise InputError(f"The positive class {quote(positive)} is not one of {listing(classes)}.", "positive")
