"""What it takes to repeat a run: options, versions, checksums and the command line."""

import platform
import shlex
from importlib import import_module
from typing import Any

import predictor
from predictor.options import Options
from predictor.report.contents import GIVEN_GENES
from predictor.report.findings import Findings


def run_record(findings: Findings) -> dict[str, Any]:
    options = findings.result.options
    inputs = findings.dataset.sources | findings.annotation.sources
    return {
        "command": command_line(options, {role: source["name"] for role, source in inputs.items()}),
        "seed": options.seed,
        "inputs": inputs,
        "versions": versions(),
        "options": options.to_dict(),
    }


def command_line(options: Options, files: dict[str, str]) -> str:
    """It spells out what the preset filled in, so it still holds if a later release retunes the preset."""
    files = {role: f"./{name}" if name.startswith("-") else name for role, name in files.items()}
    values = options.to_dict() | ({"genes": GIVEN_GENES} if options.genes else {})
    arguments = ["prophet", "train", files.pop("data", "DATA"), "--out", "repeat"]
    for name, value in (files | values).items():
        if name not in unused_options(options):
            flag = "--" + name.replace("_", "-")
            text = ",".join(map(_list_item, value)) if isinstance(value, tuple) else str(value)
            arguments += [f"{flag}={text}"] if text.startswith("-") else [flag, text]
    return shlex.join(arguments)


def _list_item(item: object) -> str:
    text = str(item)
    return '"{}"'.format(text.replace('"', '""')) if "," in text or '"' in text else text


def unused_options(options: Options) -> set[str]:
    """The settings of schemes that did not run."""
    unused = {
        "bootstraps": options.inner != "bootstrap",
        "folds": options.inner != "kfold",
        "repeats": options.inner != "kfold",
        "outer_folds": options.outer != "kfold",
        "outer_repeats": options.outer != "kfold",
        "permutations": not options.permutations,
    }
    return {name for name, is_unused in unused.items() if is_unused}


def versions() -> dict[str, str]:
    """Of the code that computes the numbers."""
    libraries = {name: import_module(name.lower()).__version__ for name in ("NumPy", "Numba")}
    return {"Prophet": predictor.__version__, "Python": platform.python_version(), **libraries}
