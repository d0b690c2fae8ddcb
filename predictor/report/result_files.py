"""Writing a result's folder."""

from pathlib import Path
from typing import Any

from predictor.biology import Annotation
from predictor.biology.enrichment import SIGNIFICANT
from predictor.dataset import Dataset
from predictor.methods import CLASSIFIERS
from predictor.predict import Predictor, build_predictor
from predictor.report.candidate_rows import candidate_table
from predictor.report.contents import DOWNLOADS, GIVEN_GENES, OPTIONAL_TABLES, PLOTS, PREDICTOR, PREDICTORS
from predictor.report.findings import Findings
from predictor.report.formats import as_json, write_files
from predictor.report.formula import weights_of
from predictor.report.methods_text import TRANSFORMS, methods_paragraph, references
from predictor.report.record import run_record
from predictor.report.saved import saved_predictors
from predictor.report.summary import result_summary
from predictor.report.tables import result_tables
from predictor.result import Result
from predictor.transforms import NEEDS_ALL_GENES


def write_result(
    result: Result, dataset: Dataset, folder: str | Path, annotation: Annotation | None = None, for_site: bool = False
) -> None:
    """Write the predictors, `result.json`, the tables, the plots as SVG and `report.html`.

    For the site, write `page.html` too: the report's body, to be put in a page.
    """
    folder = Path(folder)
    predictors = {
        saved.file: build_predictor(result, dataset, saved.candidate, gene_map=annotation and annotation.gene_map)
        for saved in saved_predictors(result)
    }
    files = _report_files(Findings(result, dataset, annotation or Annotation()), predictors, for_site)
    write_files(folder, files, outdated=(*PREDICTORS, *OPTIONAL_TABLES, *PLOTS))
    for name, predictor in predictors.items():
        predictor.save(folder / name)


def redraw_result(
    result: Result, dataset: Dataset, folder: str | Path, annotation: Annotation | None = None, *, stored: str | Path
) -> None:
    """Write the site's files again, all but the predictors. Those are read from the folder `stored`, never fitted."""
    predictors = {saved.file: Predictor.load(Path(stored) / saved.file) for saved in saved_predictors(result)}
    files = _report_files(Findings(result, dataset, annotation or Annotation()), predictors, for_site=True)
    write_files(Path(folder), files, outdated=(*OPTIONAL_TABLES, *PLOTS))


def write_page(result: Result, dataset: Dataset, folder: str | Path, annotation: Annotation | None = None) -> None:
    write_result(result, dataset, folder, annotation, for_site=True)


def write_pngs(result: Result, dataset: Dataset, folder: str | Path, annotation: Annotation | None = None) -> None:
    """Write the plots as `plots/*.png`."""
    from predictor.report.figures import result_pictures

    pictures = result_pictures(Findings(result, dataset, annotation or Annotation()), "png")
    write_files(Path(folder), {f"plots/{name}.png": picture.data for name, picture in pictures.items()})


def _report_files(findings: Findings, predictors: dict[str, Predictor], for_site: bool) -> dict[str, Any]:
    from predictor.report.figures import result_pictures
    from predictor.report.pages import MOST_ROWS, page_files

    result, options = findings.result, findings.result.options
    summary, record, methods = result_summary(findings), run_record(findings), methods_paragraph(findings)
    weights = weights_of(predictors[PREDICTOR].model, options.positive)
    files: dict[str, Any] = {
        "result.json": as_json(summary),
        "record.json": as_json(record),
        "methods.txt": "\n\n".join([methods, *references(findings)]) + "\n",
        **result_tables(findings, weights),
    }
    if options.genes:
        files[GIVEN_GENES] = "".join(f"{gene}\n" for gene in ("gene", *options.genes))
    context = {
        "title": "Prophet result",
        "findings": findings,
        "result": result,
        "dataset": findings.dataset,
        "options": options,
        "summary": summary,
        "record": record,
        "methods": methods,
        "references": references(findings),
        "weights": weights,
        "downloads": {name: text for name, text in DOWNLOADS.items() if name in (*files, "report.html")},
        "table": candidate_table(findings, MOST_ROWS),
        "classifier_help": CLASSIFIERS[result.candidates[result.best.candidate].classifier].help,
        "transform": TRANSFORMS[options.transform],
        "needs_all_genes": options.transform in NEEDS_ALL_GENES,
        "significant": SIGNIFICANT,
    }
    return files | page_files("result.html", context, result_pictures(findings), for_site)
