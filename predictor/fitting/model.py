"""One candidate, fitted: the part of a predictor that turns values into scores."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from predictor.arrays import Array, Floats, Ints
from predictor.candidate import Candidate
from predictor.data_types import DATA_TYPES
from predictor.dataset import Dataset
from predictor.errors import InputError
from predictor.fitting.blas import one_blas_thread
from predictor.fitting.classifiers import AssayClassifier, Formula, Parameters
from predictor.fitting.features import Features, added, discretised, learn_cuts
from predictor.fitting.grid import largest_class
from predictor.fitting.problem import Problem
from predictor.fitting.training import Training
from predictor.methods import CLASSIFIERS, OWN, RANKERS
from predictor.options import SPECS, Options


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
        if self.parameters is None or self.cuts is not None:
            return None
        formula = _classifier(self.candidate).formula(self.parameters, len(self.classes))
        if formula and self.candidate.add:
            return Formula(np.repeat(formula.weights, len(self.genes), axis=1), formula.intercepts)
        return formula

    def to_dict(self) -> dict[str, Any]:
        return {
            "candidate": self.candidate._asdict(),
            "classes": list(self.classes),
            "genes": list(self.genes),
            "means": self.means.tolist(),
            "cuts": None if self.cuts is None else [row[np.isfinite(row)].tolist() for row in self.cuts],
            "parameters": self.parameters and {name: array.tolist() for name, array in self.parameters.items()},
            "fallback": self.fallback.tolist(),
            "data_type": self.data_type,
        }

    @classmethod
    def from_dict(cls, data: Any) -> "Model":
        """Kernels check no bounds, so every shape and index is checked here."""
        try:
            candidate, classes, genes = _candidate(data["candidate"]), _names(data["classes"]), _names(data["genes"])
            _require(len(classes) >= 2, "it has fewer than two classes")
            axes = {"classes": len(classes), "genes": len(genes), "features": 1 if candidate.add else len(genes)}
            cuts = _cuts(data["cuts"], len(genes)) if candidate.discretise else None
            parameters = None if data["parameters"] is None else _parameters(candidate, data["parameters"], axes)
            means, fallback = _array(data["means"], ("genes",), axes), _array(data["fallback"], ("classes",), axes)
            data_type = data.get("data_type")
            is_assay = isinstance(_classifier(candidate), AssayClassifier)
            _require(data_type in (DATA_TYPES if is_assay else (None,)), "its kind of data is wrong")
        except (KeyError, TypeError, ValueError, OverflowError) as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error)[:200]
            raise InputError(f"The predictor's model is damaged: {cause}.", "predictor") from None
        return cls(candidate, classes, genes, means, cuts, parameters, fallback, data_type)


def fit_model(dataset: Dataset, options: Options, candidate: Candidate) -> Model:
    """Fit a candidate on all samples, with the kernels of the search."""
    return fit_problem(Problem(dataset, options), candidate)


def fit_problem(problem: Problem, candidate: Candidate) -> Model:
    dataset = problem.dataset
    training = problem.training(dataset.y, np.ones_like(dataset.y))
    if candidate.ranker == OWN:
        [(genes, parameters)] = _classifier(candidate).path(training, np.array([candidate.n_genes]))
        cuts, parameters = None, parameters if len(genes) else None
    else:
        genes = problem.chooser.genes(training, candidate.ranker, candidate.direction, candidate.n_genes)
        cuts, parameters = fit_on_genes(training, genes, candidate)
    names = tuple(dataset.genes[gene] for gene in problem.genes[genes])
    means = np.nanmean(problem.expression.values[:, genes], axis=0)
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


def _require(condition: object, cause: str) -> None:
    if not condition:
        raise ValueError(cause)


def _candidate(data: Any) -> Candidate:
    candidate = Candidate(**data)
    _require(
        tuple(map(type, candidate)) == (str, str, int, bool, bool, str), "its candidate has a value of the wrong type"
    )
    _require(candidate.classifier in CLASSIFIERS, f"the classifier {candidate.classifier!r} is unknown")
    _require(candidate.ranker in (*RANKERS, OWN), f"the ranker {candidate.ranker!r} is unknown")
    _require(candidate.direction in (SPECS["directions"].choices or ()), "its direction is unknown")
    return candidate


def _names(data: Any) -> tuple[str, ...]:
    _require(isinstance(data, list) and all(isinstance(name, str) for name in data), "its names are not text")
    _require(len(set(data)) == len(data), "it repeats a name")
    return tuple(data)


def _array(data: Any, names: tuple[str, ...], axes: dict[str, int]) -> Array:
    """An axis whose length is not known yet takes the length that is first seen."""
    array = np.array(data, np.float64)
    expected = tuple(axes.setdefault(name, length) for name, length in zip(names, array.shape, strict=False))
    _require(array.ndim == len(names) and array.shape == expected, "its arrays do not fit together")
    _require(np.isfinite(array).all(), "it holds a value that is not a number")
    return array


def _cuts(data: Any, n_genes: int) -> Floats:
    rows = [_array(row, ("cuts",), {}) for row in data]
    widest = max(map(len, rows), default=0)
    _require(len(rows) == n_genes and widest * n_genes <= 10**8, "its cuts do not fit its genes")
    cuts = np.full((n_genes, widest), np.inf)
    for padded, row in zip(cuts, rows, strict=True):
        padded[: len(row)] = row
    return cuts


def _parameters(candidate: Candidate, data: Any, axes: dict[str, int]) -> Parameters:
    classifier = _classifier(candidate)
    parameters = {name: _array(data[name], names, axes) for name, names in classifier.shapes.items()}
    _require(all(axes.values()), "one of its arrays is empty")
    _require(classifier.is_sound(parameters, axes["classes"], axes["features"]), "it holds an impossible value")
    return parameters
