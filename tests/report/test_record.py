import hashlib
import json
import shlex
import shutil
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner

from predictor.report.study_text import transform_phrase
from predictor.transforms import RELATIVE, TRANSFORMS
from prophet_web.cli import main
from tests.helpers import matrix_text, synthetic
from tests.report.helpers import Run

SMALL = ["--classifiers", "dlda,knn", "--sizes", "2,9"]


def prophet(arguments):
    outcome = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert outcome.exit_code == 0, outcome.output


@pytest.mark.parametrize(
    "flags",
    [
        [],
        ["--panel-size", "4", "--operating-point", "specificity=0.8", "--learning-curve", "--outer-folds", "2"],
        ["--preset", "figs", "--bootstraps", "12", "--positive=-a $x", "--seed", "9", *SMALL],
        ["--preset", "prophet", "--transform", "rank", "--permutations", "2", "--candidate", "wilcoxon_2_knn", *SMALL],
        ["--genes", "my genes.txt", "--gene-sets", "sets.gmt", "--group-column", "none", "--outer-repeats", "2"],
    ],
)
def test_the_recorded_command_reproduces_the_result(tmp_path, monkeypatch, flags):
    monkeypatch.chdir(tmp_path)
    data = synthetic(shift=1, groups=tuple(f"p{index // 2}" for index in range(20)))
    text = matrix_text(replace(data, labels=tuple(("-a $x", "b's")[k] for k in data.y)))
    (tmp_path / "-it's data.tsv").write_text(text)
    (tmp_path / "my genes.txt").write_text("g00007\ng00001\ng00030\n")
    (tmp_path / "sets.gmt").write_text("set\tna\tg00001\tg00002\tg00007\n")
    prophet(["train", "./-it's data.tsv", "--out", "first", *flags])
    record = json.loads((tmp_path / "first/record.json").read_text())
    assert record["inputs"]["data"]["sha256"] == hashlib.sha256(text.encode()).hexdigest()
    if "--genes" in flags:
        shutil.copy("first/given-genes.txt", ".")
    prophet(shlex.split(record["command"])[1:])
    for name in ("result.json", "candidates.tsv", "samples.tsv", "predictor.json"):
        assert (tmp_path / "repeat" / name).read_text() == (tmp_path / "first" / name).read_text()
    assert (tmp_path / "repeat/enrichment.tsv").exists() == ("--gene-sets" in flags)


def test_the_recorded_command_names_every_cohorts_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for seed, name in enumerate(("north.tsv", "south.tsv")):
        (tmp_path / name).write_text(matrix_text(synthetic(seed=seed)))
    prophet(["train", "north.tsv", "south.tsv", "--out", "first", *SMALL])
    prophet(shlex.split(json.loads((tmp_path / "first/record.json").read_text())["command"])[1:])
    assert (tmp_path / "repeat/result.json").read_text() == (tmp_path / "first/result.json").read_text()
    assert "Prophet result for north.tsv and south.tsv" in (tmp_path / "first/report.html").read_text("utf-8")


def test_the_methods_name_what_ran_and_nothing_else(run, tmp_path):
    data = synthetic(groups=tuple(f"p{index // 2}" for index in range(20)))
    data.values[0, 0] = np.nan
    other = Run.of(
        data, tmp_path, preset="figs", bootstraps=15, transform="log2", rankers="t-test", classifiers="knn", seed=5
    )
    first, second = run.text("methods.txt"), other.text("methods.txt")
    for phrase in ("16 a, 12 b", "the F-ratio", "2, 10 and 30 genes", "DLDA", "balanced error", "4 permutations"):
        assert phrase in first
        assert phrase not in second
    for phrase in ("seed 5", "log2(x + 1)", "gaps", "10 groups", "higher in b", "discretised", "15 resamples", "Efron"):
        assert phrase in second
        assert phrase not in first


@pytest.mark.parametrize("transform", TRANSFORMS)
def test_every_transform_has_its_words(transform):
    phrase = transform_phrase(replace(synthetic(), reference_genes=("g00001",)), transform)
    assert ("g00001" in phrase) == (transform in RELATIVE)
