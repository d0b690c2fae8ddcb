"""One candidate, fitted: the part of a predictor that turns values into scores."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np
from msgspec import Meta

from predictor.arrays import Floats, Ints
from predictor.candidate import Candidate
from predictor.data_types import DATA_TYPES
from predictor.dataset import Dataset
from predictor.fitting.blas import one_blas_thread
from predictor.fitting.classifiers import Formula, Parameters
from predictor.fitting.features import Features, added, discretised, learn_cuts
from predictor.fitting.problem import Problem
from predictor.fitting.sweeps import largest_class
from predictor.fitting.training import Training
from predictor.methods import CLASSIFIERS, OWN, PICKS_OWN_GENES, RANKERS
from predictor.options import Options
from predictor.stored import Name, dump, parse, require, require_distinct, require_shape

_MOST_CUTS = 10**8  # after padding


@dataclass(frozen=True, eq=False)
class Model:
    candidate: Candidate
    classes: tuple[str, ...]
    genes: tuple[str, ...]  # best first
    means: Floats  # per gene, after the transform; they fill gaps unless there is a `data_type`
    cuts: Floats | None  # genes x cuts, if discretised; infinity where a gene has fewer
    parameters: Parameters | None  # None if no gene was usable
    fallback: Floats  # the scores in that case
    # None if it takes transformed values. Else it takes its genes' values as read, and was trained on this type.
    data_type: str | None = None

    def scores(self, values: Floats, data_type: str | None = None) -> Floats:
        """Samples x classes, from samples x `genes` values. The call is the first highest.

        Values as read may be of another `data_type` than the training data.
        """
        if values.ndim != 2 or values.shape[1] != len(self.genes):
            raise ValueError(f"Expected samples x {len(self.genes)} genes, got {values.shape}.")
        if self.parameters is None:
            return np.tile(self.fallback, (len(values), 1))
        if self.data_type:
            features = self.levels(values, data_type)
        else:
            features = _features(np.where(np.isnan(values), self.means, values), self.cuts, self.candidate.add)
        return _classifier(self.candidate).score(self.parameters, features, len(self.classes))

    def levels(self, values: Floats, data_type: str | None = None) -> Floats:
        """Values as read, such that higher means more. A panel's are in log2, less the sample's amount of RNA."""
        if self.parameters is None:
            return values
        return _classifier(self.candidate).levels(self.parameters, values, data_type or self.data_type)

    def support(self, values: Floats, data_type: str | None = None) -> Floats:
        """Per sample, the share of the model that its values as read can use. At 0, its scores mean nothing."""
        if self.parameters is None:
            return np.ones(len(values))
        return _classifier(self.candidate).support(self.parameters, self.levels(values, data_type), len(self.classes))

    def formula(self) -> Formula | None:
        """On the transformed values, or for a panel on its `levels`. None unless the scores are linear in them."""
        if self.parameters is None or self.cuts is not None:
            return None
        formula = _classifier(self.candidate).formula(self.parameters, len(self.classes))
        if formula and self.candidate.add:
            return Formula(np.repeat(formula.weights, len(self.genes), axis=1), formula.intercepts)
        return formula

    def to_dict(self) -> dict[str, Any]:
        cuts = None if self.cuts is None else [row[np.isfinite(row)] for row in self.cuts]
        return dump(vars(self) | {"candidate": self.candidate._asdict(), "cuts": cuts})

    @classmethod
    def from_dict(cls, data: Any) -> Model:
        stored = parse(data, _StoredModel)
        candidate = Candidate(**vars(stored.candidate))
        cuts = _padded(stored.cuts or []) if candidate.discretise else None
        fields: dict[str, Any] = vars(stored) | {"candidate": candidate, "cuts": cuts}
        return cls(**fields)


def fit_model(dataset: Dataset, options: Options, candidate: Candidate) -> Model:
    """Fit a candidate on all samples, with the kernels of the search."""
    return fit_problem(Problem(dataset, options), candidate)


def fit_problem(problem: Problem, candidate: Candidate) -> Model:
    dataset = problem.dataset
    training = problem.whole_training
    if candidate.ranker == OWN:
        with one_blas_thread():
            [(genes, parameters)] = _classifier(candidate).path(training, np.array([candidate.n_genes]))
        cuts = None
        parameters = parameters if len(genes) else None
    else:
        genes = problem.chooser.genes(training, candidate.ranker, candidate.direction, candidate.n_genes)
        cuts, parameters = fit_on_genes(training, genes, candidate)
    names = tuple(dataset.genes[gene] for gene in problem.genes[genes])
    on_one_scale = problem.expression if dataset.cohorts is None else training.expression
    means = np.nanmean(on_one_scale.values[:, genes], axis=0)
    data_type = problem.readings.data_type if CLASSIFIERS[candidate.classifier].needs_only_own_genes else None
    return Model(candidate, dataset.classes, names, means, cuts, parameters, largest_class(training), data_type)


def fit_on_genes(training: Training, genes: Ints, candidate: Candidate) -> tuple[Floats | None, Parameters | None]:
    features = Features.of_genes(training, genes, np.empty(0, np.int64))
    cuts = learn_cuts(training, genes) if candidate.discretise else None
    if candidate.discretise or candidate.add:
        features = Features(training, _features(features.values, cuts, candidate.add))
    if features.leading_constants() == features.values.shape[1]:
        return cuts, None
    with one_blas_thread():
        parameters = _classifier(candidate).fit(features)
    # One type and layout, the same as after loading, so that no kernel is compiled a second time.
    return cuts, {name: np.array(array, np.float64, order="C") for name, array in parameters.items()}


def _features(values: Floats, cuts: Floats | None, add: bool) -> Floats:
    values = np.ascontiguousarray(values, np.float64) if cuts is None else discretised(values, cuts)
    return added(values, values.shape[1]) if add else values


def _classifier(candidate: Candidate) -> Any:
    return CLASSIFIERS[candidate.classifier].load()


@dataclass
class _StoredCandidate:
    ranker: str
    direction: Literal["all", "up", "down"]
    n_genes: int
    discretise: bool
    add: bool
    classifier: str

    def __post_init__(self) -> None:
        require(self.classifier in CLASSIFIERS, f"the classifier {self.classifier!r} is unknown")
        require(self.ranker in (*RANKERS, OWN), f"the ranker {self.ranker!r} is unknown")
        is_plain = not (self.discretise or self.add)
        require(is_plain or self.classifier not in PICKS_OWN_GENES, "its candidate is impossible")


@dataclass
class _StoredModel:
    """Kernels check no bounds, so every shape and index is checked here."""

    candidate: _StoredCandidate
    classes: Annotated[tuple[Name, ...], Meta(min_length=2)]
    genes: tuple[Name, ...]
    means: Floats
    cuts: list[Floats] | None
    parameters: dict[str, Floats] | None
    fallback: Floats
    data_type: str | None = None

    def __post_init__(self) -> None:
        require_distinct(self.classes)
        require_distinct(self.genes)
        require_shape((len(self.genes),), self.means)
        require_shape((len(self.classes),), self.fallback)
        takes_readings = CLASSIFIERS[self.candidate.classifier].needs_only_own_genes
        require(self.data_type in (DATA_TYPES if takes_readings else (None,)), "its kind of data is wrong")
        if self.candidate.discretise:
            self._check_cuts(self.cuts or [])
        if self.parameters is not None:
            self._check_parameters(self.parameters)

    def _check_cuts(self, rows: list[Floats]) -> None:
        fits = len(rows) == len(self.genes) and all(row.ndim == 1 for row in rows)
        require(fits and max(map(len, rows), default=0) * len(rows) <= _MOST_CUTS, "its cuts do not fit its genes")

    def _check_parameters(self, parameters: Parameters) -> None:
        classifier = CLASSIFIERS[self.candidate.classifier].load()
        require(parameters.keys() == classifier.shapes.keys(), "its parameters are not those of its classifier")
        axes = {"classes": len(self.classes), "features": 1 if self.candidate.add else len(self.genes)}
        for name, array in parameters.items():
            require(array.ndim == len(classifier.shapes[name]), "an array has the wrong size")
            # An axis whose length is not known yet takes the length that is first seen.
            require_shape(tuple(map(axes.setdefault, classifier.shapes[name], array.shape, strict=True)), array)
        require(self.genes and all(array.size for array in parameters.values()), "one of its arrays is empty")
        require(classifier.is_sound(parameters, axes["classes"], axes["features"]), "it holds an impossible value")


def _padded(rows: list[Floats]) -> Floats:
    cuts = np.full((len(rows), max(map(len, rows), default=0)), np.inf)
    for padded, row in zip(cuts, rows, strict=True):
        padded[: len(row)] = row
    return cuts
