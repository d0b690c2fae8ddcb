"""One pass over the tables and the user's choices, shared by the check and the search so that they cannot disagree."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from predictor.biology.ids import GeneMap
from predictor.dataset import Column, Dataset, Role
from predictor.errors import InputError
from predictor.messages import count, listing, quote
from predictor.options import Options
from predictor.read import Table
from predictor.study import columns, files, genes, roles, scales
from predictor.study.groups import Grouping
from predictor.study.labels import check_labels, clean_labels, spelling_question
from predictor.study.matrix import read_matrix
from predictor.study.patients import batches_in_names
from predictor.study.strays import TOTAL

Tables = Table | Sequence[Table]

_BATCH_IN_NAMES = "batch (from names)"


def build_dataset(tables: Tables, options: Options | None = None, gene_map: GeneMap | None = None) -> Dataset:
    """The labelled samples with their design. Several tables are cohorts, and `gene_map` helps to match their ids.

    Raises `InputError`, whose `field` is the option to set or change.
    """
    design = Design(tables, options or Options(), gene_map)
    if design.problems:
        raise design.problems[0]
    return design.dataset


class Design:
    """What the tables say about the study. `problems` holds all that stands in the way of a search, in order."""

    def __init__(self, tables: Tables, options: Options, gene_map: GeneMap | None = None) -> None:
        self.tables = [tables] if isinstance(tables, Table) else list(tables)
        if not self.tables:
            raise InputError("There is no data file.", "data")
        matrices = [read_matrix(table, options) for table in self.tables]
        self.matrix = matrices[0] if len(matrices) == 1 else files.combine(matrices, options, gene_map)
        self.table = self.matrix.table
        if batches := batches_in_names(self.table.samples):
            self.table = replace(self.table, columns=self.table.columns | {_BATCH_IN_NAMES: batches})
        self.options = options
        self.notes = list(self.matrix.notes)
        self.problems: list[InputError] = []
        self.roles: dict[str, Role] = {}
        self.labels: tuple[str | None, ...] | None = None
        self.reference_genes: tuple[str, ...] = ()
        self.suggested_group: str | None = None
        self.needs_spelling_choice = False

        for step in (
            self._read_labels,
            self._read_cohorts,
            self._read_groups,
            self._read_covariates,
            self._read_batches,
        ):
            with self._noting_problems():
                step()
        with self._noting_problems():
            self.reference_genes = genes.find_references(options.reference_genes, self.table.genes, gene_map)
            self._check_references()
        self.used = self._used_samples()
        self.dataset = self._gather()
        with self._noting_problems():
            self.notes += scales.check_transform(self.dataset, options)
        if self.labels is not None:
            self._check_design()
        self.dataset = replace(self.dataset, warnings=tuple(self.notes))

    def column_of(self, role: Role) -> str | None:
        return next((name for name in self.roles if self.roles[name] == role), None)

    @contextmanager
    def _noting_problems(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.problems.append(error)

    def _read_labels(self) -> None:
        given = {name: cells for name, cells in self.table.columns.items() if name not in self.matrix.set_aside}
        name = columns.choose_class_column(
            self.table if self.options.class_column else replace(self.table, columns=given),
            self.options.class_column,
            columns.spoken_for(self.options),
        )
        if name is None:
            raise _no_class_column(self.table)
        self.roles[name] = "class"
        self.labels, notes, undecided = clean_labels(self.table.columns[name], self.options.merge_spellings)
        self.notes += notes
        self.needs_spelling_choice = bool(undecided)
        if undecided:
            raise spelling_question(undecided)
        if unknown := [name for name in self.options.leave_out if name not in self.labels]:
            classes = listing(sorted(set(filter(None, self.labels))))
            raise InputError(f"There is no class {listing(unknown)} to leave out. There are {classes}.", "leave_out")

    def _read_cohorts(self) -> None:
        name = self.options.cohort_column
        if not name and len(self.tables) > 1:
            name = files.COHORT_COLUMN
        if name and not (columns.is_declined(name) and len(self.tables) == 1):
            roles.assign(self.roles, columns.find_column(self.table, name, "cohort_column"), "cohort", "cohort_column")

    def _read_groups(self) -> None:
        if name := columns.choose_group_column(self.table, self.options.group_column):
            roles.assign(self.roles, name, "group", "group_column")

    def _read_covariates(self) -> None:
        for name in self.options.covariates:
            roles.assign(self.roles, columns.find_column(self.table, name, "covariates"), "covariate", "covariates")

    def _read_batches(self) -> None:
        totals = [name for name, why in self.matrix.set_aside.items() if why == TOTAL]
        for name in roles.batch_columns(self.table, self.options, totals):
            self.roles.setdefault(name, "batch")

    def _check_references(self) -> None:
        for gene in self.reference_genes:
            if 2 * sum(self.matrix.lack_any([gene])) > len(self.table.samples):
                message = f"The reference gene {quote(gene)} is not detected in most samples. Choose another."
                raise InputError(message, "reference_genes")

    def _used_samples(self) -> list[int]:
        """The samples that a search would use, or all of them while there are none, to have something to describe."""
        everyone = list(range(len(self.table.samples)))
        if self.labels is None:
            return everyone
        cohort = self.column_of("cohort")
        lacks = {
            "with no label": [label is None for label in self.labels],
            "with no values": np.isnan(np.fmax.reduce(self.table.values, axis=1)).tolist(),
            "with no cohort": [not cell for cell in columns.tidy(self.table.columns[cohort])] if cohort else None,
            "in which a reference gene was not detected": self.matrix.lack_any(self.reference_genes),
        }
        used = everyone
        for reason, is_lacking in lacks.items():
            if is_lacking and (names := [self.table.samples[at] for at in used if is_lacking[at]]):
                self.notes.append(f"Left out {count(len(names), 'sample')} {reason}: {listing(names, 50)}.")
                used = [at for at in used if not is_lacking[at]]
        if left_out := [label for label in self.labels if label in self.options.leave_out]:
            self.notes.append(
                f"Left out {count(len(left_out), 'sample')} of {listing(sorted(set(left_out)))}, as asked."
            )
        used = [at for at in used if self.labels[at] not in self.options.leave_out]
        if not used:
            self.problems.append(InputError("No sample is left that has both a label and values.", "class_column"))
        return used or everyone

    def _gather(self) -> Dataset:
        table = self.table
        rows = genes.rows_by_gene(table.genes)
        ids = sorted(rows)
        labels = self._of_used([label or "" for label in self.labels or [""] * len(table.samples)])
        sample_table = tuple(
            Column(name, self.roles.get(name, "unused"), columns.tidy(self._of_used(cells)))
            for name, cells in table.columns.items()
        )
        data_types = self._of_used(self.matrix.data_types)
        dataset = Dataset(
            values=self.matrix.gather([rows[gene] for gene in ids], self.used),
            genes=tuple(ids),
            samples=self._of_used(table.samples),
            labels=labels,
            sources=table.sources,
            columns=sample_table,
            data_type=Counter(data_types).most_common(1)[0][0],
            reference_genes=self.reference_genes,
        )
        with self._noting_problems():
            dataset = scales.with_cohort_scales(dataset, data_types)
        return dataset

    def _of_used(self, cells: Sequence[str]) -> tuple[str, ...]:
        return tuple(cells[index] for index in self.used)

    def _check_design(self) -> None:
        with self._noting_problems():
            check_labels(self.dataset.labels)
            self.dataset.check_classes(self.options.positive)
        has_classes = not self.problems
        if len(self.dataset.cohort_names) == 1:
            message = f"All samples are of one cohort, {listing(self.dataset.cohort_names)}. Two or more are needed."
            self.problems.append(InputError(message, "cohort_column"))
        for column in self.dataset.columns_of("covariate"):
            with self._noting_problems():
                roles.check_covariate(column)
        grouping = Grouping(self.dataset, may_guess=self.options.group_column is None)
        self.dataset = grouping.dataset
        self.suggested_group = grouping.suggested
        self.roles = {column.name: column.role for column in self.dataset.columns}
        self.notes += grouping.notes + roles.tracking_notes(self.dataset.columns, self.dataset.labels)
        self.problems += grouping.questions
        if has_classes:
            with self._noting_problems():
                self.dataset.check_classes()


def _no_class_column(table: Table) -> InputError:
    if choices := columns.class_columns(table) or list(table.columns):
        return InputError(f"Choose the column that holds the classes: {listing(choices, 30)}.", "class_column")
    return InputError(
        "The samples have no class labels. Add a labels file or sample sheet, or a #CLASS line. "
        "If the samples are in rows, name the class column.",
        "labels",
    )
