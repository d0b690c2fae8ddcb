"""The options of a search, with their limits and help. The form, the API and the command line derive from this."""

import csv
import numbers
import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any, Literal, NamedTuple

from predictor.errors import InputError
from predictor.methods import CLASSIFIERS, PICKS_OWN_GENES, RANKERS
from predictor.presets import FITTING_OUTER, PRESETS

MOST_SIZES = 50
_FLAG_WORDS = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)


class Spec(NamedTuple):
    """How an option is shown and checked."""

    section: Literal["reading", "study", "search", "grid", "inner", "outer", "test", "rest"]
    label: str
    help: str
    choices: Mapping[str, str] | None = None  # value -> label
    limits: tuple[int, int] | None = None  # for whole numbers, both ends included
    many: bool = False  # a list, typed with commas
    is_flag: bool = False  # on or off


def _option(*args: Any, default: Any = None, **kwargs: Any) -> Any:
    return field(default=default, metadata={"spec": Spec(*args, **kwargs)})


_NO_YES_BOTH = {"no": "No", "yes": "Yes", "both": "Try both"}


@dataclass(frozen=True)
class Options:
    """What to search and how. An option left as None takes its value from the preset, in `resolved`.

    Values may be given as users type them: `Options(sizes="10,50", seed="7")`. A bad one raises `InputError`.
    """

    class_column: str | None = _option("study", "Class column", "The column that holds the classes to predict.")
    group_column: str | None = _option(
        "study",
        "Group column",
        "The column (patient, batch) whose samples must stay on one side of every split, or 'none'.",
    )
    cohort_column: str | None = _option(
        "study",
        "Cohort column",
        "The column of studies or labs. The error is then measured on one whole cohort at a time.",
    )
    batch_columns: tuple[str, ...] = _option(
        "study",
        "Batch columns",
        "The technical columns (plate, run, site) that the genes must beat, or 'none'. Default: found by their names.",
        many=True,
        default=(),
    )
    covariates: tuple[str, ...] = _option(
        "study",
        "Covariates",
        "Clinical columns, such as age and stage, to test whether the genes add to them.",
        many=True,
        default=(),
    )
    id_column: str | None = _option("reading", "Id column", "The column that holds the ids of the file's rows.")
    samples_in: str | None = _option(
        "reading", "Samples in", "Which way round the file is.", {"columns": "Columns", "rows": "Rows"}
    )
    ignore: tuple[str, ...] = _option(
        "reading", "Ignore", "Columns or rows that are neither samples nor genes.", many=True, default=()
    )
    data_type: str = _option(
        "study",
        "Kind of data",
        "What the values are. The transform, the merging of repeated ids and the codes for a gap follow from it.",
        {
            "auto": "Judge from the values",
            "counts": "Read counts, whole or estimated",
            "intensities": "Unlogged intensities, TPM or FPKM",
            "log": "Values on a log scale",
            "ct": "qPCR Ct values, where lower means more",
        },
        default="auto",
    )
    reference_genes: tuple[str, ...] = _option(
        "study",
        "Reference genes",
        "Housekeeping genes that measure the amount of RNA, for qPCR or NanoString.",
        many=True,
        default=(),
    )
    positive: str | None = _option(
        "study", "Positive class", "With two classes, the one of interest. Default: the later in text order."
    )
    leave_out: tuple[str, ...] = _option(
        "study",
        "Leave out",
        'Classes whose samples are not used. Put a name with a comma in "quotes".',
        many=True,
        default=(),
    )
    merge_spellings: str | None = _option(
        "study",
        "Merge spellings",
        "Whether labels that differ only in case, such as AA and Aa, are one class.",
        {"yes": "They are one class", "no": "They are different classes"},
    )
    transform: str = _option(
        "study",
        "Transform",
        "How each sample's values are rescaled before anything else.",
        {
            "auto": "Choose from the data",
            "none": "None: the values are already on a log scale",
            "log2": "log2(x + 1)",
            "log2-floor": "log2 with a floor of 20, for background-subtracted intensities",
            "log-cpm": "log2 counts per million, for RNA-seq counts",
            "rank": "Rank within each sample, to cross platforms",
        },
        default="auto",
    )
    preset: str = _option(
        "search",
        "Preset",
        "A ready-made search. Any other option overrides it.",
        {"standard": "Standard", "prophet": "Prophet (2007)", "figs": "FiGS (2010)"},
        default="standard",
    )
    rankers: tuple[str, ...] | None = _option(
        "grid", "Gene rankers", "Ways to pick genes.", {name: m.label for name, m in RANKERS.items()}, many=True
    )
    classifiers: tuple[str, ...] | None = _option(
        "grid", "Classifiers", "Ways to call a class.", {name: m.label for name, m in CLASSIFIERS.items()}, many=True
    )
    sizes: tuple[int, ...] | None = _option(
        "grid", "Gene counts", "How many of the top genes to try.", limits=(1, 1_000_000), many=True
    )
    directions: tuple[str, ...] | None = _option(
        "grid",
        "Directions",
        "With two classes, keep only the genes that are higher, or lower, in the positive class.",
        {"all": "All genes", "up": "Higher in the positive class", "down": "Lower in the positive class"},
        many=True,
    )
    discretise: str | None = _option(
        "grid", "Discretise", "Replace each gene's value by its level, such as low or high.", _NO_YES_BOTH
    )
    add: str | None = _option(
        "grid", "Add genes up", "Sum the genes of one direction (up or down) into a single score.", _NO_YES_BOTH
    )
    genes: tuple[str, ...] = _option("grid", "Gene list", "Your own genes, used whole.", many=True, default=())
    inner: str | None = _option(
        "inner",
        "Scoring of candidates",
        "The resampling that scores each candidate.",
        {"kfold": "Repeated k-fold", "loo": "Leave-one-out", "bootstrap": ".632+ bootstrap"},
    )
    bootstraps: int | None = _option("inner", "Bootstrap resamples", "For the bootstrap.", limits=(10, 10_000))
    folds: int | None = _option("inner", "Folds", "How many parts the inner k-fold makes.", limits=(2, 100))
    repeats: int | None = _option("inner", "Repeats", "How often the inner k-fold is redrawn.", limits=(1, 100))
    metric: str | None = _option(
        "inner",
        "Metric",
        "What the search minimises and the headline reports.",
        {
            "balanced-error": "Balanced error: every class counts the same",
            "error": "Error: every sample counts the same",
        },
    )
    selection: str | None = _option(
        "inner",
        "Selection rule",
        "How the winner is picked from the scored candidates.",
        {"smooth": "Lowest smoothed error, leaning to more genes", "fewest-genes": "Lowest error, then fewest genes"},
    )
    outer: str | None = _option(
        "outer",
        "Estimate of the error",
        "The resampling that judges the whole search.",
        {"kfold": "Nested k-fold", "loo": "Nested leave-one-out", "bbc": "Bootstrap bias correction"},
    )
    outer_folds: int | None = _option("outer", "Outer folds", "How many parts the outer k-fold makes.", limits=(2, 100))
    outer_repeats: int | None = _option(
        "outer", "Outer repeats", "How often the outer k-fold is redrawn.", limits=(1, 100)
    )
    panel_size: int | None = _option(
        "test", "Panel size", "The most genes that the assay may measure, reference genes included.", limits=(2, 200)
    )
    operating_point: str | None = _option(
        "test", "Operating point", "Lock a threshold into the predictor: sensitivity=0.9 or specificity=0.9."
    )
    learning_curve: bool = _option(
        "test", "Learning curve", "Also measure the error with fewer samples.", is_flag=True, default=False
    )
    candidate: str | None = _option(
        "rest", "Candidate", "The id of a candidate to save as the predictor, in place of the winner."
    )
    permutations: int = _option(
        "rest",
        "Permutations",
        "Repeat the whole search on shuffled labels, for a p-value.",
        limits=(0, 10_000),
        default=0,
    )
    seed: int = _option("rest", "Seed", "The same seed gives the same result.", limits=(0, 2**32 - 1), default=1)

    def __post_init__(self) -> None:
        for option in fields(self):
            value = _clean(option.name, getattr(self, option.name))
            object.__setattr__(self, option.name, option.default if value is None else value)

    @classmethod
    def parse(cls, values: Mapping[str, Any]) -> "Options":
        """Options from a mapping of names to typed or textual values. Empty values count as left open."""
        for name in values:
            if name not in SPECS:
                raise InputError(f"There is no option called {name!r}.")
        return cls(**values)

    def to_dict(self) -> dict[str, Any]:
        """The options that are set, ready for JSON and for `parse`."""
        return {name: value for name, value in asdict(self).items() if value not in (None, ()) and value is not False}

    def resolved(self, n_classes: int = 2) -> "Options":
        """These options with the preset filled in. Raises `InputError` if they do not go together."""
        preset = dict(PRESETS[self.preset])
        if self.genes:
            preset["rankers"] = ("given",)
        if self.genes or "all" not in (self.directions or ("all",)) or "yes" in (self.discretise, self.add):
            # A classifier that picks its own genes would ignore what was asked for.
            preset["classifiers"] = tuple(name for name in preset["classifiers"] if name not in PICKS_OWN_GENES)
        if self.inner and self.inner != preset["inner"]:
            preset["outer"] = FITTING_OUTER[self.inner]
        if self.outer == "bbc":
            preset["inner"] = "bootstrap"
        if n_classes > 2:
            preset["directions"] = ("all",)
        elif self.add in ("yes", "both") and preset["directions"] == ("all",):
            preset["directions"] = ("all", "up", "down")
        if (self.directions or preset["directions"]) == ("all",):
            preset["add"] = "no"
        options = replace(self, **{name: value for name, value in preset.items() if getattr(self, name) is None})
        options._check_together(n_classes)
        return options

    def _check_together(self, n_classes: int) -> None:
        if self.outer == "bbc" and self.inner != "bootstrap":
            raise InputError(
                f"The outer 'bbc' goes only with the inner 'bootstrap': over '{self.inner}' it reports too low an "
                "error on pure noise. Choose the outer 'kfold' or 'loo'.",
                "outer",
            )
        if n_classes > 2 and self.directions != ("all",):
            raise InputError(
                f"The directions 'up' and 'down' need two classes, and the data has {n_classes}.", "directions"
            )
        if self.add == "yes" and self.directions == ("all",):
            raise InputError("Adding genes up needs two classes and the direction 'up' or 'down'.", "add")
        if "given" in (self.rankers or ()) and not self.genes:
            raise InputError("The ranker 'given' needs a gene list.", "genes")
        if self.genes and PICKS_OWN_GENES.issuperset(self.classifiers or ()):
            raise InputError("The elastic net picks its own genes, so it cannot use your list.", "classifiers")
        if self.genes and "given" not in (self.rankers or ()):
            raise InputError("A gene list is used only by the ranker 'given'. Add it to the rankers.", "rankers")


