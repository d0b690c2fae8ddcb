"""The Predict form."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.http import HttpRequest

from jobs.access import Access
from jobs.forms.base import JobForm
from jobs.forms.fields import UploadField
from jobs.models import Job
from jobs.refusal import Refusal
from predictor.errors import InputError

OVERRIDES = ("allow_missing_genes", "allow_other_scale")
_TRUTH = {"yes": True, "true": True, "1": True, "on": True, "no": False, "false": False, "0": False, "": False}


class SwitchField(forms.Field):
    """Unlike a BooleanField, it does not take "no" for yes."""

    widget = forms.HiddenInput

    def to_python(self, value: Any) -> bool:
        if str(value or "").lower() not in _TRUTH:
            raise forms.ValidationError("Give true or false.")
        return _TRUTH[str(value or "").lower()]


class PredictForm(JobForm):
    job = forms.CharField(
        label="Stored predictor", help_text="The id, or the view id, of a finished search.", required=False
    )
    candidate = forms.CharField(
        help_text="The id of a candidate that was saved from that search. Default: its main predictor.", required=False
    )
    predictor = UploadField("Predictor file", "A predictor.json that was downloaded from Prophet.")
    class_column = forms.CharField(
        label="Class column",
        help_text="If several columns could hold the true classes, the one to use.",
        required=False,
    )
    allow_missing_genes = SwitchField(help_text="Go on although signature genes are absent.", required=False)
    allow_other_scale = SwitchField(help_text="Go on although the scale differs from training.", required=False)

    def __init__(self, request: HttpRequest | None = None, job: Job | None = None, stored: Iterable[Job] = ()) -> None:
        super().__init__(request, job)
        source = job.source if job else None
        self.stored = [choice for search in dict.fromkeys([source, *stored]) if search for choice in _choices(search)]
        if job and source:
            self.initial["job"] = _value(source, source.predictor_of(job.options.get("candidate")) or {})
        elif self.stored and not job:
            self.initial["job"] = self.stored[0][0]
        self.fields["job"].widget = forms.Select(choices=[*self.stored, ("", "None: I will upload one")])
        if self.stored:
            self.fields["job"].help_text = "From the searches that were run in this browser."
        self.fields["data"].label = "New samples"
        self.fields["labels"].help_text = "If you know the true classes, Prophet also measures how often it is right."

    def granted(self) -> list[str]:
        """The refusals that the user has already overridden for this job."""
        return [name for name in OVERRIDES if self.initial.get(name)]

    def clean(self) -> dict[str, Any]:
        cleaned = self.cleaned_data
        if self.errors:
            return cleaned
        # A menu has one value to give, so the page sends a saved candidate as ID:CANDIDATE.
        search_id, _, candidate = cleaned["job"].partition(":")
        cleaned["candidate"] = candidate or cleaned["candidate"]
        try:
            cleaned["source"] = self._source(search_id, cleaned["candidate"])
        except InputError as error:
            self.add_input_error(error)
        if self.earlier and self.uploads:  # what was granted for one file does not hold for another
            cleaned |= dict.fromkeys(OVERRIDES, False)
        cleaned["options"] = {
            name: cleaned.get(name) for name in ("candidate", "class_column", *OVERRIDES) if cleaned.get(name)
        }
        return cleaned

    def _source(self, search_id: str, candidate: str) -> Job | None:
        if search_id and "predictor" not in self.files:
            self.dropped += ("predictor",)
        elif search_id or not self.has_file("predictor"):
            raise InputError("Give one predictor: either a stored one (job) or a predictor file.", "predictor")
        if not search_id:
            if candidate:
                raise InputError("A candidate can only be chosen from a stored search.", "candidate")
            return None
        try:
            search = Access.by_id(search_id).job
        except Refusal as refusal:
            raise InputError("There is no search with that id. It may have been deleted.", "job") from refusal
        if not search.predictors:
            raise InputError("That job is not a finished search, so it has no predictor.", "job")
        if not search.predictor_of(candidate or None):
            raise InputError("That candidate has not been saved as a predictor.", "candidate")
        return search


def _choices(search: Job) -> list[tuple[str, str]]:
    when = f"{search.created:%d %b %H:%M} UTC"
    return [(_value(search, saved), f"{search.title} ({when}): {saved['label']}") for saved in search.predictors]


def _value(search: Job, saved: dict[str, Any]) -> str:
    return f"{search.view_id}:{saved.get('candidate', '')}"
