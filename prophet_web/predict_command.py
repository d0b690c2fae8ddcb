"""`prophet predict`. Heavy imports wait inside the command, so that `--help` is instant."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from predictor.errors import InputError
from predictor.predict_options import PredictOptions
from prophet_web.cli_parts import (
    FILE,
    FOLDER,
    compile_once,
    flag,
    flags,
    gene_map_option,
    importing,
    labels_option,
    say,
)

if TYPE_CHECKING:
    from predictor.predict import Mismatch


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
        from predictor.biology.gene_map import read_gene_map
        from predictor.diagnostics.validation import validate
        from predictor.predict import Mismatch, Predictor
        from predictor.predict.truth import CHOOSE_CLASSES
        from predictor.report.contents import ALIGNED_PREDICTOR
        from predictor.report.prediction_files import predictions_tsv, validation_sentence, write_prediction

    loaded = Predictor.load(predictor)
    compile_once()
    try:
        with importing():
            prediction = loaded.predict_file(data, labels, options, read_gene_map(gene_map) if gene_map else None)
    except Mismatch as mismatch:
        raise InputError(_with_remedies(mismatch, predictor, out)) from None
    if out:
        out.mkdir(parents=True, exist_ok=True)
        write_prediction(
            prediction, out, for_site=False, predictor_name=f"{predictor.resolve().parent.name}/{predictor.name}"
        )
    for warning in prediction.warnings:
        say(f"Note: {warning}{' (See --class-column.)' * warning.startswith(CHOOSE_CLASSES)}")
    sys.stdout.buffer.write(predictions_tsv(prediction).encode())
    sys.stdout.flush()
    if options.align and out:
        say(f"To call this lab's next sample alone, use {out / ALIGNED_PREDICTOR}")
    if validation := validate(prediction):
        say(validation_sentence(validation))


def _with_remedies(mismatch: Mismatch, predictor: Path, out: Path | None) -> str:
    """The refusal, then the ways on in the command line's terms. The absent genes go to `out`."""
    from predictor.predict import REMEDIES
    from predictor.report.contents import ABSENT_GENES, PORTABLE_PREDICTOR
    from predictor.report.prediction_files import absent_genes_text

    lines = [str(mismatch)]
    for remedy in mismatch.remedies:
        how = PORTABLE_PREDICTOR if remedy == "portable" else flag(remedy)
        if remedy != "portable" or predictor.with_name(PORTABLE_PREDICTOR).exists():
            lines.append(f"  {how}: {REMEDIES[remedy]}")
    if mismatch.absent and out:
        out.mkdir(parents=True, exist_ok=True)
        (out / ABSENT_GENES).write_text(absent_genes_text(mismatch.absent), "utf-8")
        lines.append(f"All the absent genes are in {out / ABSENT_GENES}")
    elif mismatch.absent:
        lines.append("With --out, all the absent genes are written to a file.")
    return "\n".join(lines)
