"""Writing a prediction's table and folder."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from predictor.biology.ids import ROUTES as GENE_ROUTES
from predictor.diagnostics.validation import Risk, Validation, validate
from predictor.metrics import METRICS
from predictor.predict import FLAGS, Prediction
from predictor.predict.prediction import ROUTES
from predictor.report.contents import ABSENT_GENES, ALIGNED_PREDICTOR, VALIDATION
from predictor.report.formats import as_json, tsv, write_files
from predictor.report.phrases import describe, percent, with_interval
from predictor.report.summary import FORMAT, assessment_summary, error_summary
from predictor.report.tables import assessment_tables

if TYPE_CHECKING:
    from predictor.report.plots.canvas import Picture

_CURVE = ("threshold", "net_benefit", "net_benefit_of_all")


def predictions_tsv(prediction: Prediction, with_labels: bool = False) -> str:
    """Programs take the last columns of the standard output for the classes, so only the file has the labels."""
    with_labels = with_labels and prediction.labels is not None
    header = ["sample", "predicted", "probability", "flags", *prediction.classes]
    blank = [None] * len(prediction.classes)
    rows = []
    for call in _calls(prediction):
        probabilities = call["probabilities"].values() if call["probabilities"] else blank
        row = [call["sample"], call["predicted"], call["probability"], ",".join(call["flags"]), *probabilities]
        rows.append([*row, call["true_class"]] if with_labels else row)
    return tsv([*header, "true_class"] if with_labels else header, rows)


def absent_genes_text(genes: Iterable[str]) -> str:
    return tsv(["gene"], ([gene] for gene in genes))


def validation_sentence(validation: Validation) -> str:
    """Its headline, for the terminal."""
    error = validation.headline
    counts = f"{validation.n_wrong:,} of {validation.n_samples:,} called wrongly"
    figure = f"Validation: {validation.measure.noun} {with_interval(error)}, {counts}"
    if validation.n_classes == 1:
        return f"{figure}. These samples are all of one class."
    verdict = "better than" if error.beats_baseline else "not shown to be better than"
    return f"{figure}: {verdict} the baseline of {percent(error.baseline)}."


def write_prediction(
    prediction: Prediction,
    folder: str | Path,
    for_site: bool = True,
    *,
    predictor_name: str | None = None,
    for_owner: bool = True,
) -> None:
    """Write `predictions.tsv`, `prediction.json`, `report.html` and, for the site, `page.html`.

    An alignment is saved as a predictor too, unless that holds training values and this is not `for_owner`.
    """
    from predictor.report.pages import MOST_ROWS, page_files

    calls = _calls(prediction)
    validation = validate(prediction)
    summary = _summary(prediction, predictor_name, calls)
    files: dict[str, Any] = {"predictions.tsv": predictions_tsv(prediction, with_labels=True)}
    if prediction.genes and prediction.genes.absent:
        files[ABSENT_GENES] = absent_genes_text(prediction.genes.absent)
    may_be_shared = for_owner or not prediction.candidate.holds_training_values
    if prediction.route == "aligned" and prediction.predictor and may_be_shared:
        files[ALIGNED_PREDICTOR] = prediction.predictor.to_json()
    pictures: dict[str, Picture] = {}
    if validation:
        summary["validation"] = _validation_summary(validation)
        files |= _validation_tables(validation)
        pictures, pngs = _pictures(validation, str(prediction.positive))
        files |= pngs
    tally = Counter(prediction.calls)
    context = {
        "title": f"Predictions for {prediction.data_name}" if prediction.data_name else "Predictions",
        "prediction": prediction,
        "predictor": prediction.predictor,
        "predictor_name": predictor_name,
        "description": describe(
            prediction.candidate, prediction.genes and prediction.genes.n_signature, prediction.positive
        ),
        "route": ROUTES[prediction.route],
        "gene_routes": GENE_ROUTES,
        "metrics": METRICS,
        "has_aligned_predictor": ALIGNED_PREDICTOR in files,
        "calls": calls,
        "later_rows": _later_rows(prediction, calls[MOST_ROWS:]),
        "tally": [(name, tally[name]) for name in (*prediction.classes, None) if tally[name]],
        "flags": {flag: FLAGS[flag] for flags in prediction.flags for flag in flags},
        "validation": validation,
    }
    files |= {"prediction.json": as_json(summary), **page_files("prediction.html", context, pictures, for_site)}
    if (Path(folder) / "result.json").exists():
        files["predictions.html"] = files.pop("report.html")  # the training report stays
    # An earlier aligned predictor stays too: it may be the one that made these calls.
    write_files(Path(folder), files, outdated=(*VALIDATION, ABSENT_GENES))


def _summary(prediction: Prediction, predictor_name: str | None, calls: list[dict[str, Any]]) -> dict[str, Any]:
    parts = prediction.predictor
    alignment = parts.alignment if parts else None
    genes = prediction.genes
    return {
        "format": FORMAT,
        "n_samples": len(calls),
        "classes": list(prediction.classes),
        "predictor": {
            "name": predictor_name,
            "candidate": prediction.candidate.id,
            "holds_training_values": prediction.candidate.holds_training_values,
            "error": asdict(parts.headline) if parts and parts.headline else None,
            "threshold": parts.threshold if parts else None,
        },
        "data": {"name": prediction.data_name},
        "route": prediction.route,
        "alignment": parts
        and alignment
        and {
            "n_samples": alignment.n_samples,
            "data_type": parts.data_type,
            "class_shares": dict(zip(prediction.classes, alignment.mix.tolist(), strict=True)),
        },
        "genes": genes and genes._asdict() | {"n_found": genes.n_found},
        "prevalence": prediction.prevalence,
        "class_choices": list(prediction.class_choices),
        "predictions": calls,
        "warnings": list(prediction.warnings),
    }


def _validation_summary(validation: Validation) -> dict[str, Any]:
    risk = validation.risk
    values = validation.predictive_values
    return {
        "n_samples": validation.n_samples,
        "n_wrong": validation.n_wrong,
        "error": error_summary(validation.error, validation.balanced) | {"metric": validation.metric},
        **assessment_summary(validation.assessment),
        "brier": validation.brier,
        "brier_baseline": validation.brier_baseline,
        "calibration": risk
        and {
            "mean_probability": risk.mean,
            "observed_share": risk.observed,
            "intercept": risk.intercept and risk.intercept._asdict(),
            "slope": risk.slope and risk.slope._asdict(),
        },
        "decision_curve": risk and [dict(zip(_CURVE, row, strict=True)) for row in _curve_rows(risk)],
        "predictive_values": values
        and {
            "prevalence": values.prevalence,
            "positive": values.positive and values.positive._asdict(),
            "negative": values.negative and values.negative._asdict(),
        },
    }


def _curve_rows(risk: Risk) -> list[tuple[float, float, float]]:
    return list(zip(risk.thresholds.tolist(), risk.net_benefit.tolist(), risk.net_benefit_of_all.tolist(), strict=True))


def _validation_tables(validation: Validation) -> dict[str, str]:
    tables = assessment_tables(validation.assessment)
    if validation.risk:
        tables["decision-curve.tsv"] = tsv(_CURVE, _curve_rows(validation.risk))
    return {f"validation-{name}": text for name, text in tables.items()}


def _pictures(validation: Validation, positive: str) -> tuple[dict[str, Picture], dict[str, bytes]]:
    """The plots, and their PNG files."""
    from predictor.report.plots import canvas, roc
    from predictor.report.plots import validation as plots

    drawings = {}
    if rocs := validation.assessment.rocs:
        drawings["validation"] = lambda: roc.draw(rocs)
    if risk := validation.risk:
        drawings["validation-calibration"] = lambda: plots.calibration(risk, positive)
        drawings["validation-decision-curve"] = lambda: plots.decision_curve(risk)
    pngs = {f"plots/{name}.png": canvas.render(draw, "png").data for name, draw in drawings.items()}
    return {name: canvas.render(draw) for name, draw in drawings.items()}, pngs


def _later_rows(prediction: Prediction, calls: list[dict[str, Any]]) -> list[Any]:
    """The calls that the page does not lay out, for its script to search and show."""
    has_flags = any(prediction.flags)
    rows = []
    for call in calls:
        cells = [
            call["sample"],
            call["predicted"] or "no call",
            percent(call["probability"], 0) if call["predicted"] else "",
        ]
        is_wrong = call["true_class"] and call["predicted"] not in (None, call["true_class"])
        if prediction.labels:
            cells.append(f"{call['true_class']} differs" if is_wrong else call["true_class"] or "")
        if has_flags:
            cells.append(" ".join(call["flags"]))
        rows.append([cells, {"class": "is-wrong"} if is_wrong else {}])
    return rows


def _calls(prediction: Prediction) -> list[dict[str, Any]]:
    calls = []
    for at, (sample, call) in enumerate(zip(prediction.samples, prediction.calls, strict=True)):
        probabilities = dict(zip(prediction.classes, prediction.probabilities[at].tolist(), strict=True))
        calls.append(
            {
                "sample": sample,
                "predicted": call,
                "probability": None if call is None else probabilities[call],
                "flags": list(prediction.flags[at]),
                "probabilities": None if call is None else probabilities,
                "true_class": prediction.labels[at] if prediction.labels else None,
            }
        )
    return calls
