"""What `prophet inspect` prints."""

from collections.abc import Sequence

from predictor.data_types import DATA_TYPES
from predictor.messages import count, quote
from predictor.read.preview import preview_text
from predictor.study.summary import Summary

_COLUMNS_SHOWN = 30


def summary_text(summary: Summary) -> str:
    blocks = [
        _facts(summary),
        *([preview_text(preview)] for preview in summary.previews),
        _cohorts(summary),
        _columns(summary),
        [*(f"Note: {note}" for note in summary.notes), *_questions(summary)],
    ]
    return "\n\n".join("\n".join(lines) for lines in blocks if lines) + "\n"


def _facts(summary: Summary) -> list[str]:
    classes = ", ".join(f"{name} ({size})" for name, size in summary.classes.items())
    is_mixed = bool(summary.dataset.cohort_types)
    facts = {
        "Samples": f"{summary.n_samples:,}",
        "Groups": f"{summary.n_groups:,}" if summary.n_groups else None,
        "Genes": f"{summary.n_genes:,}",
        "Gaps": f"{summary.n_missing:,}",
        "Classes": classes or "none found",
        "Data": "by cohort" if is_mixed else f"{summary.data_type} ({summary.scale})",
        "Transform": "by cohort" if is_mixed else summary.transform,
    }
    return [f"{name:<10} {value}" for name, value in facts.items() if value]


def _cohorts(summary: Summary) -> list[str]:
    rows = [
        (
            quote(cohort["name"]),
            count(cohort["n_samples"], "sample"),
            DATA_TYPES[cohort["data_type"]],
            cohort["transform"],
        )
        for cohort in summary.cohorts
    ]
    return _table("Cohorts:", rows)


def _columns(summary: Summary) -> list[str]:
    rows = []
    for column in sorted(summary.columns, key=lambda column: (column["role"] == "unused", not column["tracks_class"])):
        remarks = ["not a gene"] * (column["name"] in summary.set_aside) + ["tracks the class"] * column["tracks_class"]
        rows.append((quote(column["name"]), column["role"], "; ".join([column["description"], *remarks])))
    rest = len(rows) - _COLUMNS_SHOWN
    return _table("About the samples:", rows[:_COLUMNS_SHOWN]) + [f"  and {rest:,} more"] * (rest > 0)


def _questions(summary: Summary) -> list[str]:
    return [
        f"To settle before training: {problem}" + (f" (--{problem.field.replace('_', '-')})" if problem.field else "")
        for problem in summary.problems
        if problem.field != "labels"
    ]


def _table(heading: str, rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
    lines = ["  " + "  ".join(map(str.ljust, row, widths, strict=True)).rstrip() for row in rows]
    return [heading, *lines] if rows else []
