"""Predictors that travel: train on one whole cohort, and call another, by the commands that a user would type.

python -m benchmarks.cohorts [pairs] [further] [halves] [scales] [pooled] [time]

A refusal is scored as a guess. A figure is the mean over tasks of the mean over a task's pairs.
"""

import csv
import gzip
import io
import json
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, combinations, permutations
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import pandas as pd
from click.testing import CliRunner

from benchmarks.common import REFERENCE, heading, row
from predictor.options import Options
from predictor.predict import Mismatch, Predictor, build_predictor
from predictor.read import Table, read_table
from predictor.search import search
from predictor.study import build_dataset
from prophet_web.cli import main as prophet

COHORTS = REFERENCE / "cohorts"
FACTORS = (0.2, 0.5, 0.8, 0.9, 0.95, 1, 1.05, 1.1, 1.25, 2, 5)
WORK = TemporaryDirectory(prefix="prophet-cohorts-")


class Outcome(NamedTuple):
    error: float  # balanced
    is_refused: bool = False
    overclaim: float = np.nan  # the mean probability of the calls, less the share of them that were right


def path_of(cohort: str) -> Path:
    return COHORTS / f"{cohort}.tsv.gz"


@cache
def cells_of(cohort: str) -> np.ndarray:
    """The file's cells as text: the names, the classes, then a row for each gene."""
    with gzip.open(path_of(cohort), "rt") as file:
        return np.array([line.rstrip("\n").split("\t") for line in file], object)


def labels_of(cohort: str) -> np.ndarray:
    return cells_of(cohort)[1, 1:]


@cache
def trained(*cohorts: str) -> Path:
    folder = Path(WORK.name) / "+".join(cohorts)
    arguments = ["train", *(str(path_of(cohort)) for cohort in cohorts), "--out", str(folder), "--threads", "1"]
    run = CliRunner().invoke(prophet, arguments, catch_exceptions=False)
    if run.exit_code:
        raise SystemExit(run.stderr)
    return folder


def calls_of(predictor: Path, cohort: str, samples: Sequence[int], *flags: str) -> list[dict[str, str]] | None:
    """From a file of these samples, without their labels. None if it is refused."""
    cells = np.delete(cells_of(cohort)[:, [0, *np.add(samples, 1)]], 1, axis=0)
    path = Path(WORK.name) / "new.tsv"
    path.write_text("".join("\t".join(line) + "\n" for line in cells))
    run = CliRunner().invoke(prophet, ["predict", str(predictor), str(path), *flags], catch_exceptions=False)
    return None if run.exit_code else list(csv.DictReader(io.StringIO(run.stdout), delimiter="\t"))


def judge(predictor: Path, cohort: str, samples: Sequence[int] | None = None, *flags: str) -> Outcome:
    labels = labels_of(cohort)
    guess = 1 - 1 / len(set(labels))
    samples = range(len(labels)) if samples is None else samples
    calls = calls_of(predictor, cohort, samples, *flags)
    if calls is None:
        return Outcome(guess, is_refused=True)
    truth = labels[list(samples)]
    wrong = np.array(
        [call["predicted"] != label if call["predicted"] else guess for call, label in zip(calls, truth, strict=True)],
        float,
    )
    claimed = np.array([float(call["probability"] or 1 - guess) for call in calls])
    return Outcome(balanced_error(wrong, truth), False, float((claimed - (1 - wrong)).mean()))


def balanced_error(wrong: np.ndarray, labels: np.ndarray) -> float:
    return float(pd.Series(wrong).groupby(labels).mean().mean())


def skewed(labels: np.ndarray) -> Iterator[list[int]]:
    """The first 68 samples of one class (17 at least), and 15% of the whole from the others."""
    members = [np.flatnonzero(labels == name).tolist() for name in sorted(set(labels))]
    for large in members:
        if len(large) >= 17:
            most = min(len(large), 68)
            few = max(round(most * 15 / 85 / (len(members) - 1)), 1)
            yield [sample for samples in members for sample in samples[: most if samples is large else few]]


def one_class(labels: np.ndarray) -> Iterator[list[int]]:
    for name in sorted(set(labels)):
        if (labels == name).sum() >= 15:
            yield np.flatnonzero(labels == name).tolist()


