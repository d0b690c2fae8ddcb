"""The Train form. Its options come from `predictor.options`."""

from typing import Any

from django import forms
from django.core.files.uploadedfile import SimpleUploadedFile
from django.http import HttpRequest

from jobs.forms.annotation import AnnotationForm
from jobs.forms.base import Fold, JobForm
from jobs.forms.fields import UploadField, explained
from jobs.models import Job
from predictor.errors import InputError
from predictor.methods import PICKS_OWN_GENES
from predictor.options import SPECS, Options

_PRESET_HELP = {
    "standard": "Recommended. Quick, and the most accurate on our test sets.",
    "prophet": "The original recipe: five classifiers on 2 to 100 genes.",
    "figs": "All 60 procedures, with SVMs and random forests. The slowest.",
}
# Choosing the inner loop alone brings a fitting outer one, so each of these is a whole scheme.
_SCHEMES = {
    "": ("As in the preset", "Nested k-fold for Standard, nested leave-one-out for Prophet, bootstrap for FiGS."),
    "kfold": ("Nested k-fold", "The search is repeated without each part of the samples. Suits any size."),
    "loo": ("Nested leave-one-out", "The search is repeated without each sample. Slow beyond a few hundred."),
    "bootstrap": (".632+ bootstrap", "Samples are redrawn many times, and the winner's luck is corrected for."),
}
# Picking another card clears these folded fields, if they only carry over from before. They would override it.
_CARDS = {
    "preset": [*(name for name, spec in SPECS.items() if spec.section == "grid"), "metric", "selection", "candidate"],
    "inner": ["outer", "bootstraps", "folds", "repeats", "outer_folds", "outer_repeats"],
}


class TrainForm(JobForm, AnnotationForm):
    option_set = Options

    genes = UploadField("Your own gene list", "A file of gene ids, one per line, to use in place of a ranker.")

    def __init__(self, request: HttpRequest | None = None, job: Job | None = None) -> None:
        super().__init__(request, job)
        if typed := ",".join(self.posted("genes")).strip(", "):
            # The API also takes the list as text. As a file, it is kept and shown like any other on a rerun.
            self.files = self.files.copy()
            self.files["genes"] = SimpleUploadedFile("genes.txt", typed.replace(",", "\n").encode())
        self.upload_field("data").allow_several(
            "Genes by samples: text, Excel, GEO, .h5ad, or a zip of one file per sample. Several matrices are cohorts."
        )
        self.upload_field("labels").allow_several()
        presets = SPECS["preset"].choices or {}
        self._as_cards("preset", {name: (label, _PRESET_HELP.get(name, "")) for name, label in presets.items()})
        self._as_cards("inner", _SCHEMES)
        self.fields["inner"].label = "How the error is estimated"
        self.fields["outer"].label = "Outer loop"
        outer = {name: label for name, label in (SPECS["outer"].choices or {}).items() if name != "cohorts"}
        self.offer("outer", {"": "As chosen above"} | outer)

    def _as_cards(self, name: str, cards: dict[str, tuple[str, str]]) -> None:
        choices = [(value, explained(*words)) for value, words in cards.items()]
        self.fields[name].widget = forms.RadioSelect(choices=choices)

    def card_fields(self) -> list[tuple[forms.BoundField, list[forms.BoundField]]]:
        """Each set of cards, with the folded fields that now override it."""
        return [(self[card], [self[name] for name in self._overriding(card)]) for card in _CARDS]

    def _overriding(self, card: str) -> list[str]:
        return [name for name in _CARDS[card] if name in self.chosen or name in self.stored_inputs]

    def settle(self, options: dict[str, Any]) -> dict[str, Any]:
        for card, names in _CARDS.items():
            # The page's script clears them in plain sight, and says so in `cleared`.
            if options.get(card) != self.chosen.get(card) and card not in self.posted("cleared"):
                self.removed |= self.stored_inputs.keys() & names
                inherited = [name for name in names if options.get(name) == self.chosen.get(name)]
                options = {name: value for name, value in options.items() if name not in inherited}
        resolved = resolve(options, has_gene_list=bool(self.n_files("genes")))
        if not self.is_from_api:
            _refuse_idle_choices(options, resolved)
        if self.n_files("labels") not in (0, 1, self.n_files("data")):
            raise InputError("Give one sample sheet for all the matrices, or one for each in the same order.", "labels")
        return options

    def folded_fields(self) -> list[Fold]:
        names = self.section("study") + self.reading_elsewhere()
        return [
            self.fold("Classes, covariates and layout", "You can also choose these on the next page.", names),
            *self.search_folds(more_tests=[]),
        ]

    def search_folds(self, more_tests: list[str]) -> list[Fold]:
        resampling = self.section("inner") + self.section("outer") + self.section("rest")
        return [
            self.fold(
                "Methods and gene counts",
                "Every combination is tried as a candidate. Where nothing is ticked, the preset decides.",
                self.section("grid"),
            ),
            self.fold(
                "Resampling and seed",
                "An inner loop picks the best candidate. An outer loop tests that choice on samples it has not seen.",
                [name for name in resampling if name not in (*_CARDS, "permutations")],
            ),
            self.fold(
                "Gene annotation",
                "For the functional interpretation. A map also lets probes match the genes of other files.",
                AnnotationForm.base_fields,
            ),
            self.fold(
                "Panel, threshold and tests",
                "For turning a signature into a test. All but the panel can also be added to a finished result.",
                [*self.section("test"), "permutations", *more_tests],
            ),
        ]


def resolve(options: dict[str, Any], has_gene_list: bool) -> Options:
    """The worker reads the gene list and counts the classes; all other clashes can be found at once."""
    return Options.parse(options | ({"genes": "unread"} if has_gene_list else {})).resolved()


def _refuse_idle_choices(options: dict[str, Any], resolved: Options) -> None:
    """A page must not show a choice that does nothing. A program may send every option each time."""
    if "rankers" in options and PICKS_OWN_GENES.issuperset(resolved.classifiers or ()):
        raise InputError(
            "These classifiers pick their own genes, so a ranker would do nothing. Add a classifier, or untick it.",
            "rankers",
        )
    if "sizes" in options and resolved.rankers == ("given",):
        raise InputError("Your gene list is used whole, so gene counts would do nothing. Clear them.", "sizes")
    for name in sorted(resolved.unused_settings & options.keys()):
        raise InputError(
            f"{SPECS[name].label} would do nothing with this way of estimating the error. Clear it, or pick another.",
            name,
        )
