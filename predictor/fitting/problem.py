"""A dataset made ready for fitting: transformed, without its emptiest genes, and with the options settled."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from predictor.arrays import Ints
from predictor.dataset import Dataset
from predictor.errors import InputError
from predictor.fitting.expression import Expression
from predictor.fitting.grid import GeneChooser
from predictor.fitting.training import Settings, Training
from predictor.options import Options

_MOST_SAMPLES, _MOST_CLASSES = 32_000, 64  # what the kernels' narrow integers hold; the readers stop well before
_LARGEST_VALUE = 1e100  # whose squares still add up


class Problem:
    def __init__(self, dataset: Dataset, options: Options) -> None:
        if len(dataset.samples) > _MOST_SAMPLES or len(dataset.classes) > _MOST_CLASSES:
            raise InputError(f"A search takes at most {_MOST_SAMPLES:,} samples and {_MOST_CLASSES} classes.", "data")
        self.dataset, self.options = dataset, _settle(dataset, options)
        self.warnings: list[str] = []
        values = dataset.transformed(self.options.transform)
        gaps = np.isnan(values).sum(axis=0)
        self.genes: Ints = np.flatnonzero(2 * gaps <= len(values))  # the dataset's index of each column
        if not len(self.genes):
            raise InputError("Every gene is missing in over half the samples.", "data")
        if n_dropped := len(gaps) - len(self.genes):
            self.warnings.append(f"Genes dropped because over half their values are missing: {n_dropped:,}.")
            values = values.take(self.genes, axis=1)
        self.expression = Expression(values, has_gaps=bool(gaps[self.genes].any()))
        positive = dataset.classes.index(self.options.positive) if self.options.positive else 1
        self.chooser = GeneChooser(positive, self._find_given())

    def training(self, y: Ints, counts: Ints, tick: Callable[[], object] | None = None) -> Training:
        settings = Settings(len(self.dataset.classes), self.options.metric == "balanced-error", self.options.seed)
        return Training(self.expression, y, counts, settings, tick)

    def count_usable(self) -> int:
        """How many genes vary. Raises `InputError` if none does."""
        low, high = np.fmin.reduce(self.expression.values), np.fmax.reduce(self.expression.values)
        if not (high > low).any():
            raise InputError("No gene varies between the samples, so there is nothing to learn from.", "data")
        if max(high.max(), -low.min()) > _LARGEST_VALUE:
            raise InputError(f"The matrix has values beyond {_LARGEST_VALUE:g}, too large to compute with.", "data")
        return int(np.count_nonzero(high > low))

    def _find_given(self) -> Ints:
        if not self.options.genes:
            return np.empty(0, np.int64)
        columns = {self.dataset.genes[gene]: column for column, gene in enumerate(self.genes.tolist())}
        absent = [gene for gene in self.options.genes if gene not in columns]
        if len(absent) == len(self.options.genes):
            raise InputError(
                f"No gene of your list ({_some(absent)}) is in the matrix, whose ids look like {_some(list(columns))}.",
                "genes",
            )
        if absent:
            self.warnings.append(
                f"{len(absent):,} of your genes are not in the matrix, and were not used: {_some(absent)}."
            )
        self.warnings.append("The error is optimistic if your gene list was chosen by looking at these same samples.")
        return np.array([columns[gene] for gene in self.options.genes if gene in columns], np.int64)


def _settle(dataset: Dataset, options: Options) -> Options:
    classes, positive = dataset.classes, options.positive
    if positive is not None and positive not in classes:
        raise InputError(
            f"The positive class {positive!r} is not one of the classes: {_some(list(classes))}.", "positive"
        )
    return replace(
        options.resolved(len(classes)),
        transform=dataset.auto_transform if options.transform == "auto" else options.transform,
        positive=(positive or classes[1]) if len(classes) == 2 else None,
    )


def _some(names: list[str]) -> str:
    return ", ".join(map(repr, names[:5])) + (", ..." if len(names) > 5 else "")