def pair_figures(training: str, test: str) -> dict[str, float]:
    folder = trained(training)
    main, portable = folder / "predictor.json", folder / "portable-predictor.json"
    labels = labels_of(test)
    aligned = judge(main, test, None, "--align")
    uneven = [judge(main, test, samples, "--align") for samples in skewed(labels)]
    pure = [judge(main, test, samples, "--align") for samples in one_class(labels)]
    alone = judge(portable, test)
    # The whole file saves time, and may stand for its samples only if each gets the same call in a file of its own.
    if together := calls_of(portable, test, range(len(labels))):
        for sample in (0, len(labels) - 1):
            assert calls_of(portable, test, [sample]) in ([together[sample]], None), (training, test, sample)
    as_it_is = judge(main, test)
    return {
        "aligned": aligned.error,
        "skewed": float(np.mean([outcome.error for outcome in uneven])) if uneven else np.nan,
        "alone": alone.error,
        "aligned overclaim": aligned.overclaim,
        "alone overclaim": alone.overclaim,
        "mixed cohorts": 1 + len(uneven),
        "mixed refused": sum(outcome.is_refused for outcome in (aligned, *uneven)),
        "pure cohorts": len(pure),
        "pure refused": sum(outcome.is_refused for outcome in pure),
        "pure errors": sum(outcome.error for outcome in pure if not outcome.is_refused),
        "excess as it is": np.nan if as_it_is.is_refused else as_it_is.error - headline_of(folder),
    }


def headline_of(folder: Path) -> float:
    return json.loads((folder / "result.json").read_text())["error"]["balanced"]


def task_mean(figures: pd.DataFrame) -> pd.Series:
    return figures.groupby("task").mean(numeric_only=True).mean()


def report_pairs(title: str, pairs: pd.DataFrame) -> None:
    shown = ["aligned", "skewed", "alone", "aligned overclaim", "alone overclaim"]
    heading(title, "Trained on", "Called", *(name.capitalize() for name in shown))
    records = []
    for task, training, test in pairs.itertuples(index=False):
        records.append({"task": task} | pair_figures(training, test))
        row([training, test, *(float(records[-1][name]) for name in shown)])
    figures = pd.DataFrame(records)
    row(["Mean", "", *task_mean(figures)[shown]])
    gaps = task_mean(figures[shown[3:]].abs().assign(task=figures["task"]))
    totals = figures.sum(numeric_only=True)
    pure_error = totals["pure errors"] / (totals["pure cohorts"] - totals["pure refused"])
    accepted = figures["excess as it is"].dropna()
    print(
        f"\nA pair's mean probability is off by {gaps.iloc[0]:.3f} aligned, and by {gaps.iloc[1]:.3f} alone.\n"
        f"Aligning refused {totals['mixed refused']:.0f} of {totals['mixed cohorts']:.0f} cohorts of several classes, "
        f"and {totals['pure refused']:.0f} of {totals['pure cohorts']:.0f} of one class. "
        f"The rest of those erred at {pure_error:.3f}.\n"
        f"With no option, {len(accepted)} of {len(figures)} are accepted, "
        f"at most {max(accepted, default=0):.3f} over the headline."
    )


def listed_pairs() -> pd.DataFrame:
    if not COHORTS.exists():
        raise SystemExit(f"{COHORTS} is missing. docs/development.md says what PROPHET_REFERENCE_DIR should hold.")
    return pd.read_csv(COHORTS / "pairs.tsv", sep="\t")


def cohorts_by_task() -> dict[str, list[str]]:
    return {task: sorted({*own["train"], *own["test"]}) for task, own in listed_pairs().groupby("task", sort=False)}


def pairs() -> None:
    report_pairs("Balanced error on the other cohort", listed_pairs())
    peers = pd.read_csv(REFERENCE / "reference" / "cross_cohort.tsv", sep="\t")
    heading("The peers, on the genes common to both cohorts", "Peer", "Whole cohort", "Skewed")
    for peer, figures in peers.groupby("peer"):
        row([peer, *task_mean(figures)])


def further() -> None:
    """The pairs that the list leaves out."""
    known = set(listed_pairs().itertuples(index=False, name=None))
    others = [(task, *pair) for task, names in cohorts_by_task().items() for pair in permutations(names, 2)]
    report_pairs("Further pairs", pd.DataFrame([pair for pair in others if pair not in known]))


