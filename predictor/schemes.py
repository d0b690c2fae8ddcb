"""The resampling schemes. An inner one scores the candidates, and an outer one judges the whole search."""

from abc import ABC, abstractmethod
from typing import Any


class Scheme(ABC):
    """`numbers` are the values of the options that `settings` names. `resampler` is a `search.splits.Resampler`."""

    def __init__(self, label: str, settings: tuple[str, ...] = ()) -> None:
        self.label = label
        self.settings = settings

    is_bootstrap = False  # its fits see about 63% of the samples
    refits = True  # as an outer scheme, it repeats the search without each fold
    leaves_one_out = False
    holds_out_cohorts = False

    def numbers(self, options: Any) -> list[int]:
        return [getattr(options, name) for name in self.settings]

    @abstractmethod
    def draw(self, resampler: Any, options: Any, least: int) -> Any:
        """Splits x samples: how often each is drawn. A training part keeps `least` units of each class."""

    def n_splits(self, options: Any, n_units: int) -> int:
        """Of an inner scheme, without drawing them."""
        return n_units

    @abstractmethod
    def held_share(self, options: Any, n_units: int) -> float:
        """Of the samples, in one split."""

    @abstractmethod
    def phrase(self, options: Any, n_units: int, grouped: bool) -> str: ...


class LeaveOneOut(Scheme):
    leaves_one_out = True

    def draw(self, resampler: Any, options: Any, least: int) -> Any:
        return resampler.leave_one_out()

    def held_share(self, options: Any, n_units: int) -> float:
        return 1 / n_units

    def phrase(self, options: Any, n_units: int, grouped: bool) -> str:
        return "leave-one-group-out" if grouped else "leave-one-out"


class KFold(Scheme):
    def draw(self, resampler: Any, options: Any, least: int) -> Any:
        return resampler.k_fold(*self.numbers(options), least)

    def n_splits(self, options: Any, n_units: int) -> int:
        folds, repeats = self.numbers(options)
        return min(folds, n_units) * repeats

    def held_share(self, options: Any, n_units: int) -> float:
        return 1 / min(self.numbers(options)[0], n_units)

    def phrase(self, options: Any, n_units: int, grouped: bool) -> str:
        folds, repeats = self.numbers(options)
        return f"{min(folds, n_units)}-fold cross-validation" + (f" ({repeats} repeats)" if repeats != 1 else "")


class Bootstrap(Scheme):
    is_bootstrap = True

    def draw(self, resampler: Any, options: Any, least: int) -> Any:
        return resampler.bootstraps(options.bootstraps)

    def n_splits(self, options: Any, n_units: int) -> int:
        return int(options.bootstraps)

    def held_share(self, options: Any, n_units: int) -> float:
        return 0.368

    def phrase(self, options: Any, n_units: int, grouped: bool) -> str:
        return f"the .632+ bootstrap ({options.bootstraps} resamples)"


class BiasCorrection(Scheme):
    """It holds nothing out anew, but resamples the inner bootstrap's table of calls."""

    is_bootstrap = True
    refits = False

    def draw(self, resampler: Any, options: Any, least: int) -> Any:
        return resampler.no_splits()

    def held_share(self, options: Any, n_units: int) -> float:
        return 0.0

    def phrase(self, options: Any, n_units: int, grouped: bool) -> str:
        return "jackknifed bootstrap bias correction"


class LeaveCohortOut(Scheme):
    holds_out_cohorts = True

    def draw(self, resampler: Any, options: Any, least: int) -> Any:
        return resampler.leave_cohort_out(least)

    def held_share(self, options: Any, n_units: int) -> float:
        return 0.3

    def phrase(self, options: Any, n_units: int, grouped: bool) -> str:
        return "leave-one-cohort-out"


INNER: dict[str, Scheme] = {
    "kfold": KFold("Repeated k-fold", ("folds", "repeats")),
    "loo": LeaveOneOut("Leave-one-out"),
    "bootstrap": Bootstrap(".632+ bootstrap", ("bootstraps",)),
}

OUTER: dict[str, Scheme] = {
    "kfold": KFold("Nested k-fold", ("outer_folds", "outer_repeats")),
    "loo": LeaveOneOut("Nested leave-one-out"),
    "bbc": BiasCorrection("Bootstrap bias correction"),
    "cohorts": LeaveCohortOut("Leave one cohort out"),
}

# The outer scheme that comes with an inner one chosen alone.
FITTING_OUTER = {"loo": "loo", "kfold": "kfold", "bootstrap": "bbc"}


def describe_method(options: Any, n_units: int, grouped: bool) -> str:
    """How a search's headline was estimated, in a phrase."""
    inner = options.inner_scheme.phrase(options, n_units, grouped)
    outer = options.outer_scheme.phrase(options, n_units, grouped)
    if options.inner_scheme.leaves_one_out and options.outer_scheme.leaves_one_out:
        return f"nested {outer} cross-validation"
    link = "around a search by" if options.outer_scheme.refits else "over"
    return f"{outer} {link} {inner}" + (", on whole groups" if grouped else "")
