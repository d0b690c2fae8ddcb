"""What a search found."""

from dataclasses import dataclass, fields
from typing import Any, NamedTuple, get_type_hints

import numpy as np

from predictor.arrays import Array, Floats, Ints, Storage, load_arrays, save_arrays
from predictor.candidate import Candidate
from predictor.options import Options


class Estimate(NamedTuple):
    """An error with its 95% interval, and the error of guessing."""

    estimate: float
    low: float
    high: float
    baseline: float

    @property
    def beats_baseline(self) -> bool:
        """The verdict: better than the baseline, or not shown to be."""
        return self.high < self.baseline


class HeldOut(NamedTuple):
    """The outer loop's calls, one row each. A sample may have many rows, and their weights sum to 1."""

    sample: Ints  # index into the dataset's samples
    weight: Floats
    call: Ints  # index into the classes
    scores: Floats  # rows x classes, on the scale common to all classifiers; the input of a calibration
    centred: Floats  # rows x classes, without the shift that leaving samples out gives each model; for pooled ROC

    @classmethod
    def of(cls, sample: Ints, weight: Floats, call: Ints, scores: Floats, centred: Floats) -> HeldOut:
        """With the weights scaled to 1 for each sample, and each row of `centred` shifted to a mean of 0."""
        weight = weight / np.bincount(sample, weight)[sample]
        return cls(sample, weight, call, scores, centred - centred.mean(axis=1, keepdims=True))

    def shares(self, n_samples: int) -> Floats:
        """Samples x classes: each sample's share of calls per class. All 0 for a sample that was never held out."""
        shares = np.zeros((n_samples, self.scores.shape[1]))
        np.add.at(shares, (self.sample, self.call), self.weight)
        return shares

    def wrong_shares(self, y: Ints) -> tuple[Floats, Array]:
        """The share of wrong calls of each sample that has any call, and which samples those are."""
        seen = np.bincount(self.sample, minlength=len(y)) > 0
        wrong = np.bincount(self.sample, self.weight * (self.call != y[self.sample]), len(y))
        return wrong[seen].clip(0, 1), seen


class Choice(NamedTuple):
    """The candidate that a selection rule picks on all samples, and how the outer loop judged that rule."""

    candidate: int  # index into Result.candidates
    error: Estimate
    balanced: Estimate
    held_out: HeldOut
    selected_share: Floats  # for each of the candidate's genes, the share of resamples that selected it
    method: str = ""  # how its errors were estimated, in a phrase


class Gain(NamedTuple):
    """How much better one predictor did than another on the same held-out samples, with its 95% interval."""

    estimate: float
    low: float
    high: float

    @property
    def shown(self) -> bool:
        return self.low > 0


class DesignCheck(NamedTuple):
    """A predictor that knows the study's design and no gene, judged on the search's own splits."""

    knows: tuple[str, ...]  # batch columns by name, "depth" and "share of genes detected"
    error: Estimate  # in the search's metric
    gain: Gain  # its Brier score less that of the genes
    is_beaten: bool  # true also if the design says nothing about the class


class CohortError(NamedTuple):
    """In the search's metric, on a cohort that was held out whole."""

    name: str
    n_samples: int
    estimate: float
    low: float
    high: float


class Cohorts(NamedTuple):
    errors: tuple[CohortError, ...]
    new_low: float  # where the error on a further cohort may lie
    new_high: float


class Rate(NamedTuple):
    estimate: float
    low: float
    high: float


class OperatingPoint(NamedTuple):
    """A locked threshold, and the held-out rates of the whole rule that sets it."""

    rate: str  # "sensitivity" or "specificity"
    target: float
    threshold: float  # the positive class is called when its score leads the other's by more than this
    sensitivity: Rate
    specificity: Rate


class AddedValue(NamedTuple):
    """Whether the genes add to clinical covariates. No locked threshold applies here, so that the three compare."""

    covariates: tuple[str, ...]
    covariates_alone: Estimate  # in the search's metric
    genes_alone: Estimate
    both: Estimate
    measure: str  # of the gain, as a noun phrase
    gain: Gain


