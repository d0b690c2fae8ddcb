"""Reading against `pandas.read_csv`, in CPU time, and memory against the size of the matrix.

With --large it also reads ten times as many values (needs 1 GB of disk).
"""

import gzip
import resource
import shutil
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from predictor.read import read_table
from predictor.study import describe

GENES = 20_000
SAMPLES = 500
DISTINCT_VALUES = 100_000


class Kind(NamedTuple):
    form: str = ".5f"
    separator: str = "\t"
    gaps: float = 0.0
    after_each: str = ""  # text after each value
    before: str = ""  # text after the id
    last: str = ""
    decimal: str = "."
    quote: str = ""  # around each value
    in_rows: bool = False


KINDS = {
    "counts": Kind("d"),
    "5 decimals": Kind(),
    "17 digits": Kind(".17g"),
    "20% gaps": Kind(gaps=0.2),
    "decimal commas": Kind(separator=";", decimal=","),
    "spaces": Kind(separator=" "),
    "all quoted": Kind(separator=",", quote='"'),
    "text on both sides": Kind(separator=",", before='"kinase, putative"', last="protein_coding"),
    "a call for each value": Kind(".1f", after_each="P"),
    "samples in rows": Kind(last="tumor", in_rows=True),
}


def cells_of(kind: Kind, n_columns: int) -> list[list[str]]:
    random = np.random.default_rng(0)
    shape = (DISTINCT_VALUES // n_columns, n_columns)
    values = random.poisson(50, shape) if kind.form == "d" else random.normal(8, 2, shape)
    cells = [["NA" if random.random() < kind.gaps else format(x, kind.form) for x in row] for row in values.tolist()]
    return [[kind.quote + cell.replace(".", kind.decimal) + kind.quote for cell in row] for row in cells]


def write(path: Path, n_genes: int, n_samples: int, kind: Kind) -> None:
    def line(before: str, cells: list[str], after_each: str, last: str) -> str:
        middle = [f"{cell}{kind.separator}{after_each}" for cell in cells] if kind.after_each else cells
        return kind.separator.join([before] * bool(kind.before) + middle + [last] * bool(kind.last))

    n_rows, n_columns = (n_samples, n_genes) if kind.in_rows else (n_genes, n_samples)
    rows = [line(kind.before, cells, kind.after_each, kind.last) for cells in cells_of(kind, n_columns)]
    header = line("about", [f"c{index}" for index in range(n_columns)], "call", "class" if kind.in_rows else "type")
    with path.open("w") as file:
        print("sample" if kind.in_rows else "gene", header, sep=kind.separator, file=file)
        for row in range(n_rows):
            print(f"r{row}", rows[row % len(rows)], sep=kind.separator, file=file)


def write_long(path: Path) -> None:
    text = "".join(f"@\tg{gene}\t{cell}\n" for gene, cell in enumerate(cells_of(Kind(), GENES)[0]))
    with path.open("w") as file:
        file.write("sample\tgene\tvalue\n")
        file.writelines(text.replace("@", f"s{sample}") for sample in range(SAMPLES))


def write_zip(path: Path) -> None:
    text = "".join(f"g{gene}\t{cell}\n" for gene, cell in enumerate(cells_of(Kind("d"), GENES)[0]))
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for sample in range(SAMPLES):
            archive.writestr(f"s{sample}.txt", "gene\tcount\n" + text)


def read_zip(path: Path) -> pd.DataFrame:
    with zipfile.ZipFile(path) as archive:
        return pd.concat(
            [pd.read_csv(archive.open(name), sep="\t", index_col=0) for name in archive.namelist()], axis=1
        )


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def compare(name: str, path: Path, peer: Callable[[Path], object]) -> None:
    readers = partial(read_table, path), partial(peer, path)
    # In turns, so that a busy spell slows both.
    ours, theirs = np.median([[seconds(reader) for reader in readers] for _ in range(3)], axis=0)
    print(f"{name:22} {ours:5.2f} s  pandas {theirs:5.2f} s  ratio {ours / theirs:.2f}", flush=True)


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def footprint(path: Path) -> str:
    before = peak_megabytes()
    start = time.process_time()
    table = read_table(path)
    read = f"read {time.process_time() - start:.1f} s, +{peak_megabytes() - before:,.0f} MB"
    describe(table)
    checked = f"{time.process_time() - start:.1f} s, +{peak_megabytes() - before:,.0f} MB"
    return f"{table.values.size:,} values ({table.values.nbytes / 2**20:,.0f} MB): {read}; with the check {checked}"


def main(folder: Path, large: bool) -> None:
    path = folder / "matrix.txt"
    packed = folder / "matrix.txt.gz"
    # Memory comes first: a child process starts with its parent's peak.
    for n_genes, n_samples in [(GENES, SAMPLES), (5 * GENES, 2 * SAMPLES)][: 1 + large]:
        write(path, n_genes, n_samples, Kind())
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            print(fresh.submit(footprint, path).result(), flush=True)
    for name, kind in KINDS.items():
        write(path, GENES, SAMPLES, kind)
        peer = partial(pd.read_csv, sep=kind.separator, decimal=kind.decimal, index_col=0)
        compare(name, path, peer)
        if name == "counts":
            with path.open("rb") as plain, gzip.open(packed, "wb", compresslevel=1) as file:
                shutil.copyfileobj(plain, file)
            compare("counts, gzipped", packed, peer)
    write_long(path)
    compare("long table", path, partial(pd.read_csv, sep="\t"))
    write_zip(path)
    compare("zip of 500 files", path, read_zip)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), "--large" in sys.argv)
