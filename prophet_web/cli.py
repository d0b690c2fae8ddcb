"""The `prophet` command. Heavy imports wait inside the commands, so that `--help` is instant."""

import json
import os
import sys
from pathlib import Path
from typing import Any

import click

from predictor import __version__
from predictor.errors import InputError
from predictor.options import SPECS, Options
from prophet_web.cli_parts import FILE, FOLDER, flag, flags, gene_map_option, labels_option, threads_option

_port = click.option("--port", type=click.IntRange(0, 65535), envvar="PROPHET_PORT", default=8000, show_default=True)
_host = click.option(
    "--host", envvar="PROPHET_HOST", default="127.0.0.1", show_default=True, help="The address to listen on."
)


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except InputError as error:
            message = f"{error} (See {flag(str(error.field))}.)" if self._has_flag(context, error.field) else str(error)
        except OSError as error:
            if isinstance(error, BrokenPipeError):
                raise
            message = f"{error.filename}: {error.strerror}." if error.filename else str(error)
        click.echo(f"Error: {message}", err=True)
        context.exit(2)

    def _has_flag(self, context: click.Context, field: str | None) -> bool:
        command = self.commands[str(context.invoked_subcommand)]
        return any(flag(field or "") in parameter.opts for parameter in command.params)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
def main() -> None:
    """Build class predictors from gene-expression data, with honest error estimates."""
    # Prophet runs its own threads. More of them inside BLAS would only spin.
    for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ[name] = "1"


@main.command()
@click.argument("data", type=FILE)
@click.option("--out", type=FOLDER, required=True, help="The folder for the result.")
@labels_option
@flags({name: spec for name, spec in SPECS.items() if name != "genes"})
@click.option("--genes", type=FILE, help="Your own gene list, used whole: one id per line.")
@click.option("--gene-sets", type=FILE, help="Gene sets as GMT or GAF. Default: the human Gene Ontology.")
@click.option("--ontology", type=FILE, help="The OBO file that goes with a GAF.")
@gene_map_option
@click.option("--png", is_flag=True, help="Write the plots as PNG too.")
@click.option("--zip", "archive", is_flag=True, help="Also write result.zip, with everything in it.")
@threads_option
def train(**arguments: Any) -> None:
    """Search for the best predictor of DATA's classes, and estimate its error."""
    from prophet_web.commands import train

    options = Options.parse({name: arguments.pop(name) for name in SPECS if name != "genes"})
    train(options, **arguments)


@main.command()
@click.argument("predictor", type=FILE)
@click.argument("data", type=FILE)
@labels_option
@flags({"class_column": SPECS["class_column"]})
@click.option("--out", type=FOLDER, help="Also write the predictions and a report to this folder.")
@click.option("--allow-missing-genes", is_flag=True, help="Go on if signature genes are absent. Calls are flagged.")
@click.option("--allow-other-scale", is_flag=True, help="Go on if the scale differs from training. Calls are flagged.")
def predict(**arguments: Any) -> None:
    """Call the class of each sample in DATA, with a saved PREDICTOR."""
    from prophet_web.commands import predict

    predict(**arguments)


@main.command()
@click.argument("data", type=FILE)
@labels_option
@flags({name: spec for name, spec in SPECS.items() if spec.section in ("reading", "study")})
@click.option("--json", "as_json", is_flag=True, help="Print JSON, for programs.")
def inspect(data: Path, labels: Path | None, as_json: bool, **choices: Any) -> None:
    """Show what Prophet reads in DATA."""
    from predictor.read import read_table
    from predictor.study import describe
    from prophet_web.commands import summary_text

    options = Options.parse(choices)
    summary = describe(read_table(data, labels, class_column=options.class_column), options)
    sys.stdout.write(
        json.dumps(summary.to_dict(), indent=2) + "\n" if as_json else summary_text(summary.to_dict(), summary.remarks)
    )


@main.command()
@_port
@_host
@click.option("--data-dir", type=FOLDER, help="Where jobs are kept. Default: a folder of your user.")
@threads_option
def serve(host: str, port: int, data_dir: Path | None, threads: int | None) -> None:
    """Run the web site and its worker."""
    from prophet_web import serving

    serving.serve(host, port, data_dir, threads)


@main.command()
@threads_option
def worker(threads: int | None) -> None:
    """Run a worker, in a deployment with Redis."""
    from prophet_web import serving

    serving.worker(threads)


@main.command()
@_port
@_host
def web(host: str, port: int) -> None:
    """Run the web site alone, in a deployment."""
    from prophet_web import serving

    serving.web(host, port)


@main.command()
def sweep() -> None:
    """Recover lost work and send email, in a deployment."""
    from prophet_web import serving

    serving.sweep()


@main.command()
@click.argument("service", type=click.Choice(["web", "worker", "sweep"]))
@_port
def health(service: str, port: int) -> None:
    """Exit with status 0 if a service on this host is well."""
    from prophet_web import serving

    sys.exit(0 if serving.is_healthy(service, port) else 1)
