"""What a worker found in the uploads, kept in the job's `check/` folder for the owner's pages."""

import json
from pathlib import Path
from typing import Any

from jobs import files
from jobs.models import Job

SUMMARY = "summary.json"  # what was read
PLAN = "plan.json"  # what a search would do
REFUSAL = "refusal.json"  # the ways on from a refusal


def write(scratch: Path, name: str, content: dict[str, Any]) -> None:
    (scratch / "check").mkdir(exist_ok=True)
    (scratch / "check" / name).write_text(json.dumps(content), "utf-8")


def summary_of(job: Job) -> dict[str, Any]:
    return _read(job, SUMMARY)


def plan_of(job: Job) -> dict[str, Any]:
    return _read(job, PLAN)


def refusal_of(job: Job) -> dict[str, Any]:
    """`previews`, `remedies` and `absent_genes`, as far as they are known for the job's present failure."""
    refusal = _read(job, REFUSAL) if job.state == Job.State.FAILED else {}
    return refusal if refusal.get("message") == job.message else {}


def _read(job: Job, name: str) -> dict[str, Any]:
    path = files.path(job, "check", name)
    return json.loads(path.read_bytes()) if path.exists() else {}
