"""The Train form. Its options come from `predictor.options`."""

from dataclasses import replace
from typing import Any, NamedTuple

from django import forms
from django.core.files.uploadedfile import SimpleUploadedFile
from django.http import HttpRequest

from jobs.forms.annotation import AnnotationForm
from jobs.forms.base import JobForm
from jobs.forms.fields import OptionField, UploadField, explained
from jobs.models import Job
from predictor.errors import InputError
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
_VISIBLE = ("preset", "inner")


class Fold(NamedTuple):
    """A group of fields that stays folded away unless it is in use."""

    title: str
    help: str
    fields: list[forms.BoundField]
    is_open: bool


class TrainForm(JobForm, AnnotationForm):
    genes = UploadField("Your own gene list", "A file of gene ids, one per line, to use in place of a ranker.")

    def __init__(self, request: HttpRequest | None = None, job: Job | None = None) -> None:
        super().__init__(request, job)
        if typed := ",".join(request.POST.getlist("genes") if request else ()).strip(", "):
            # The API also takes the list as text. As a file, it is kept and shown like any other on a rerun.
            self.files = self.files.copy()
            self.files["genes"] = SimpleUploadedFile("genes.txt", typed.replace(",", "\n").encode())
        self.fields |= {name: OptionField(name) for name in SPECS if name not in self.fields}
        presets = SPECS["preset"].choices or {}
        cards = {
            "preset": [(name, explained(label, _PRESET_HELP.get(name, ""))) for name, label in presets.items()],
            "inner": [(name, explained(*words)) for name, words in _SCHEMES.items()],
        }
        for name, choices in cards.items():
            self.fields[name].widget = forms.RadioSelect(choices=choices)
        self.fields["outer"].label = "Outer loop"
        self.fields["inner"].label = "How the error is estimated"

    def clean(self) -> dict[str, Any]:
        try:
            options = Options.parse({name: self._given(name) for name in SPECS if name != "genes"})
            # The worker reads the gene list and counts the classes; all other clashes can be found now.
            (replace(options, genes=("unread",)) if self.has_file("genes") else options).resolved()
        except InputError as error:
            self.add_input_error(error)
            return self.cleaned_data
        chosen = {name: value for name, value in options.to_dict().items() if value != getattr(Options, name)}
        return self.cleaned_data | {"options": chosen}

    def _given(self, name: str) -> Any:
        """A list may come as repeated fields, or as one with commas."""
        values = self.data.getlist(name)  # type: ignore[attr-defined]
        if SPECS[name].many and len(values) > 1:
            return values
        return values[-1] if values else None

    def folded_fields(self) -> list[Fold]:
        return [
            self._fold(
                "Classes, scale and layout",
                "You can also choose these on the next page.",
                self._section("study") + self._section("reading"),
            ),
            *self.search_folds(),
        ]

    def search_folds(self) -> list[Fold]:
        return [
            self._fold(
                "Methods and gene counts",
                "Every combination is tried as a candidate. Where nothing is ticked, the preset decides.",
                self._section("grid"),
            ),
            self._fold(
                "Resampling, permutations and seed",
                "An inner loop picks the best candidate. An outer loop tests that choice on samples it has not seen.",
                self._section("inner") + self._section("outer") + self._section("rest"),
            ),
            self._fold(
                "Gene annotation",
                "For the functional interpretation. You can also add these to a finished result.",
                list(AnnotationForm.base_fields),
            ),
            self._fold("Panel, threshold and learning curve", "", self._section("test")),
        ]

    def _section(self, section: str) -> list[str]:
        return [name for name, spec in SPECS.items() if spec.section == section and name not in _VISIBLE]

    def _fold(self, title: str, help_text: str, names: list[str]) -> Fold:
        in_use = {*self.problem_fields(), *(self.earlier.options if self.earlier else ())}
        return Fold(title, help_text, [self[name] for name in names], not in_use.isdisjoint(names))
