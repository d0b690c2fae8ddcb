"""The predictors that a job has stored. `Job.predictors` has the `file`, `candidate`, `label` and `role` of each."""

from typing import Any

from jobs.models import Job
from predictor.methods import CLASSIFIERS

OWNS_PREDICTOR = "owns_predictor"  # in a prediction's options: its sender could have downloaded the stored predictor


def holds_training_values(candidate_id: str) -> bool:
    """It is asked of the classifier each time, since a stored answer can be wrong."""
    classifier = CLASSIFIERS.get(candidate_id.rpartition("_")[2])
    return classifier is None or classifier.holds_training_values


def candidate_file(candidate_id: str) -> str:
    return f"predictor-{candidate_id}.json"


def portable_candidate(search: Job) -> str | None:
    return next((saved["candidate"] for saved in search.predictors if saved["role"] == "portable"), None)


def role_name(saved: dict[str, Any]) -> str:
    return "main" if saved["role"] == "best" else saved["role"]
