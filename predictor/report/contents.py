"""The names of the files in a result's or a prediction's folder."""

PREDICTOR = "predictor.json"
PANEL_PREDICTOR = "panel-predictor.json"
PORTABLE_PREDICTOR = "portable-predictor.json"
PREDICTORS = (PREDICTOR, PANEL_PREDICTOR, PORTABLE_PREDICTOR)
GIVEN_GENES = "given-genes.txt"

# The files that all sections share, and what the page says of each. A section names its own.
OVERVIEWS = {
    "report.html": "This page as one file, to keep, send or print",
    "methods.txt": "The methods paragraph",
    "result.json": "The figures, for programs",
}

# A prediction's files differ in name from a result's, since `predict --out` may be given the result's folder.
ALIGNED_PREDICTOR = "aligned-predictor.json"
ABSENT_GENES = "absent-genes.txt"
CALLS = ("predictions.tsv", "prediction.json", ABSENT_GENES)
VALIDATION = (
    *(f"validation-{name}.tsv" for name in ("classes", "confusion", "decision-curve")),
    *(
        f"plots/validation{name}.{ending}"
        for name in ("", "-calibration", "-decision-curve")
        for ending in ("svg", "png")
    ),
)
