"""`prophet train` and `prophet inspect`. Neither needs a server, a database or Django."""

import json
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from predictor.errors import InputError
from predictor.options import SPECS, Options
from prophet_web.cli_parts import FILE, FOLDER, compile_once, flags, gene_map_option, importing, say, threads_option

if TYPE_CHECKING:
    from predictor.read import Table

Paths = tuple[Path, ...]

_TYPED = {name: spec for name, spec in SPECS.items() if name != "genes"}  # the gene list comes as a file
_data = click.argument("data", type=FILE, nargs=-1, required=True)
_labels = click.option(
    "--labels",
    type=FILE,
    multiple=True,
    help="A file with the samples' classes, if the matrix has none. One for all DATA files, or one for each.",
)


@click.command()
@_data
@click.option("--out", type=FOLDER, required=True, help="The folder for the result.")
@_labels
@flags(_TYPED)
@click.option("--genes", type=FILE, help="Your own gene list, used whole: one id per line.")
@click.option("--gene-sets", type=FILE, help="Gene sets as GMT or GAF. Default: the human Gene Ontology.")
@click.option("--ontology", type=FILE, help="The OBO file that goes with a GAF.")
@gene_map_option
@click.option("--png", is_flag=True, help="Write the plots as PNG too.")
@click.option("--zip", "archive", is_flag=True, help="Also write result.zip, with everything in it.")
@threads_option
def train(data: Paths, out: Path, labels: Paths, genes: Path | None, threads: int | None, **given: Any) -> None:
    """Search for the best predictor of DATA's classes, and estimate its error. Several files are several cohorts."""
    options = Options.parse({name: given[name] for name in _TYPED})
    with importing():
        from tqdm import tqdm

        from predictor.biology import read_annotation
        from predictor.read import read_gene_list
        from predictor.report import verdict_sentence, write_pngs, write_result
        from predictor.report.archive import write_zip
        from predictor.search import merge, plan, run_all
        from predictor.study import build_dataset

    if genes:
        options = replace(options, genes=read_gene_list(genes))
    annotation = read_annotation(given["gene_sets"], given["gene_map"], given["ontology"])
    dataset = build_dataset(_read(data, labels, options), options, annotation.gene_map)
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
    if given["png"] or given["archive"]:
        write_pngs(result, dataset, out, annotation)
    if given["archive"]:
        write_zip(out, out / "result.zip")

    for warning in result.warnings:
        say(f"Note: {warning}")
    say(verdict_sentence(result))
    say(f"The report is {out / 'report.html'}")


@click.command()
@_data
@_labels
@flags({name: spec for name, spec in SPECS.items() if spec.section in ("reading", "study")})
@gene_map_option
@click.option("--json", "as_json", is_flag=True, help="Print JSON, for programs.")
def inspect(data: Paths, labels: Paths, gene_map: Path | None, as_json: bool, **given: Any) -> None:
    """Show what Prophet reads in DATA."""
    options = Options.parse(given)
    with importing():
        from predictor.biology import read_annotation
        from predictor.study import describe, summary_text

    summary = describe(_read(data, labels, options), options, read_annotation(gene_map=gene_map).gene_map)
    sys.stdout.write(json.dumps(summary.to_dict(), indent=2) + "\n" if as_json else summary_text(summary))


def _read(data: Paths, labels: Paths, options: Options) -> list[Table]:
    from predictor.read import read_table

    if len(labels) not in (0, 1, len(data)):
        raise InputError(f"Give one labels file, or one for each of the {len(data)} data files.", "labels")
    sheets = labels if len(labels) > 1 else [next(iter(labels), None)] * len(data)
    return [read_table(matrix, sheet, **options.reading) for matrix, sheet in zip(data, sheets, strict=True)]
