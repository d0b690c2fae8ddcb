"""The Predict form."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from django import forms
from django.http import HttpRequest
from django.utils.timesince import timesince

from jobs.access import Access
from jobs.descriptions import describe_job
from jobs.forms.base import Fold, JobForm
from jobs.forms.fields import UploadField
from jobs.models import Chunk, Job
from jobs.predictors import OWNS_PREDICTOR, portable_candidate, role_name
from jobs.refusal import Refusal
from jobs.sender import Sender
from predictor.errors import InputError
from predictor.predict_options import PredictOptions

OVERRIDES = [name for name, spec in PredictOptions.specs().items() if spec.section == "override"]


_BUTTONS = {"align": "Align and predict", "portable": "Use the portable predictor"}
_BUTTONS |= dict.fromkeys(OVERRIDES, "Go on anyway")


class Remedy(NamedTuple):
    """A way on from a refusal: a button, or else a control that needs filling in."""

    name: str
    advice: str
    is_advised: bool
    button: str = ""
    field: forms.BoundField | None = None


class PredictForm(JobForm):
    option_set = PredictOptions

    job = forms.CharField(
        label="Stored predictor",
        help_text="The id, or the view id, of a finished search, or of a prediction that aligned a cohort.",
        required=False,
        max_length=300,
    )
    candidate = forms.CharField(
        help_text="The id of a candidate that was saved from that search. Default: its main predictor.",
        required=False,
        max_length=200,
    )
    predictor = UploadField("Predictor file", "A predictor’s JSON file that was downloaded from Prophet.")
    gene_map = UploadField(
        "Probe-to-gene map", "If the file or the predictor has probe ids: two columns, the probe and its gene."
    )

    def __init__(self, request: HttpRequest | None = None, job: Job | None = None, stored: Iterable[Job] = ()) -> None:
        super().__init__(request, job)
        self.browser = Sender.of_browser(request).browser if request else ""
        source = job.source if job else None
        self.stored = [_menu_group(other) for other in dict.fromkeys([source, *stored]) if other and other.predictors]
        if job and source:
            self.initial["job"] = menu_value(source, source.predictor_of(job.options.get("candidate")))
        elif self.stored and not job:
            self.initial["job"] = self.stored[0][1][0][0]
        self._fill_menu()
        self.fields["data"].label = "New samples"
        self.fields[
            "labels"
        ].help_text = "With the true classes, Prophet also measures how often it is right. Covariates go here too."

    def select(self, value: str) -> None:
        """Show a predictor that a link or another page named, which this browser need not have made."""
        secret, _, candidate = value.partition(":")
        job = Access.by_id(secret).job
        saved = job.predictor_of(candidate or None)
        if not saved:
            raise Refusal("That job has no such predictor.", 404)
        if not any(value == listed for _, choices in self.stored for listed, _ in choices):
            self.stored.insert(0, ("From the page before", [(value, f"{job.title} · {menu_label(saved)}")]))
        self.initial["job"] = value
        self._fill_menu()

    def _fill_menu(self) -> None:
        self.fields["job"].widget = forms.Select(choices=[*self.stored, ("", "None: I will upload one")])
        if self.stored:
            self.fields["job"].help_text = "From the jobs that were run in this browser."

    def granted(self) -> list[str]:
        """The refusals that the user has already overridden for this job."""
        return [name for name in OVERRIDES if name in self.chosen]

    def remedies(self) -> list[Remedy]:
        """The most suitable first."""
        advice = {} if self.is_bound else self.refusal.get("remedies", {})
        return [self._remedy(name, text) for name, text in advice.items()]

    def _remedy(self, name: str, advice: str) -> Remedy:
        is_advised = name in self.refusal["best"] and name not in OVERRIDES
        if name == "portable" and "predictor" in self.stored_inputs:
            advice += " It is portable-predictor.json, from the same search."
            return Remedy(name, advice, is_advised, field=self["predictor"])
        if name in _BUTTONS:
            return Remedy(name, advice, is_advised, _BUTTONS[name])
        return Remedy(name, advice, is_advised, field=self[name])

    def options_fold(self) -> Fold:
        names = [*self.section("route"), "gene_map", *self.section("study"), *self.reading_elsewhere()]
        return self.fold("Another lab or platform, prevalence and layout", "", names)

    def again_fields(self) -> list[forms.BoundField]:
        """For calling a finished prediction's samples again."""
        first = ["class_column", "labels"]
        return [self[name] for name in first] + [
            field for field in self.options_fold().fields if field.name not in first
        ]

    def settle(self, options: dict[str, Any]) -> dict[str, Any]:
        if self.errors:
            return options
        # A menu has one value to give, so the page sends a saved candidate as ID:CANDIDATE.
        secret, _, candidate = self.cleaned_data["job"].partition(":")
        candidate = candidate or self.cleaned_data["candidate"]
        access = self._stored_access(secret, candidate)
        self.cleaned_data["source"] = access and access.job
        remedy = "".join(self.posted("remedy"))
        if remedy == "portable":
            candidate = access and portable_candidate(access.job)
            if not candidate:
                raise InputError("That search has no portable predictor.", "job")
            options.pop("align", None)
        if self.earlier and (self.files.keys() - {"labels"} or self._is_other_predictor(access, candidate)):
            # What was granted for one file and one predictor does not hold for another.
            options = {name: value for name, value in options.items() if name not in OVERRIDES}
        elif remedy in OVERRIDES:
            options[remedy] = True
        if remedy == "align":
            options["align"] = True
        stored = {"candidate": candidate, OWNS_PREDICTOR: access and self._owns(access)}
        return options | {name: value for name, value in stored.items() if value}

    def _is_other_predictor(self, access: Access | None, candidate: str) -> bool:
        source = self.earlier and self.earlier.source
        if not access or access.job != source:
            return bool(access or source)
        return access.job.predictor_of(candidate or None) != access.job.predictor_of(self.chosen.get("candidate"))

    def _owns(self, access: Access) -> bool:
        owned_before = self.earlier and self.earlier.source == access.job and OWNS_PREDICTOR in self.chosen
        return bool(access.is_owner or access.job.browser == self.browser or owned_before)

    def _stored_access(self, secret: str, candidate: str) -> Access | None:
        """None if the predictor is a file."""
        if secret and "predictor" not in self.files:
            self.removed.add("predictor")
        elif secret or not self.n_files("predictor"):
            raise InputError("Give one predictor: either a stored one or a predictor file.", "predictor")
        if not secret:
            if candidate:
                raise InputError("A candidate can only be chosen from a stored search.", "candidate")
            return None
        try:
            access = Access.by_id(secret)
        except Refusal as refusal:
            raise InputError("There is no search with that id. It may have been deleted.", "job") from refusal
        if not access.job.predictors:
            raise InputError("That job is not a finished search, so it has no predictor.", "job")
        if not _is_saved_or_coming(access.job, candidate):
            raise InputError("That candidate has not been saved as a predictor.", "candidate")
        return access


def _is_saved_or_coming(job: Job, candidate: str) -> bool:
    is_coming = job.chunks.filter(step=Chunk.Step.CANDIDATE, error="", arguments__candidate=candidate).exists()
    job.refresh_from_db(fields=["predictors"])  # it may have been saved just now
    return is_coming or bool(job.predictor_of(candidate or None))


def _menu_group(job: Job) -> tuple[str, list[tuple[str, str]]]:
    about = describe_job(job) if job.kind == Job.Kind.TRAIN else "Aligned"
    choices = [(menu_value(job, saved), f"{job.title} · {menu_label(saved)}") for saved in job.predictors]
    return f"{job.title}, {timesince(job.created, depth=1)} ago. {about}", choices


def menu_label(saved: dict[str, Any]) -> str:
    return f"{role_name(saved).capitalize()}: {saved['label']}"


def menu_value(job: Job, saved: dict[str, Any] | None) -> str:
    """Names a stored predictor. It holds the read-only id, so that no prediction's page has the owner's."""
    return f"{job.view_id}:{saved['candidate'] if saved else ''}"
