"""Writing a prediction's table and folder."""

from collections import Counter
from pathlib import Path
from typing import Any

from predictor.diagnostics.validation import validate
from predictor.predict import FLAGS, Prediction
from predictor.report.contents import VALIDATION
from predictor.report.formats import as_json, tsv, write_files
from predictor.report.phrases import describe
from predictor.report.summary import FORMAT, assessment_summary, error_summary
from predictor.report.tables import assessment_tables


def predictions_tsv(prediction: Prediction) -> str:
    blank = [None] * len(prediction.classes)
    rows = (
        [
            call["sample"],
            call["predicted"],
            call["probability"],
            ",".join(call["flags"]),
            *(call["probabilities"].values() if call["probabilities"] else blank),
        ]
        for call in _calls(prediction)
    )
    return tsv(["sample", "predicted", "probability", "flags", *prediction.classes], rows)


def write_prediction(
    prediction: Prediction,
    folder: str | Path,
    for_site: bool = True,
    *,
    predictor_name: str | None = None,
    for_owner: bool = True,
) -> None:
    """Write `predictions.tsv`, `prediction.json`, `report.html` and, for the site, `page.html`."""
    from predictor.report.pages import page_files

    calls, validation = _calls(prediction), validate(prediction)
    summary = {
        "format": FORMAT,
        "n_samples": len(calls),
        "classes": list(prediction.classes),
        "predictions": calls,
        "warnings": list(prediction.warnings),
    }
    files: dict[str, Any] = {"predictions.tsv": predictions_tsv(prediction)}
    pictures = {}
    if validation:
        summary["validation"] = {
            "n_samples": validation.n_samples,
            "n_wrong": validation.n_wrong,
            "error": error_summary(validation.error, validation.balanced),
            **assessment_summary(validation.assessment),
        }
        files |= {f"validation-{name}": text for name, text in assessment_tables(validation.assessment).items()}
    if validation and validation.assessment.rocs:
        from predictor.report.plots import canvas, roc

        rocs = validation.assessment.rocs
        pictures["validation"] = canvas.render(lambda: roc.draw(rocs))
        files["plots/validation.png"] = canvas.render(lambda: roc.draw(rocs), "png").data
    tally = Counter(prediction.calls)
    context = {
        "title": "Prophet predictions",
        "prediction": prediction,
        "description": describe(prediction.candidate, None, prediction.positive),
        "calls": calls,
        "tally": [(name, tally[name]) for name in (*prediction.classes, None) if tally[name]],
        "flags": {flag: FLAGS[flag] for flags in prediction.flags for flag in flags},
        "validation": validation,
    }
    files |= {"prediction.json": as_json(summary), **page_files("prediction.html", context, pictures, for_site)}
    if (Path(folder) / "result.json").exists():
        files["predictions.html"] = files.pop("report.html")  # the training report stays
    write_files(Path(folder), files, outdated=VALIDATION)


def _calls(prediction: Prediction) -> list[dict[str, Any]]:
    calls = []
    for sample, call, row, flags in zip(
        prediction.samples, prediction.calls, prediction.probabilities.tolist(), prediction.flags, strict=True
    ):
        probabilities = None if call is None else dict(zip(prediction.classes, row, strict=True))
        calls.append(
            {
                "sample": sample,
                "predicted": call,
                "probability": probabilities[call] if probabilities and call else None,
                "flags": list(flags),
                "probabilities": probabilities,
            }
        )
    return calls
