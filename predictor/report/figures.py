"""Which plots a result has."""

from collections.abc import Callable
from functools import partial

from predictor.report.findings import Findings
from predictor.report.plots import calibration, enrichment, gene_counts, heat_map, permutation, roc, spread
from predictor.report.plots.canvas import Picture, render
from predictor.report.plots.shapes import Drawing


def result_pictures(findings: Findings, file_format: str = "svg") -> dict[str, Picture]:
    result, dataset = findings.result, findings.dataset
    plots: dict[str, Callable[[], Drawing]] = {
        "calibration": partial(calibration.draw, findings.reliability, len(dataset.classes)),
        "gene-counts": partial(gene_counts.draw, result),
    }
    if findings.assessment.rocs:
        plots["roc"] = partial(roc.draw, findings.assessment.rocs)
    if len(result.permutation_errors):
        headline = result.headline().estimate
        plots["permutation"] = partial(permutation.draw, result.permutation_errors, headline, findings.metric)
    if len(result.candidates) > 1:
        plots["spread"] = partial(spread.draw, result)
    if by_direction := sorted(findings.genes[: heat_map.MOST_GENES], key=lambda gene: gene.direction):
        top = [findings.signature[gene.rank - 1] for gene in by_direction]
        plots["heat-map"] = partial(heat_map.draw, findings.values[:, top], [*map(findings.named, top)], dataset)
    if findings.enrichment.terms:
        plots["enrichment"] = partial(enrichment.draw, findings.enrichment.terms)
    return {name: render(draw, file_format) for name, draw in plots.items()}