class CurvePoint(NamedTuple):
    """The held-out error, in the search's metric, at some number of genes or of training samples."""

    size: int
    estimate: float
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class Result:
    """A finished search. Samples, genes and classes are indices into the `Dataset` that it ran on."""

    options: Options  # resolved, with the transform and (for two classes) the positive class filled in
    n_genes: int  # after dropping the genes that are missing in over half the samples
    candidates: tuple[Candidate, ...]
    search_errors: Floats  # per candidate, in the metric; optimistic for the winner
    search_confusions: Floats  # candidates x true class x called class, from the inner loop
    candidate_genes: tuple[Ints, ...]  # per candidate, its genes on all samples, best first
    best: Choice
    panel: Choice  # the smallest panel that does about as well as any; the best itself if a panel was asked for
    saved: int  # the candidate that becomes the predictor: the best, unless the user named another
    permutation_errors: Floats  # the headline on each set of shuffled labels
    method: str  # how the headline was estimated, in a phrase
    warnings: tuple[str, ...]  # the dataset's and the search's
    n_side_candidates: int = 0  # the last candidates are not of the grid: they are the panels and the gene pairs
    inner_scores: Floats | None = None  # samples x grid's candidates x classes, if a `Decision` is learnt from them
    portable: Choice | None = None  # the gene-pair predictor
    design: DesignCheck | None = None
    cohorts: Cohorts | None = None
    operating_point: OperatingPoint | None = None
    added_value: AddedValue | None = None
    panel_curve: tuple[CurvePoint, ...] = ()
    learning_curve: tuple[CurvePoint, ...] = ()

    @property
    def is_better(self) -> bool:
        """The verdict: the genes are shown to beat both a guess and the study's design."""
        return self.headline().beats_baseline and (self.design is None or self.design.is_beaten)

    def options_of(self, index: int) -> Options:
        """Those under which a candidate was fitted, which for a panel or the pairs are not the main search's."""
        if index < len(self.candidates) - self.n_side_candidates:
            return self.options
        return self.options.beside(classifiers=(self.candidates[index].classifier,))

    def headline(self, choice: Choice | None = None) -> Estimate:
        """The error in the search's metric, of the best candidate unless another choice is given."""
        choice = choice or self.best
        return choice.balanced if self.options.measure.balanced else choice.error

    @property
    def permutation_p(self) -> float | None:
        if not len(self.permutation_errors):
            return None
        as_good = int(np.count_nonzero(self.permutation_errors <= self.headline().estimate + 1e-9))
        return (1 + as_good) / (1 + len(self.permutation_errors))

    def save(self, file: Storage) -> None:
        header = {name: getattr(self, name) for name in _PLAIN} | {"options": self.options.to_dict()}
        arrays = {name: array for name in _ARRAYS if (array := getattr(self, name)) is not None}
        arrays["genes"] = np.concatenate(self.candidate_genes)
        arrays["gene_ends"] = np.cumsum([len(genes) for genes in self.candidate_genes])
        for name in _CHOICES:
            if choice := getattr(self, name):
                header[name] = [choice.candidate, choice.error, choice.balanced, choice.method]
                arrays[f"{name}_selected_share"] = choice.selected_share
                arrays |= {f"{name}_{key}": value for key, value in choice.held_out._asdict().items()}
        save_arrays(file, header, arrays)

    @classmethod
    def load(cls, file: Storage) -> Result:
        """What the file lacks takes its default."""
        import msgspec

        header, arrays = load_arrays(file)
        types = get_type_hints(cls)
        parts = {name: msgspec.convert(header[name], types[name]) for name in _PLAIN if name in header}
        parts |= {name: arrays[name] for name in _ARRAYS if name in arrays}
        parts |= {name: _load_choice(name, header, arrays) for name in _CHOICES if name in header}
        genes = tuple(np.split(arrays["genes"], arrays["gene_ends"][:-1]))
        return cls(options=Options.parse(header["options"]), candidate_genes=genes, **parts)


_CHOICES = ("best", "panel", "portable")
_ARRAYS = ("search_errors", "search_confusions", "permutation_errors", "inner_scores")
_PLAIN = [item.name for item in fields(Result) if item.name not in (*_CHOICES, *_ARRAYS, "options", "candidate_genes")]


def _load_choice(name: str, header: Any, arrays: dict[str, Array]) -> Choice:
    candidate, error, balanced, *own_method = header[name]
    method = own_method[0] if own_method else header["method"]
    held_out = HeldOut(*(arrays[f"{name}_{key}"] for key in HeldOut._fields))
    return Choice(candidate, Estimate(*error), Estimate(*balanced), held_out, arrays[f"{name}_selected_share"], method)
