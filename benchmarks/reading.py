"""Reading against `pandas.read_csv`, in CPU time, and memory against the size of the matrix.

With --large it also reads ten times as many values (needs 1 GB of disk).
"""

import gzip
import resource
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd

from predictor.read import read_table
from predictor.study import describe

GENES, SAMPLES, DISTINCT_ROWS = 20_000, 500, 500
# name -> number format, separator, share of gaps
KINDS = {
    "counts": ("d", "\t", 0.0),
    "5 decimals": (".5f", "\t", 0.0),
    "5 decimals, 1% gaps": (".5f", "\t", 0.01),
    "5 decimals, CSV": (".5f", ",", 0.0),
    "17 digits": (".17g", "\t", 0.0),
}


def write(path: Path, n_genes: int, n_samples: int, form: str, separator: str, gaps: float) -> None:
    random = np.random.default_rng(0)
    shape = (DISTINCT_ROWS, n_samples)
    values = random.poisson(50, shape) if form == "d" else random.normal(8, 2, shape)
    rows = [separator.join("NA" if random.random() < gaps else format(x, form) for x in row) for row in values.tolist()]
    with path.open("w") as file:
        print("gene", *(f"s{index}" for index in range(n_samples)), sep=separator, file=file)
        for gene in range(n_genes):
            print(f"g{gene}", rows[gene % DISTINCT_ROWS], sep=separator, file=file)


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def compare(name: str, path: Path, separator: str) -> None:
    readers = partial(read_table, path), partial(pd.read_csv, path, sep=separator, index_col=0)
    # In turns, so that a busy spell slows both.
    ours, theirs = np.median([[seconds(reader) for reader in readers] for _ in range(7)], axis=0)
    print(f"{name:22} {ours:5.2f} s  pandas {theirs:5.2f} s  ratio {ours / theirs:.2f}", flush=True)


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def footprint(path: Path) -> str:
    before, start = peak_megabytes(), time.process_time()
    table = read_table(path)
    read = f"read {time.process_time() - start:.1f} s, +{peak_megabytes() - before:,.0f} MB"
    describe(table)
    checked = f"{time.process_time() - start:.1f} s, +{peak_megabytes() - before:,.0f} MB"
    return f"{table.values.size:,} values ({table.values.nbytes / 2**20:,.0f} MB): {read}; with the check {checked}"


def main(folder: Path, large: bool) -> None:
    path, packed = folder / "matrix.txt", folder / "matrix.txt.gz"
    # Memory comes first: a child process starts with its parent's peak.
    for n_genes, n_samples in [(GENES, SAMPLES), (5 * GENES, 2 * SAMPLES)][: 1 + large]:
        write(path, n_genes, n_samples, *KINDS["5 decimals"])
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            print(fresh.submit(footprint, path).result(), flush=True)
    for name, (form, separator, gaps) in KINDS.items():
        write(path, GENES, SAMPLES, form, separator, gaps)
        compare(name, path, separator)
        if name == "counts":
            with path.open("rb") as plain, gzip.open(packed, "wb", compresslevel=1) as file:
                shutil.copyfileobj(plain, file)
            compare("counts, gzipped", packed, separator)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), "--large" in sys.argv)
