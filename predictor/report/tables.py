"""The TSV files of a result."""

from predictor.biology import Enrichment
from predictor.diagnostics.assessment import Assessment
from predictor.diagnostics.classes import ClassRates
from predictor.report.findings import Findings, Gene
from predictor.report.formats import tsv
from predictor.report.formula import Weights


def result_tables(findings: Findings, weights: Weights | None) -> dict[str, str]:
    tables = {
        "candidates.tsv": _candidates(findings),
        "samples.tsv": _samples(findings),
        "genes.tsv": _genes(findings),
        **assessment_tables(findings.assessment),
    }
    if findings.enrichment.terms:
        tables["enrichment.tsv"] = _enrichment(findings.enrichment)
    if weights:
        tables["formula.tsv"] = _formula(weights)
    return tables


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


def _candidates(findings: Findings) -> str:
    result = findings.result
    rows = (
        [candidate.id, *candidate, float(result.search_errors[at]), ",".join(findings.genes_of(at))]
        for at, candidate in enumerate(result.candidates)
    )
    return tsv(["id", *result.candidates[0]._fields, "search_error", "genes"], rows)


def _samples(findings: Findings) -> str:
    suspects = set(findings.suspects)
    rows = ([*call[:-1], call in suspects] for call in findings.samples)
    return tsv(["sample", "class", "predicted", "wrong_share", "own_class_probability", "suspect"], rows)


def _genes(findings: Findings) -> str:
    rows = ([*gene[:-1], "; ".join(f"{name} r={r:.2f}" for name, r in gene.stand_ins)] for gene in findings.genes)
    return tsv(Gene._fields, rows)


def _enrichment(enrichment: Enrichment) -> str:
    totals = enrichment.n_signature, enrichment.n_measured
    rows = ([*term[:4], ",".join(term.genes), len(term.genes), term.n_measured, *totals] for term in enrichment.terms)
    counts = ["signature_in_term", "measured_in_term", "signature_total", "measured_total"]
    return tsv(["term", "name", "p", "adjusted_p", "genes", *counts], rows)


def _formula(formula: Weights) -> str:
    rows = [[gene, *row] for gene, row in zip(formula.genes, formula.weights.tolist(), strict=True)]
    return tsv(["gene", *formula.columns], [["(intercept)", *formula.intercepts.tolist()], *rows])
