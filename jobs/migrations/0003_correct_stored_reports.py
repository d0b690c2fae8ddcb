"""Puts right what the results of release 0.1.0 say. No figure and no predictor changes.

They said that a self-organising map holds no training values. Their pages also spoke of things that only the site
can know: whether a permutation test has been run, and who may save a candidate.
"""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from django.core.files.storage import default_storage
from django.db import migrations

_HOLDS_NONE = "It holds no sample’s expression values."
_HOLDS_VALUES = (
    '<span class="tag is-unsure">Holds expression values of training samples</span> '
    "Share it only as you would the data."
)
_FOR_THE_SITE = re.compile(r" It has not been run\.|You can save any candidate as a predictor\.")


def correct_reports(apps: Any, schema_editor: Any) -> None:
    for job in apps.get_model("jobs", "Job").objects.filter(kind="train", state="done"):
        folder = Path(default_storage.path(job.folder), "result")
        maps = [saved["file"] for saved in job.predictors if saved["candidate"].endswith("_som")]
        _rewrite(folder / "page.html", partial(_FOR_THE_SITE.sub, ""))
        _rewrite(folder / "report.html", partial(_correct_report, maps))
        _rewrite(folder / "result.json", _correct_summary)


def link_reruns(apps: Any, schema_editor: Any) -> None:
    """A rerun has the very upload of its original."""
    first_with_upload: dict[str, Any] = {}
    for job in apps.get_model("jobs", "Job").objects.filter(kind="train", original=None).order_by("created"):
        original = first_with_upload.setdefault(job.inputs["data"]["path"], job)
        if original != job:
            job.original = original
            job.save(update_fields=["original"])


def _correct_report(maps: list[str], report: str) -> str:
    for file in maps:
        item = rf"(<li><code>{re.escape(file)}</code>[^<]*){re.escape(_HOLDS_NONE)}"
        report = re.sub(item, rf"\1{_HOLDS_VALUES}", report)
    return report


def _correct_summary(text: str) -> str:
    claim = r'("classifier": "som",\s+"search_error": [^,]+,\s+"holds_training_values": )false'
    return re.sub(claim, r"\1true", text)


def _rewrite(path: Path, correct: Callable[[str], str]) -> None:
    if not path.exists():
        return
    text = path.read_bytes().decode()
    corrected = correct(text)
    if corrected != text:
        draft = path.parent.with_name("draft")
        draft.write_bytes(corrected.encode())
        draft.replace(path)


class Migration(migrations.Migration):
    dependencies = [("jobs", "0002_turns_and_reruns")]

    operations = [
        migrations.RunPython(correct_reports, migrations.RunPython.noop),
        migrations.RunPython(link_reruns, migrations.RunPython.noop),
    ]
