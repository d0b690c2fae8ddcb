"""What `prophet train`, `predict` and `inspect` do. None of it needs a server, a database or Django."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from predictor.options import Options
from prophet_web.cli_parts import compile_once, importing, say


def train(
    options: Options,
    *,
    data: Path,
    out: Path,
    labels: Path | None,
    genes: Path | None,
    png: bool,
    archive: bool,
    threads: int | None,
    **annotation_files: Path | None,
) -> None:
    with importing():
        from tqdm import tqdm

        from predictor.biology import read_annotation
        from predictor.read import read_gene_list, read_table
        from predictor.report import write_pngs, write_result
        from predictor.report.archive import write_zip
        from predictor.search import merge, plan, run_all
        from predictor.study import build_dataset

    if genes:
        options = replace(options, genes=read_gene_list(genes))
    annotation = read_annotation(**annotation_files)
    dataset = build_dataset(read_table(data, labels, class_column=options.class_column), options)
    planned = plan(dataset, options)
    out.mkdir(parents=True, exist_ok=True)
    say(f"{len(dataset.samples):,} samples, {len(dataset.genes):,} genes, {len(planned.candidates):,} candidates.")
    say(f"Transform: {planned.options.transform}.")
    compile_once()
    shape = "Searching: {percentage:3.0f}%|{bar}| {elapsed}, {remaining} left"
    with tqdm(total=planned.n_chunks, bar_format=shape, mininterval=0.2 if sys.stderr.isatty() else 10) as bar:
        result = merge(planned, run_all(planned, threads, bar.update))
    with importing():
        write_result(result, dataset, out, annotation)
    if png or archive:
        write_pngs(result, dataset, out, annotation)
    if archive:
        write_zip(out, out / "result.zip")

    for warning in result.warnings:
        say(f"Note: {warning}")
    error, metric = result.headline(), str(result.options.metric).replace("-", " ").capitalize()
    verdict = "better than" if error.beats_baseline else "not shown to be better than"
    say(f"{metric} {error.estimate:.1%} (95% interval {error.low:.1%} to {error.high:.1%}): ")
    say(f"{verdict} the baseline of {error.baseline:.1%}.\nThe report is {out / 'report.html'}")


def predict(predictor: Path, data: Path, labels: Path | None, out: Path | None, **choices: Any) -> None:
    with importing():
        from predictor.predict import Predictor
        from predictor.read import read_table
        from predictor.report import predictions_tsv, write_prediction

    loaded = Predictor.load(predictor)
    table = read_table(data, labels, class_column=choices["class_column"], genes=loaded.genes)
    compile_once()
    with importing():
        prediction = loaded.predict(table, **choices)
    if out:
        out.mkdir(parents=True, exist_ok=True)
        write_prediction(prediction, out, for_site=False)
    for warning in prediction.warnings:
        say(f"Note: {warning}")
    sys.stdout.buffer.write(predictions_tsv(prediction).encode())


def summary_text(summary: dict[str, Any], remarks: Sequence[str]) -> str:
    classes = ", ".join(f"{name} ({count})" for name, count in (summary["classes"] or {}).items())
    rows = {
        "Samples": f"{summary['n_samples']:,}",
        "Genes": f"{summary['n_genes']:,}",
        "Gaps": f"{summary['n_missing']:,}",
        "Classes": classes or "none found",
        "Transform": summary["transform"],
    }
    lines = [f"{name:<10} {value}" for name, value in rows.items()]
    return "\n".join([*lines, *remarks, *(f"Note: {warning}" for warning in summary["warnings"]), ""])
