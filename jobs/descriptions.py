"""Jobs and their options in a few words, so that runs on one file can be told apart."""

import json
from collections.abc import Mapping
from typing import Any

from django.utils.text import Truncator

from jobs import files
from jobs.models import Job
from jobs.predictors import role_name
from predictor.metrics import METRICS
from predictor.option_set import Spec
from predictor.options import SPECS
from predictor.predict_options import PredictOptions
from predictor.report.phrases import counted, percent


def option_phrases(options: Mapping[str, Any], specs: Mapping[str, Spec] = SPECS) -> list[str]:
    """Such as `Gene counts: 10, 50`, in the words of the forms."""
    return [_phrase(spec, options[name]) for name, spec in specs.items() if name in options]


def _phrase(spec: Spec, value: Any) -> str:
    if spec.is_flag:
        return spec.label
    labels = spec.choices or {}
    words = (labels.get(item, str(item)).partition(":")[0] for item in (value if spec.many else [value]))
    return f"{spec.label}: {Truncator(', '.join(words)).chars(60)}"


def describe_job(job: Job) -> str:
    """What sets the job apart from one with the defaults."""
    if job.kind == Job.Kind.PREDICT:
        return "; ".join([predictor_name(job), *option_phrases(job.options, PredictOptions.specs())])
    phrases = option_phrases(job.options)
    if gene_list := files.input_name(job, "genes"):
        phrases.append(f"Gene list: {gene_list}")
    return "; ".join(phrases) or "Default options"


def predictor_name(prediction: Job) -> str:
    saved = prediction.source and prediction.source.predictor_of(prediction.options.get("candidate"))
    if not prediction.source or not saved:
        return files.input_name(prediction, "predictor") or "A stored predictor"
    if saved["role"] == "picked":
        return f"{saved['label']}, picked from {prediction.source.title}"
    return f"The {role_name(saved)} predictor of {prediction.source.title}"


def result_of(job: Job) -> dict[str, Any] | None:
    """A finished job's `result.json` or `prediction.json`."""
    if job.state != Job.State.DONE:
        return None
    name = "result.json" if job.kind == Job.Kind.TRAIN else "prediction.json"
    try:
        return json.loads(files.path(job, "result", name).read_bytes())
    except FileNotFoundError:  # deleted since its row was read
        return None


def outcome_of(job: Job) -> str:
    """A finished job's main figure. An error never stands without its interval, or a verdict against it."""
    result = result_of(job)
    if not result:
        return ""
    if job.kind == Job.Kind.PREDICT:
        return counted(result["n_samples"], "sample")
    error = result["error"]
    if METRICS[error["metric"]].balanced:
        estimate, low, high = (percent(error[key]) for key in ("balanced", "balanced_low", "balanced_high"))
    else:
        estimate, low, high = (percent(error[key]) for key in ("estimate", "low", "high"))
    verdict = "" if result["better_than_baseline"] else ", not shown to predict"
    return f"{METRICS[error['metric']].noun.capitalize()} {estimate} ({low} to {high}){verdict}"
