"""Writing a result's folder."""

from pathlib import Path

from predictor.biology import Annotation
from predictor.dataset import Dataset
from predictor.predict import Predictor, build_predictors
from predictor.report.contents import OVERVIEWS, PREDICTORS
from predictor.report.figures import result_pictures
from predictor.report.findings import Findings
from predictor.report.formats import as_json, write_files
from predictor.report.methods_text import methods_paragraph, references
from predictor.report.saved import saved_predictors
from predictor.report.sections import FILE_NOTES, PLOT_FILES, sections_of
from predictor.report.summary import FORMAT
from predictor.result import Result


def write_result(
    result: Result, dataset: Dataset, folder: str | Path, annotation: Annotation | None = None, for_site: bool = False
) -> None:
    """Write the predictors, `result.json`, the tables, the plots as SVG and `report.html`.

    For the site, write `page.html` too: the report's body, to be put in a page.
    """
    annotation = annotation or Annotation()
    saved = saved_predictors(result)
    built = build_predictors(result, dataset, [item.candidate for item in saved], annotation.gene_map)
    predictors = {item.file: predictor for item, predictor in zip(saved, built, strict=True)}
    _write_report(Findings(result, dataset, annotation, predictors), Path(folder), for_site)
    for name in PREDICTORS:
        if name in predictors:
            predictors[name].save(Path(folder) / name)
        else:
            (Path(folder) / name).unlink(missing_ok=True)


def redraw_result(
    result: Result, dataset: Dataset, folder: str | Path, annotation: Annotation | None = None, *, stored: str | Path
) -> None:
    """Write the site's files again, all but the predictors. Those are read from the folder `stored`, never fitted."""
    predictors = {saved.file: Predictor.load(Path(stored) / saved.file) for saved in saved_predictors(result)}
    _write_report(Findings(result, dataset, annotation or Annotation(), predictors), Path(folder), for_site=True)


def write_pngs(result: Result, dataset: Dataset, folder: str | Path, annotation: Annotation | None = None) -> None:
    """Write the plots as `plots/*.png`."""
    pictures = result_pictures(sections_of(Findings(result, dataset, annotation or Annotation())), "png")
    write_files(Path(folder), {f"plots/{name}.png": picture.data for name, picture in pictures.items()})


def _write_report(findings: Findings, folder: Path, for_site: bool) -> None:
    from predictor.report.pages import page_files

    sections = sections_of(findings)
    summary = {key: value for section in sections for key, value in section.summary().items()}
    sections = [section for section in sections if section.applies]
    methods = " ".join(filter(None, [methods_paragraph(findings), *(section.methods() for section in sections)]))
    cited = references(findings)
    files = {name: text for section in sections for name, text in section.files().items()}
    downloads = OVERVIEWS | {name: FILE_NOTES[name] for name in files}
    files["result.json"] = as_json({"format": FORMAT, **summary})
    files["methods.txt"] = "\n\n".join([methods, *cited]) + "\n"
    context = {
        "title": f"Prophet result for {findings.study_name}" if findings.study_name else "Prophet result",
        "sections": sections,
        "findings": findings,
        "result": findings.result,
        "dataset": findings.dataset,
        "options": findings.result.options,
        "methods": methods,
        "references": cited,
        "downloads": downloads,
    }
    files |= page_files("result.html", context, result_pictures(sections), for_site)
    write_files(folder, files, outdated=(*FILE_NOTES, *PLOT_FILES))
