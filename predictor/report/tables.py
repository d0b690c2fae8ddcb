"""The tables that a result and an external validation share."""

from predictor.diagnostics.assessment import Assessment
from predictor.diagnostics.classes import ClassRates
from predictor.report.formats import tsv


def assessment_tables(assessment: Assessment) -> dict[str, str]:
    classes = assessment.classes
    figures = [name + end for name in (*ClassRates._fields, "auc") for end in ("", "_low", "_high")]
    rows = []
    for name, rates in zip(classes, assessment.rates, strict=True):
        shares = (*rates, assessment.auc(name))
        rows.append([name, *(value for share in shares for value in share or (None, None, None))])
    confusion = ([name, *row] for name, row in zip(classes, assessment.confusion.tolist(), strict=True))
    return {
        "classes.tsv": tsv(["class", *figures], rows),
        "confusion.tsv": tsv(["class", *(f"called {name}" for name in classes)], confusion),
    }
