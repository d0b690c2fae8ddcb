"""A finished job's report, which a worker has rendered, with the site's controls put in its slots."""

import json
import re
from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.template.loader import select_template
from django.utils.safestring import SafeString, mark_safe

from jobs import files, follow_ups
from jobs.access import PAGE_NAME, Access
from jobs.descriptions import result_of
from jobs.downloads import request_pngs
from jobs.forms.annotation import InterpretationForm
from jobs.forms.predict import PredictForm, menu_label, menu_value
from jobs.models import Job
from jobs.predictors import holds_training_values
from jobs.reruns import ADDITIONS, reruns_of
from jobs.status import duration, expected_seconds
from predictor.options import SPECS

_SLOT = re.compile(
    r"<!--slot:(predict|permutation|operating-point|learning-curve|rerun|gene-sets|candidate|downloads)-->"
)


def result_body(request: HttpRequest, access: Access) -> SafeString:
    job = access.job
    context = {
        "access": access,
        "job": job,
        "result": result_of(job),
        "predictors": _predictors(access),
        "offers_email": settings.EMAIL_ENABLED,
    }
    context |= _search_context(request, access) if job.kind == Job.Kind.TRAIN else _prediction_context(job)

    def fill(slot: re.Match[str]) -> str:
        names = [f"jobs/slots/{job.kind}/{slot[1]}.html", f"jobs/slots/{slot[1]}.html"]
        return select_template(names).render(context, request)

    # The report's own template has escaped all of the user's text.
    return mark_safe(_SLOT.sub(fill, files.path(job, "result", PAGE_NAME).read_text("utf-8")))


def _predictors(access: Access) -> list[dict[str, Any]]:
    allowed = access.result_files()
    return [
        saved
        | {
            "value": menu_value(access.job, saved),
            "name": menu_label(saved),
            "is_allowed": saved["file"] in allowed,
            "holds_training_values": holds_training_values(saved["candidate"]),
        }
        for saved in access.job.predictors
    ]


def _search_context(request: HttpRequest, access: Access) -> dict[str, Any]:
    job = access.job
    request_pngs(job)  # so that they are there by the time that somebody asks
    record = json.loads(files.path(job, "result", "record.json").read_bytes())
    reruns = reruns_of(access)
    annotation_files = (files.input_name(job, name) for name in files.ANNOTATION_INPUTS)
    return {
        "record": record,
        "most_permutations": (SPECS["permutations"].limits or (0, 0))[1],
        "permutation_time": duration(expected_seconds(job, runs=100 / (1 + record["options"]["permutations"]))),
        "candidates": {id: label for id, label in follow_ups.candidate_labels(job).items() if label},
        "just_saved": request.GET.get("saved"),
        "just_annotated": "annotated" in request.GET,
        "annotation_files": list(filter(None, annotation_files)),
        "reruns": [link for link in reruns if not link.addition],
        "additions": {name: [link for link in reruns if link.addition == name] for name in ADDITIONS},
        "search_time": duration(expected_seconds(job)),
        "predict_form": _predict_form(job),
        "is_sheet_optional": "covariates" not in job.options,
        "annotation_form": InterpretationForm(None, job),
    }


def _predict_form(search: Job) -> PredictForm:
    form = PredictForm()
    form.auto_id = "new_%s"  # the page has another probe map, for the interpretation
    if covariates := search.options.get("covariates"):
        form.fields["labels"].help_text = f"The main predictor needs the columns {', '.join(covariates)}."
    return form


def _prediction_context(job: Job) -> dict[str, Any]:
    form = PredictForm(job=job)
    class_choices = (result_of(job) or {}).get("class_choices", [])
    if class_choices:
        form.offer("class_column", {"": "Choose…"} | {name: name for name in class_choices})
    return {"form": form, "asks_for_class_column": bool(class_choices)}
