"""A finished job's report, which a worker has rendered, with the site's controls put in its slots."""

import json
import re
from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

from jobs import errands, files
from jobs.access import PAGE_NAME, Access, holds_training_values
from jobs.forms.annotation import AnnotationForm
from jobs.forms.predict import PredictForm
from jobs.models import Job
from jobs.status import duration, expected_seconds
from predictor.options import SPECS

_SLOT = re.compile(r"<!--slot:(predict|permutation|rerun|gene-sets|candidate|downloads)-->")


def result_body(request: HttpRequest, access: Access) -> SafeString:
    job = access.job
    context: dict[str, Any] = {"access": access, "job": job, "offers_email": settings.EMAIL_ENABLED}
    if job.kind == Job.Kind.TRAIN:
        context |= _search_context(access)

    def fill(slot: re.Match[str]) -> str:
        return render_to_string(f"jobs/slots/{slot[1]}.html", context, request)

    # The report's own template has escaped all of the user's text.
    return mark_safe(_SLOT.sub(fill, files.path(job, "result", PAGE_NAME).read_text("utf-8")))


def _search_context(access: Access) -> dict[str, Any]:
    job, allowed = access.job, access.result_files()
    record = json.loads(files.path(job, "result", "record.json").read_bytes())
    return {
        "record": record,
        "most_permutations": (SPECS["permutations"].limits or (0, 0))[1],
        "permutation_time": duration(expected_seconds(job, runs=100 / (1 + record["options"]["permutations"]))),
        "predictors": [
            saved | {"is_allowed": saved["file"] in allowed, "holds_training_values": holds_training_values(saved)}
            for saved in job.predictors
        ],
        "candidates": errands.candidate_labels(job),
        "predict_form": PredictForm(),
        "annotation_form": AnnotationForm(job=job),
    }
