"""The options of a search, with their limits and help. The form, the API and the command line derive from this."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from predictor.errors import InputError
from predictor.methods import CLASSIFIERS, PICKS_OWN_GENES, RANKERS
from predictor.metrics import METRICS, Metric
from predictor.option_set import OptionSet, option, parse_share
from predictor.presets import PLAIN_GRID, PRESETS, panel_grid
from predictor.schemes import FITTING_OUTER, INNER, OUTER, Scheme

RATES = ("sensitivity", "specificity")


class Target(NamedTuple):
    """What an operating point asks for."""

    rate: str
    share: float


_NO_YES_BOTH = {"no": "No", "yes": "Yes", "both": "Try both"}


@dataclass(frozen=True)
class Options(OptionSet):
    """What to search and how. An option left as None takes its value from the preset, in `resolved`.

    Values may be given as users type them: `Options(sizes="10,50", seed="7")`. A bad one raises `InputError`.
    """

    class_column: str | None = option("study", "Class column", "The column that holds the classes to predict.")
    group_column: str | None = option(
        "study",
        "Group column",
        "The column (patient, batch) whose samples must stay on one side of every split, or 'none'.",
    )
    cohort_column: str | None = option(
        "study",
        "Cohort column",
        "The column of studies or labs. The error is then measured on one whole cohort at a time.",
    )
    batch_columns: tuple[str, ...] = option(
        "study",
        "Batch columns",
        "The technical columns (plate, run, site) that the genes must beat, or 'none'. Default: found by their names.",
        many=True,
        default=(),
    )
    covariates: tuple[str, ...] = option(
        "study",
        "Covariates",
        "Clinical columns, such as age and stage, to test whether the genes add to them.",
        many=True,
        default=(),
    )
    id_column: str | None = option("reading", "Id column", "The column that holds the ids of the file's rows.")
    samples_in: str | None = option(
        "reading", "Samples in", "Which way round the file is.", {"columns": "Columns", "rows": "Rows"}
    )
    ignore: tuple[str, ...] = option(
        "reading", "Ignore", "Columns or rows that are neither samples nor genes.", many=True, default=()
    )
    value_column: str | None = option(
        "reading", "Values", "Which measure to read, where a file has several for each sample, such as NumReads or TPM."
    )
    cls_codes: str | None = option(
        "reading",
        "CLS codes",
        "Which class the first name in a CLS file belongs to.",
        {"by-number": "Code 0, as in GenePattern", "by-order": "The first code met, as in GSEA"},
    )
    keep_genes: tuple[str, ...] = option(
        "study", "Keep as genes", "Columns that were set aside, but are genes after all.", many=True, default=()
    )
    data_type: str = option(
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
    reference_genes: tuple[str, ...] = option(
        "study",
        "Reference genes",
        "Housekeeping genes that measure the amount of RNA, for qPCR or NanoString.",
        many=True,
        default=(),
    )
    positive: str | None = option(
        "study", "Positive class", "With two classes, the one of interest. Default: the later in text order."
    )
    leave_out: tuple[str, ...] = option(
        "study",
        "Leave out",
        'Classes whose samples are not used. Put a name with a comma in "quotes".',
        many=True,
        default=(),
    )
    merge_spellings: str | None = option(
        "study",
        "Merge spellings",
        "Whether labels that differ only in case, such as AA and Aa, are one class.",
        {"yes": "They are one class", "no": "They are different classes"},
    )
    transform: str = option(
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
            "delta-ct": "Minus delta Ct, for qPCR",
            "log-ratio": "log2 against the reference genes",
            "centre": "Logs less the reference genes",
            "asinh": "Inverse hyperbolic sine, for values around zero",
        },
        default="auto",
    )
    preset: str = option(
        "search",
        "Preset",
        "A ready-made search. Any other option overrides it.",
        {"standard": "Standard", "prophet": "Prophet (2007)", "figs": "FiGS (2010)"},
        default="standard",
    )
    rankers: tuple[str, ...] | None = option(
        "grid", "Gene rankers", "Ways to pick genes.", {name: m.label for name, m in RANKERS.items()}, many=True
    )
    classifiers: tuple[str, ...] | None = option(
        "grid", "Classifiers", "Ways to call a class.", {name: m.label for name, m in CLASSIFIERS.items()}, many=True
    )
    sizes: tuple[int, ...] | None = option(
        "grid", "Gene counts", "How many of the top genes to try.", limits=(1, 1_000_000), many=True
    )
    directions: tuple[str, ...] | None = option(
        "grid",
        "Directions",
        "With two classes, keep only the genes that are higher, or lower, in the positive class.",
        {"all": "All genes", "up": "Higher in the positive class", "down": "Lower in the positive class"},
        many=True,
    )
    discretise: str | None = option(
        "grid", "Discretise", "Replace each gene's value by its level, such as low or high.", _NO_YES_BOTH
    )
    add: str | None = option(
        "grid", "Add genes up", "Sum the genes of one direction (up or down) into a single score.", _NO_YES_BOTH
    )
    genes: tuple[str, ...] = option("grid", "Gene list", "Your own genes, used whole.", many=True, default=())
    inner: str | None = option(
        "inner",
        "Scoring of candidates",
        "The resampling that scores each candidate.",
        {name: scheme.label for name, scheme in INNER.items()},
    )
    bootstraps: int | None = option("inner", "Bootstrap resamples", "For the bootstrap.", limits=(10, 10_000))
    folds: int | None = option("inner", "Folds", "How many parts the inner k-fold makes.", limits=(2, 100))
    repeats: int | None = option("inner", "Repeats", "How often the inner k-fold is redrawn.", limits=(1, 100))
    metric: str | None = option(
        "inner",
        "Metric",
        "What the search minimises and the headline reports.",
        {name: metric.label for name, metric in METRICS.items()},
    )
    selection: str | None = option(
        "inner",
        "Selection rule",
        "How the winner is picked from the scored candidates.",
        {"smooth": "Lowest smoothed error, leaning to more genes", "fewest-genes": "Lowest error, then fewest genes"},
    )
    outer: str | None = option(
        "outer",
        "Estimate of the error",
        "The resampling that judges the whole search.",
        {name: scheme.label for name, scheme in OUTER.items()},
    )
    outer_folds: int | None = option("outer", "Outer folds", "How many parts the outer k-fold makes.", limits=(2, 100))
    outer_repeats: int | None = option(
        "outer", "Outer repeats", "How often the outer k-fold is redrawn.", limits=(1, 100)
    )
    panel_size: int | None = option(
        "test", "Panel size", "The most genes that the assay may measure, reference genes included.", limits=(2, 200)
    )
    operating_point: str | None = option(
        "test", "Operating point", "Lock a threshold into the predictor: sensitivity=0.9 or specificity=0.9."
    )
    learning_curve: bool = option(
        "test", "Learning curve", "Also measure the error with fewer samples.", is_flag=True, default=False
    )
    candidate: str | None = option(
        "rest", "Candidate", "The id of a candidate to save as the predictor, in place of the winner."
    )
    permutations: int = option(
        "rest",
        "Permutations",
        "Repeat the whole search on shuffled labels, for a p-value.",
        limits=(0, 10_000),
        default=0,
    )
    seed: int = option("rest", "Seed", "The same seed gives the same result.", limits=(0, 2**32 - 1), default=1)

    def __post_init__(self) -> None:
        super().__post_init__()
        if target := self.target:
            object.__setattr__(self, "operating_point", f"{target.rate}={target.share}")

    @property
    def reading(self) -> dict[str, Any]:
        """The keywords of `read_table`."""
        names = ["class_column", *(name for name, spec in self.specs().items() if spec.section == "reading")]
        return {name: getattr(self, name) for name in names}

    @property
    def target(self) -> Target | None:
        """The operating point, taken apart."""
        if self.operating_point is None:
            return None
        rate, _, share = (part.strip() for part in self.operating_point.lower().partition("="))
        try:
            if rate not in RATES:
                raise ValueError(f"{self.operating_point[:40]!r} is not like sensitivity=0.9 or specificity=0.9")
            return Target(rate, parse_share(share))
        except ValueError as error:
            raise InputError(f"Operating point: {error}.", "operating_point") from None

    @property
    def inner_scheme(self) -> Scheme:
        """Like the next two, only of resolved options."""
        return INNER[str(self.inner)]

    @property
    def outer_scheme(self) -> Scheme:
        return OUTER[str(self.outer)]

    @property
    def measure(self) -> Metric:
        return METRICS[str(self.metric)]

    @property
    def unused_settings(self) -> set[str]:
        """The options that belong to schemes which these resolved options do not use."""
        every = {name for scheme in (*INNER.values(), *OUTER.values()) for name in scheme.settings}
        return every - {*self.inner_scheme.settings, *self.outer_scheme.settings}

    @property
    def needs_only_own_genes(self) -> bool:
        """Whether every classifier calls a sample from its own few genes."""
        return bool(self.classifiers) and all(CLASSIFIERS[name].needs_only_own_genes for name in self.classifiers or ())

    @property
    def learns_from_scores(self) -> bool:
        """Whether a threshold or the covariates' weights are learnt from the inner loop's held-out scores."""
        return bool(self.operating_point or self.covariates)

    def resolved(self, n_classes: int = 2, n_cohorts: int = 0) -> Options:
        """These options with the preset filled in. Raises `InputError` if they do not go together."""
        preset = PRESETS[self.preset] | self._implied_grid(n_classes) | self._implied_schemes(n_cohorts)
        options = replace(self, **{name: value for name, value in preset.items() if getattr(self, name) is None})
        options._check_together(n_classes)
        return options

    def beside(self, **grid: Any) -> Options:
        """For a search beside the main one: on genes alone, and with the outer folds of these if they are few."""
        scheme = self.outer_scheme
        outer = self.outer if scheme.refits and not scheme.leaves_one_out else "kfold"
        plain = replace(self, covariates=(), operating_point=None, panel_size=None, **PLAIN_GRID | grid)
        return replace(plain, inner="kfold", folds=5, repeats=1, outer=outer, outer_repeats=1)

    def _implied_grid(self, n_classes: int) -> dict[str, Any]:
        """What the options that are set mean for the grid, where the user left it open."""
        grid = {name: PRESETS[self.preset][name] for name in ("classifiers", "directions")}
        if self.genes:
            grid["rankers"] = ("given",)
        if self.panel_size:
            return grid | panel_grid(self.panel_size, len(self.reference_genes))
        if self.genes or "all" not in (self.directions or ("all",)) or "yes" in (self.discretise, self.add):
            # A classifier that picks its own genes would ignore what was asked for.
            grid["classifiers"] = tuple(name for name in grid["classifiers"] if name not in PICKS_OWN_GENES)
        if n_classes > 2:
            grid["directions"] = ("all",)
        elif self.add in ("yes", "both") and grid["directions"] == ("all",):
            grid["directions"] = ("all", "up", "down")
        if (self.directions or grid["directions"]) == ("all",):
            grid["add"] = "no"
        return grid

    def _implied_schemes(self, n_cohorts: int) -> dict[str, Any]:
        if self.outer and not self.outer_scheme.refits:
            return {"inner": "bootstrap"}
        if n_cohorts > 1:
            return {"outer": "cohorts"}
        preset = PRESETS[self.preset]
        outer = FITTING_OUTER[self.inner] if self.inner and self.inner != preset["inner"] else preset["outer"]
        return {"outer": "kfold" if self.learns_from_scores and not OUTER[outer].refits else outer}

    def _check_panel(self, size: int) -> None:
        if size <= len(self.reference_genes):
            message = f"A panel of {size} genes has no room beside its {len(self.reference_genes)} reference genes."
            raise InputError(message, "panel_size")
        if not self.needs_only_own_genes:
            raise InputError(
                "A panel is built by a method that needs no other gene. Leave the classifiers open.", "classifiers"
            )
        if max(self.sizes or ()) > size:
            raise InputError(f"No gene count may be above the panel size, {size}.", "sizes")

    def _check_together(self, n_classes: int) -> None:
        if not self.outer_scheme.refits and not self.inner_scheme.is_bootstrap:
            raise InputError(
                "Bootstrap bias correction goes only with candidates scored by the bootstrap: over other schemes it "
                "reports too low an error on pure noise. Choose nested k-fold or nested leave-one-out.",
                "outer",
            )
        if self.learns_from_scores and not self.outer_scheme.refits:
            raise InputError(
                "Bootstrap bias correction cannot judge a threshold or covariates, since it fits nothing anew. "
                "Choose nested k-fold or nested leave-one-out.",
                "outer",
            )
        if self.panel_size:
            self._check_panel(self.panel_size)
        if n_classes > 2 and self.directions != ("all",):
            raise InputError(f"A direction needs two classes, and the data has {n_classes}.", "directions")
        if n_classes > 2 and self.operating_point:
            raise InputError(f"An operating point needs two classes, and the data has {n_classes}.", "operating_point")
        if self.add == "yes" and self.directions == ("all",):
            raise InputError("Adding genes up needs two classes and a direction: higher or lower.", "add")
        if "given" in (self.rankers or ()) and not self.genes:
            raise InputError("Your gene list is among the rankers, but there is no list.", "genes")
        if self.genes and PICKS_OWN_GENES.issuperset(self.classifiers or ()) and not self.needs_only_own_genes:
            raise InputError("These classifiers pick their own genes, so they cannot use your list.", "classifiers")
        if self.genes and "given" not in (self.rankers or ()):
            raise InputError("A gene list is used only if it is among the rankers. Add it there.", "rankers")


SPECS = Options.specs()
