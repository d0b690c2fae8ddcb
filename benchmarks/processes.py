"""Timing whole processes, ours and R's."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from predictor.dataset import Dataset


class Usage(NamedTuple):
    cpu: float
    wall: float
    megabytes: float


# A child's peak memory starts from its parent's, so a small process in between does the measuring.
_MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
"""


def prophet(*arguments: object, **environment: str) -> Usage:
    command = [sys.executable, "-Sc", _MEASURE, str(Path(sys.executable).with_name("prophet")), *map(str, arguments)]
    environment["PYTHONDONTWRITEBYTECODE"] = ""  # an installed program has its bytecode
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)
    if done.returncode:
        raise SystemExit(done.stderr)
    cpu, megabytes = map(float, done.stdout.split())
    return Usage(cpu, time.perf_counter() - start, megabytes)


def train(data: Path, *arguments: object, **environment: str) -> Usage:
    with tempfile.TemporaryDirectory() as out:
        return prophet("train", data, "--out", out, *arguments, **environment)


def r_seconds(script: str, *arguments: object) -> float:
    command = ["Rscript", str(Path(__file__).with_name("peers") / script), *map(str, arguments)]
    one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    return float(subprocess.run(command, capture_output=True, text=True, check=True, env=one_thread).stdout)


def write_matrix(dataset: Dataset, path: Path) -> Path:
    with path.open("w") as file:
        file.write("\t".join(("#NAME", *dataset.samples)) + "\n" + "\t".join(("#CLASS", *dataset.labels)) + "\n")
        line = "%s" + "\t%.4f" * len(dataset.samples) + "\n"
        for gene, values in zip(dataset.genes, dataset.values.T, strict=True):
            file.write(line % (gene, *values.tolist()))
    return path
