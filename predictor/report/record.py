"""What it takes to repeat a run: options, versions, checksums and the command line."""

import platform
import shlex
from importlib import import_module
from typing import Any

import predictor
from predictor.options import Options
from predictor.report.contents import GIVEN_GENES
from predictor.report.findings import Findings
from predictor.report.summary import columns_summary


def run_record(findings: Findings) -> dict[str, Any]:
    options = findings.result.options
    inputs = findings.dataset.sources | findings.annotation.sources
    return {
        "command": command_line(options, {role: source["name"] for role, source in inputs.items()}),
        "seed": options.seed,
        "inputs": inputs,
        "data_type": findings.dataset.data_type,
        "columns": columns_summary(findings.dataset),
        "versions": versions(),
        "options": options.to_dict(),
    }


def command_line(options: Options, files: dict[str, str]) -> str:
    """It spells out what the preset filled in, so it still holds if a later release retunes the preset."""
    # Several cohorts have the roles "data", "data 2" and so on.
    paths = [(role.split()[0], f"./{name}" if name.startswith("-") else name) for role, name in files.items()]
    data = [path for role, path in paths if role == "data"]
    values = options.to_dict() | ({"genes": GIVEN_GENES} if options.genes else {})
    left_out = {"data", *options.unused_settings, *([] if options.permutations else ["permutations"])}
    arguments = ["prophet", "train", *(data or ["DATA"]), "--out", "repeat"]
    for name, value in (*paths, *values.items()):
        if name not in left_out:
            arguments += _flag(name, value)
    return shlex.join(arguments)


def _flag(name: str, value: object) -> list[str]:
    flag = "--" + name.replace("_", "-")
    if value is True:
        return [flag]
    text = ",".join(map(_list_item, value)) if isinstance(value, tuple) else str(value)
    return [f"{flag}={text}"] if text.startswith("-") else [flag, text]


def _list_item(item: object) -> str:
    text = str(item)
    return '"{}"'.format(text.replace('"', '""')) if "," in text or '"' in text else text


def versions() -> dict[str, str]:
    """Of the code that computes the numbers."""
    libraries = {name: import_module(name.lower()).__version__ for name in ("NumPy", "Numba")}
    return {"Prophet": predictor.__version__, "Python": platform.python_version(), **libraries}
