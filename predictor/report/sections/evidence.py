"""How sure are we? What the held-out calls show, and the permutation test."""

from functools import cached_property, partial
from typing import Any

from predictor.diagnostics.reliability import reliability_bins
from predictor.diagnostics.samples import SampleCall, sample_calls
from predictor.report.formats import tsv
from predictor.report.listing import Heading, Listing, Row
from predictor.report.phrases import counted, p_value, percent
from predictor.report.plots import calibration, permutation, roc
from predictor.report.sections.base import Plots, Section
from predictor.report.summary import assessment_summary
from predictor.report.tables import assessment_tables


class Evidence(Section):
    name = "evidence"
    label = "How sure?"
    file_notes = {
        "samples.tsv": "Each sample’s held-out call",
        "classes.tsv": "Sensitivity, specificity and AUC",
        "confusion.tsv": "The confusion matrix",
    }
    plot_names = ("calibration", "permutation", "roc")

    @cached_property
    def samples(self) -> list[SampleCall]:
        """A predictor that may be guessing says nothing about any sample, so it has no suspects."""
        findings = self.findings
        calls = sample_calls(findings.result.best.held_out, findings.probability, findings.dataset)
        return calls if findings.result.is_better else [call._replace(is_suspect=False) for call in calls]

    @property
    def suspects(self) -> list[SampleCall]:
        """The likely outliers, worst first."""
        return sorted((call for call in self.samples if call.is_suspect), key=lambda call: call.own_probability or 0)

    @property
    def listing(self) -> Listing:
        headings = [
            Heading("Sample", "name", note_class="tag is-unsure"),
            Heading("Class", "wraps"),
            Heading("Commonest call", "wraps"),
            Heading("Wrong calls", "number"),
            Heading("Probability of its own class", "number"),
        ]
        worst_first = sorted(self.samples, key=lambda call: (-(call.wrong_share or 0), call.own_probability or 1))
        return Listing("sample-table", "sample", headings, list(map(_row, worst_first)))

    def summary(self) -> dict[str, Any]:
        result = self.findings.result
        return {
            "permutations": len(result.permutation_errors),
            "permutation_p": result.permutation_p,
            **assessment_summary(self.findings.assessment),
        }

    def files(self) -> dict[str, str]:
        header = ["sample", "class", "predicted", "wrong_share", "own_class_probability", "suspect"]
        rows: list[Any] = self.samples
        for column in self.findings.dataset.columns_of("cohort"):
            header.append("cohort")
            rows = [(*row, cohort) for row, cohort in zip(rows, column.cells, strict=True)]
        return {"samples.tsv": tsv(header, rows), **assessment_tables(self.findings.assessment)}

    def plots(self) -> Plots:
        findings = self.findings
        result = findings.result
        data = findings.dataset
        bins = reliability_bins(
            result.best.held_out, findings.probability, data.y, data.units, findings.is_balanced, findings.allowances
        )
        plots: Plots = {"calibration": partial(calibration.draw, bins, len(data.classes))}
        if findings.assessment.rocs:
            plots["roc"] = partial(roc.draw, findings.assessment.rocs)
        if len(result.permutation_errors):
            headline = result.headline().estimate
            plots["permutation"] = partial(permutation.draw, result.permutation_errors, headline, findings.metric)
        return plots

    def methods(self) -> str:
        result = self.findings.result
        if result.permutation_p is None:
            return ""
        labels = counted(len(result.permutation_errors), "permutation") + " of the class labels"
        within = ", respecting the groups," if self.findings.dataset.groups else ""
        return f"Repeating the whole search on {labels}{within} gave p = {p_value(result.permutation_p)}."


def _row(call: SampleCall) -> Row:
    if call.predicted is None:
        return Row([call.sample, call.label, "never held out", "", ""])
    name = (call.sample, "check") if call.is_suspect else call.sample
    shares = [percent(share or 0, 0) for share in (call.wrong_share, call.own_probability)]
    marks = {} if call.predicted == call.label else {"class": "is-wrong"}
    return Row([name, call.label, call.predicted, *shares], marks)