def halves() -> None:
    """One platform: train on half of a cohort, and align the other half whole, skewed, and one class at a time."""
    heading("Aligning the other half", "Cohort", "Mixed", "Refused", "One class", "Refused", "Error of the rest")
    totals = np.zeros(4, int)
    errors: list[float] = []
    for cohort in chain(*cohorts_by_task().values()):
        labels = labels_of(cohort)
        is_held = np.argsort(np.argsort(labels, kind="stable")) % 2 == 1
        held = np.flatnonzero(is_held)
        if not (classes := list(one_class(labels[held]))):
            continue
        part = build_dataset(read_table(path_of(cohort))).subset(~is_held)
        path = Path(WORK.name) / "half.json"
        build_predictor(search(part, Options(), threads=1), part).save(path)
        mixes = [list(range(len(held))), *skewed(labels[held])]
        mixed = [judge(path, cohort, held[rows].tolist(), "--align") for rows in mixes]
        pure = [judge(path, cohort, held[rows].tolist(), "--align") for rows in classes]
        rest = [outcome.error for outcome in pure if not outcome.is_refused]
        counts = [len(mixed), sum(outcome.is_refused for outcome in mixed), len(pure), len(pure) - len(rest)]
        row([cohort, *map(str, counts), float(np.mean(rest)) if rest else ""])
        totals += counts
        errors += rest
    row(["All", *map(str, totals), float(np.mean(errors))])


def scales() -> None:
    """A third of each training cohort is held out, and its values are multiplied."""
    heading("Error over the headline, or a refusal, by factor", "Cohort", *map(str, FACTORS))
    for cohort in listed_pairs()["train"].unique():
        table = read_table(path_of(cohort))
        dataset = build_dataset(table)
        is_held = np.argsort(np.argsort(dataset.y, kind="stable")) % 3 == 0
        part = dataset.subset(~is_held)
        result = search(part, Options(), threads=1)
        predictor = build_predictor(result, part)
        held = dataset.subset(is_held)
        errors = (
            error_on(predictor, Table(held.values * factor, held.genes, held.samples), held.labels)
            for factor in FACTORS
        )
        row([cohort, *("refused" if error is None else error - result.headline().estimate for error in errors)], 2)


def error_on(predictor: Predictor, table: Table, labels: Sequence[str]) -> float | None:
    try:
        return balanced_error(np.array(predictor.predict(table).calls) != labels, np.array(labels))
    except Mismatch:
        return None


def pooled() -> None:
    """Every three cohorts of a task, or every two where it has only three, and each cohort that is left."""
    heading("Training on several cohorts, and aligning another", "Trained on", "Called", "Together", "Each alone")
    for task, cohorts in cohorts_by_task().items():
        if len(cohorts) < 3:
            continue
        figures = []
        for several in combinations(cohorts, min(3, len(cohorts) - 1)):
            for test in sorted(set(cohorts) - set(several)):
                alone = float(np.mean([aligned_error(test, one) for one in several]))
                figures.append((aligned_error(test, *several), alone))
                row([", ".join(several), test, *figures[-1]])
        row([f"Mean of {task}", "", *np.mean(figures, axis=0)], 4)


@cache
def aligned_error(test: str, *training: str) -> float:
    return judge(trained(*training) / "predictor.json", test, None, "--align").error


def timing() -> None:
    """On RNA-seq counts, whose transform reads all 30,000 genes."""
    predictor = Predictor.load(trained("hnscc_kuriakose") / "predictor.json")
    table = read_table(path_of("hnscc_tcga"))
    random = np.random.default_rng(0)
    values = random.poisson(table.values[random.integers(len(table.samples), size=1000)]).astype(float)
    table = replace(table, values=values, samples=tuple(map(str, range(1000))), columns={})
    start = time.process_time()
    predictor.predict(table, align=True)
    print(
        f"\nAligning 1,000 samples of {len(table.genes):,} genes takes {time.process_time() - start:.2f} CPU seconds."
    )


PARTS: dict[str, Callable[[], None]] = {
    "pairs": pairs,
    "further": further,
    "halves": halves,
    "scales": scales,
    "pooled": pooled,
    "time": timing,
}

if __name__ == "__main__":
    with WORK:
        for part in sys.argv[1:] or ["pairs"]:
            PARTS[part]()
