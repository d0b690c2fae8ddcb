"""A dataset made ready for fitting: transformed, without its emptiest genes, and with the options settled."""

import re
from collections.abc import Callable
from copy import copy
from dataclasses import replace
from functools import cached_property

import numpy as np

from predictor.arrays import Floats, Ints
from predictor.dataset import Dataset
from predictor.errors import InputError
from predictor.fitting.cohorts import without_cohort_effects
from predictor.fitting.covariates import Encoding, covariate_slopes
from predictor.fitting.expression import Expression
from predictor.fitting.grid import GeneChooser
from predictor.fitting.readings import Readings
from predictor.fitting.training import Settings, Training
from predictor.messages import listing
from predictor.options import Options

_MOST_SAMPLES, _MOST_CLASSES = 32_000, 64  # what the kernels' narrow integers hold; the readers stop well before
_LARGEST_VALUE = 1e100  # whose squares still add up
_CONTROL = re.compile(
    r"(^|[\W_])(control|ctrl|normal|healthy|benign|good|free|no|non|not|neg|negative|wt)s?($|[\W_])|^(non|un)|-$", re.I
)


class Problem:
    def __init__(self, dataset: Dataset, options: Options) -> None:
        if len(dataset.samples) > _MOST_SAMPLES or len(dataset.classes) > _MOST_CLASSES:
            raise InputError(f"A search takes at most {_MOST_SAMPLES:,} samples and {_MOST_CLASSES} classes.", "data")
        self.dataset = dataset
        self.options = settle(dataset, options)
        self.warnings: list[str] = []
        values = dataset.transformed(self.options.transform)
        gaps = np.isnan(values).sum(axis=0)
        self.genes = self._keep_genes(gaps)  # the dataset's index of each column
        if len(self.genes) < len(gaps):
            values = values.take(self.genes, axis=1)
        self.expression = Expression(values, has_gaps=bool(gaps[self.genes].any()))
        self.readings = Readings.of(dataset, self.genes)
        positive = dataset.classes.index(self.options.positive) if self.options.positive else 1
        self.chooser = GeneChooser(positive, self._find_given())

    def with_options(self, options: Options) -> Problem:
        """For another grid or resampling, sharing the matrix where the genes stay the same."""
        if options.genes:
            return Problem(self.dataset, options)
        other = copy(self)
        other.options = options
        vars(other).pop("whole_training", None)
        return other

    @property
    def removes_covariates(self) -> bool:
        """Whether genes are ranked and weighed on what the covariates do not explain of them."""
        return bool(self.options.covariates) and not self.options.needs_only_own_genes and self.dataset.cohorts is None

    def training(self, y: Ints, counts: Ints, tick: Callable[[], object] | None = None) -> Training:
        settings = Settings(len(self.dataset.classes), self.options.measure.balanced, self.options.seed)
        return Training(self._features(y, counts), y, counts, settings, tick, readings=self.readings)

    @cached_property
    def whole_training(self) -> Training:
        return self.training(self.dataset.y, np.ones_like(self.dataset.y))

    def whole_values(self) -> Floats:
        """The dataset's samples x genes, transformed, and with all cohorts on one scale."""
        dataset = self.dataset
        values = dataset.transformed(self.options.transform)
        if dataset.cohorts is None:
            return values
        return without_cohort_effects(values, dataset.y, np.ones_like(dataset.y), dataset.cohorts)

    @cached_property
    def n_usable(self) -> int:
        """How many genes vary. Raises `InputError` if none does."""
        low = np.fmin.reduce(self.expression.values)
        high = np.fmax.reduce(self.expression.values)
        if not (high > low).any():
            raise InputError("No gene varies between the samples, so there is nothing to learn from.", "data")
        if max(high.max(), -low.min()) > _LARGEST_VALUE:
            raise InputError(f"The matrix has values beyond {_LARGEST_VALUE:g}, too large to compute with.", "data")
        return int(np.count_nonzero(high > low))

    def _features(self, y: Ints, counts: Ints) -> Expression:
        """All samples' values, less the effects that this training part shows of cohorts or covariates."""
        values = self.expression.values
        if self.dataset.cohorts is not None:
            values = without_cohort_effects(values, y, counts, self.dataset.cohorts)
        elif self.removes_covariates:
            columns = self.dataset.columns_of("covariate")
            covariates = Encoding.fit(columns, counts).apply(columns)
            explained = covariates @ covariate_slopes(values, covariates, y, counts)
            values = np.subtract(values, explained, out=explained)
        else:
            return self.expression
        return Expression(values, self.expression.has_gaps)

    def _keep_genes(self, gaps: Ints) -> Ints:
        is_kept = 2 * gaps <= len(self.dataset.samples)
        if not is_kept.any():
            raise InputError("Every gene is missing in over half the samples.", "data")
        if n_dropped := np.count_nonzero(~is_kept):
            self.warnings.append(f"Genes dropped because over half their values are missing: {n_dropped:,}.")
        if self.options.genes and self.options.needs_only_own_genes:
            allowed = {*self.options.genes, *self.dataset.reference_genes}
            is_listed = is_kept & [gene in allowed for gene in self.dataset.genes]
            is_kept = is_listed if is_listed.any() else is_kept  # `_find_given` refuses a list that matches nothing
        return np.flatnonzero(is_kept)

    def _find_given(self) -> Ints:
        if not self.options.genes:
            return np.empty(0, np.int64)
        columns = {self.dataset.genes[gene]: column for column, gene in enumerate(self.genes.tolist())}
        absent = [gene for gene in self.options.genes if gene not in columns]
        if len(absent) == len(self.options.genes):
            raise InputError(
                f"No gene of your list ({listing(absent, 5)}) is in the matrix, whose ids look like "
                f"{listing(self.dataset.genes[:5])}.",
                "genes",
            )
        if absent:
            self.warnings.append(
                f"{len(absent):,} of your genes are not in the matrix, and were not used: {listing(absent, 5)}."
            )
        self.warnings.append("The error is optimistic if your gene list was chosen by looking at these same samples.")
        return np.array([columns[gene] for gene in self.options.genes if gene in columns], np.int64)


def settle(dataset: Dataset, options: Options) -> Options:
    """The options with all that the preset and the dataset decide filled in."""
    classes = dataset.classes
    covariates = tuple(column.name for column in dataset.columns_of("covariate"))
    if options.covariates and not covariates:
        raise InputError(f"The samples have no covariates {listing(options.covariates)}.", "covariates")
    options = replace(options, covariates=covariates if options.covariates else ())
    return replace(
        options.resolved(len(classes), len(dataset.cohort_names)),
        transform=dataset.auto_transform if options.transform == "auto" else options.transform,
        positive=(options.positive or _usual_positive(classes, options)) if len(classes) == 2 else None,
    )


def _usual_positive(classes: tuple[str, ...], options: Options) -> str:
    """The later in text order. But a sensitivity is never meant of the controls, wherever they stand."""
    is_control = [bool(_CONTROL.search(name)) for name in classes]
    return classes[0] if options.operating_point and is_control == [False, True] else classes[1]
