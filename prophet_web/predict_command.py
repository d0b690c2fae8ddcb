"""`prophet predict`. Heavy imports wait inside the command, so that `--help` is instant."""

import sys
from pathlib import Path
from typing import Any

import click

from predictor.predict_options import PredictOptions
from prophet_web.cli_parts import FILE, FOLDER, compile_once, flags, gene_map_option, importing, labels_option, say


@click.command()
@click.argument("predictor", type=FILE)
@click.argument("data", type=FILE)
@labels_option
@gene_map_option
@click.option("--out", type=FOLDER, help="Also write the predictions and a report to this folder.")
@flags(PredictOptions.specs())
def predict(
    predictor: Path, data: Path, labels: Path | None, gene_map: Path | None, out: Path | None, **choices: Any
) -> None:
    """Call the class of each sample in DATA, with a saved PREDICTOR."""
    options = PredictOptions.parse(choices)
    with importing():
        from predictor.biology import read_annotation
        from predictor.predict import Predictor
        from predictor.report import predictions_tsv, write_prediction

    loaded = Predictor.load(predictor)
    compile_once()
    with importing():
        prediction = loaded.predict_file(data, labels, options, read_annotation(gene_map=gene_map).gene_map)
    if out:
        out.mkdir(parents=True, exist_ok=True)
        write_prediction(prediction, out, for_site=False)
    for warning in prediction.warnings:
        say(f"Note: {warning}")
    sys.stdout.buffer.write(predictions_tsv(prediction).encode())
