"""The arguments and flags that several commands share."""

import gc
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from predictor.option_set import Spec

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)
Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

labels_option = click.option("--labels", type=FILE, help="A file with the samples' classes, if the matrix has none.")
gene_map_option = click.option("--gene-map", type=FILE, help="Two columns: probe and gene.")
threads_option = click.option(
    "--threads", type=click.IntRange(1, 1024), envvar="PROPHET_THREADS", help="Default: one for each core."
)


def flags(specs: Mapping[str, Spec]) -> Decorator:
    """Options of an `OptionSet`, as flags."""

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        for name, spec in reversed(list(specs.items())):
            values = f" {'Any' if spec.many else 'One'} of: {', '.join(spec.choices)}." if spec.choices else ""
            metavar = "LIST" if spec.many else "N" if spec.limits else "P" if spec.is_share else "NAME"
            shape: dict[str, Any] = {"is_flag": True} if spec.is_flag else {"metavar": metavar}
            command = click.option(flag(name), help=spec.help + values, **shape)(command)
        return command

    return decorate


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


@contextmanager
def importing() -> Iterator[None]:
    """Modules stay until the process ends, so looking for garbage among them, then or at exit, is time lost."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def compile_once() -> None:
    from predictor.search.warmup import compile_kernels, is_compiled

    if not is_compiled():
        say("Compiling for this computer. This happens once, and takes under a minute.")
        compile_kernels()


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
