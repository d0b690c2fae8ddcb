"""The links between a search and its reruns.

A rerun that only adds a permutation test, an operating point or a learning curve is an addition: the same search, so
its read-only link is shown to whoever may see the other. Any other rerun is listed for the owner alone.
"""

from typing import Any, NamedTuple

from jobs.access import Access
from jobs.descriptions import option_phrases, outcome_of, result_of
from jobs.inputs import study_files
from jobs.models import Job
from predictor.report.phrases import p_value, percent

# The option, and the id of its part of the report.
ADDITIONS = {"permutations": "luck", "operating_point": "threshold", "learning_curve": "learning"}


class Link(NamedTuple):
    access: Access  # to the other job
    changes: dict[str, Any]  # the rerun's options that differ; None for one that went back to its default
    addition: str | None  # one of ADDITIONS

    @property
    def description(self) -> str:
        given = {name: value for name, value in self.changes.items() if value is not None}
        return "; ".join(option_phrases(given)) or "Rerun"

    @property
    def result(self) -> dict[str, Any] | None:
        return result_of(self.access.job)

    @property
    def anchor(self) -> str:
        return ADDITIONS.get(self.addition or "", "")

    @property
    def outcome(self) -> str:
        """Of a finished rerun."""
        result = self.result or {}
        if self.addition == "permutations":
            return f"p = {p_value(result['permutation_p'])}"
        if self.addition == "operating_point":
            rates = result["operating_point"]
            return ", ".join(f"{name} {percent(rates[name]['estimate'], 0)}" for name in ("sensitivity", "specificity"))
        return "" if self.addition else outcome_of(self.access.job)


def reruns_of(access: Access) -> list[Link]:
    """Oldest first."""
    reruns = Job.objects.filter(original=access.job).order_by("created")
    links = [_link(Access(rerun, access.is_owner), access.job, rerun) for rerun in reruns]
    return [link for link in links if access.is_owner or link.addition]


def original_of(access: Access, browser: str = "") -> Link | None:
    """Owning a rerun gives no power over its original, unless this `browser` lists the original anyway."""
    original = access.job.original
    if not original:
        return None
    is_owner = access.is_owner and bool(browser) and original.browser == browser
    link = _link(Access(original, is_owner), original, access.job)
    return link if access.is_owner or link.addition else None


def n_other_copies(job: Job) -> int:
    """How many other jobs keep this one's matrix: its reruns, its original, and theirs."""
    return Job.objects.filter(inputs__data__path=job.inputs["data"]["path"]).exclude(pk=job.pk).count()


def _link(access: Access, original: Job, rerun: Job) -> Link:
    names = original.options | rerun.options
    changes = {name: rerun.options.get(name) for name in names if rerun.options.get(name) != original.options.get(name)}
    # An operating point may name the class that it is about, and may need another outer loop.
    changed = changes.keys() - {"positive", "inner", "outer"} if "operating_point" in changes else changes.keys()
    added = [name for name in ADDITIONS if changes.get(name) and changed == {name}]
    return Link(access, changes, added[0] if added and _searched_files(original) == _searched_files(rerun) else None)


def _searched_files(job: Job) -> dict[str, Any]:
    return study_files(job) | {"genes": job.inputs.get("genes")}
