import json
import subprocess
import sys

import pandas as pd
import pytest
from click.testing import CliRunner

from prophet_web.cli import main
from tests.helpers import matrix_text, shared, synthetic


def prophet(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def data(tmp_path):
    (tmp_path / "data.tsv").write_text(matrix_text(synthetic()))
    return tmp_path / "data.tsv"


def test_train_then_predict(data, tmp_path):
    out = tmp_path / "out"
    trained = prophet("train", data, "--out", out, "--zip")
    assert (trained.exit_code, trained.stdout) == (0, "")
    names = {"result.json", "candidates.tsv", "samples.tsv", "genes.tsv", "predictor.json", "report.html", "result.zip"}
    assert names <= {path.name for path in out.iterdir()}
    (tmp_path / "new.tsv").write_text(matrix_text(synthetic(seed=1)))
    predicted = prophet("predict", out / "predictor.json", tmp_path / "new.tsv", "--out", tmp_path / "calls")
    header, *rows = (line.split("\t") for line in predicted.stdout.splitlines())
    assert header[:4] == ["sample", "predicted", "probability", "flags"]
    assert sum(row[1] == label for row, label in zip(rows, synthetic().labels, strict=True)) >= 17
    saved = [line.rpartition("\t") for line in (tmp_path / "calls" / "predictions.tsv").read_text().splitlines()]
    assert [calls for calls, _, _ in saved] == predicted.stdout.splitlines()
    assert [truth for _, _, truth in saved] == ["true_class", *synthetic().labels]


def test_a_named_candidate_is_saved_in_place_of_the_winner(data, tmp_path):
    prophet("train", data, "--out", tmp_path, "--preset", "prophet", "--sizes", "5,9", "--candidate", "wilcoxon_9_som")
    saved = json.loads((tmp_path / "predictor.json").read_text())["model"]
    assert (saved["candidate"]["classifier"], len(saved["genes"])) == ("som", 9)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--sizes", "ten"], "'ten' is not a whole number"),
        (["--inner", "loo", "--outer", "bbc"], "scored by the bootstrap"),
        (["--labels", "absent.txt"], "does not exist"),
        (["--class-column", "stage"], "stage"),
    ],
)
def test_bad_input_gives_status_2_and_its_cause(data, tmp_path, arguments, cause):
    result = prophet("train", data, "--out", tmp_path / "out", *arguments)
    assert result.exit_code == 2
    assert cause in result.stderr
    assert not (tmp_path / "out").exists()


def test_inspect(data):
    assert json.loads(prophet("inspect", data, "--json").stdout)["classes"] == {"a": 10, "b": 10}
    assert "a (10), b (10)" in prophet("inspect", data).stdout


@pytest.mark.parametrize(("command", "absent"), [("--help", "numpy django"), ("train", "django celery sklearn")])
def test_commands_import_only_what_they_need(data, tmp_path, command, absent):
    arguments = [command] if command == "--help" else [command, str(data), "--out", str(tmp_path)]
    code = f"import sys, prophet_web.cli as cli; cli.main({arguments}, standalone_mode=False); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "click" in modules
    assert not set(absent.split()) & set(modules)


def test_the_candidates_table_matches_r_on_srbct(tmp_path):
    expected = pd.read_csv(shared("reference/srbct_train.loo.tsv"), sep="\t")
    grid = ["--rankers", "f-ratio,wilcoxon,sam", "--classifiers", "svm-linear,svm-rbf,dlda,pam"]
    prophet("train", shared("data/srbct_train.tsv.gz"), "--out", tmp_path, "--preset", "prophet", *grid)
    both = expected.merge(pd.read_csv(tmp_path / "candidates.tsv", sep="\t"))
    assert len(both) == len(expected)
    assert ((both.search_error * 63).round() - both.mistakes).abs().max() <= 1