SPECS: dict[str, Spec] = {option.name: option.metadata["spec"] for option in fields(Options)}


def _clean(name: str, value: Any) -> Any:
    """The typed form of an option's value, or None if it is empty."""
    spec = SPECS[name]
    if value is None or (isinstance(value, str) and not value.strip()):
        return None
    if spec.is_flag:
        return _clean_flag(name, value)
    if not spec.many:
        return _clean_item(name, value)
    if isinstance(value, str) or not isinstance(value, Iterable):
        # Names follow the rules of CSV, so that one with a comma in it can be given in double quotes.
        plain = spec.choices or spec.limits
        value = re.split(r"[,\s]", str(value)) if plain else _split_names(name, str(value))
    items = {_clean_item(name, item) for item in value if str(item).strip()}
    if spec.limits and len(items) > MOST_SIZES:
        raise InputError(f"{spec.label}: give at most {MOST_SIZES}, not {len(items)}.", name)
    # One order for a list, so that the order of typing or ticking cannot change a result.
    return tuple(sorted(items, key=list(spec.choices).index if spec.choices else None)) or None


def _clean_flag(name: str, value: Any) -> bool:
    text = str(value).strip().lower()
    if text not in _FLAG_WORDS:
        raise InputError(f"{SPECS[name].label}: {text[:40]!r} is neither true nor false.", name)
    return _FLAG_WORDS[text]


def _split_names(name: str, text: str) -> list[str]:
    try:
        return [cell for row in csv.reader(text.splitlines(), skipinitialspace=True) for cell in row]
    except csv.Error as error:
        raise InputError(f"{SPECS[name].label}: {error}.", name) from None


def _clean_item(name: str, value: Any) -> str | int:
    spec = SPECS[name]
    text = str(value).strip()
    if spec.limits:
        low, high = spec.limits
        whole = isinstance(value, numbers.Integral | str) and re.fullmatch(r"[0-9]{1,18}", text)
        if not whole or not low <= int(text) <= high:
            raise InputError(f"{spec.label}: {text[:40]!r} is not a whole number from {low:,} to {high:,}.", name)
        return int(text)
    if spec.choices:
        if text.lower() not in spec.choices:
            raise InputError(f"{spec.label}: {text[:40]!r} is not one of {', '.join(spec.choices)}.", name)
        return text.lower()
    if "\0" in text:
        raise InputError(f"{spec.label}: the text holds a null character.", name)
    return text
