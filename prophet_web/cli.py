"""The `prophet` command. Heavy imports wait inside the commands, so that `--help` is instant."""

import os
import sys
from pathlib import Path
from typing import Any

import click

from predictor import __version__
from predictor.errors import InputError
from prophet_web.cli_parts import FOLDER, flag, threads_option
from prophet_web.predict_command import predict
from prophet_web.study_commands import inspect, train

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
            if preview := getattr(error, "preview", None):
                from predictor.read.preview import preview_text

                message += f"\n\n{preview_text(preview)}"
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


main.add_command(train)
main.add_command(predict)
main.add_command(inspect)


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
