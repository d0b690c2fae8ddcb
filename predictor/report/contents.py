"""The names of the files in a result's or a prediction's folder."""

PREDICTOR = "predictor.json"
PANEL_PREDICTOR = "panel-predictor.json"
PORTABLE_PREDICTOR = "portable-predictor.json"
PREDICTORS = (PREDICTOR, PANEL_PREDICTOR, PORTABLE_PREDICTOR)
GIVEN_GENES = "given-genes.txt"

# What anybody who may see the result may have, and what the page says of each.
DOWNLOADS = {
    "report.html": "This page as one file, to keep, send or print",
    "genes.tsv": "The signature",
    "samples.tsv": "Each sample’s held-out call",
    "classes.tsv": "Sensitivity, specificity and AUC",
    "confusion.tsv": "The confusion matrix",
    "enrichment.tsv": "Every term tested",
    "formula.tsv": "The predictor’s weights",
    "candidates.tsv": "Every candidate, with its genes",
    GIVEN_GENES: "Your gene list, for the command below",
    "methods.txt": "The methods paragraph",
    "result.json": "The figures, for programs",
    "record.json": "Options, versions and checksums",
}

OPTIONAL_TABLES = ("enrichment.tsv", "formula.tsv")

PLOTS = tuple(
    f"plots/{name}.{ending}"
    for name in ("calibration", "enrichment", "gene-counts", "heat-map", "permutation", "roc", "spread")
    for ending in ("svg", "png")
)

# A prediction's files differ in name from a result's, since `predict --out` may be given the result's folder.
CALLS = ("predictions.tsv", "prediction.json")
VALIDATION = ("validation-classes.tsv", "validation-confusion.tsv", "plots/validation.svg", "plots/validation.png")
