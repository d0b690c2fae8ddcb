"""`prophet predict`, from a refusal to a validated, saved alignment."""

import json

from click.testing import CliRunner

from predictor.study import build_dataset
from prophet_web.cli import main
from tests.helpers import matrix_text
from tests.predict.helpers import study, trained, without


def test_a_refusal_names_the_remedy_and_the_remedy_works(tmp_path):
    def predict(predictor, *arguments):
        return CliRunner().invoke(main, ["predict", str(predictor), str(tmp_path / "new.tsv"), *map(str, arguments)])

    trained().save(tmp_path / "predictor.json")
    absent = trained().model.genes[:12]
    (tmp_path / "new.tsv").write_text(matrix_text(build_dataset(without(study("counts", seed=1), absent))))
    out = tmp_path / "out"

    refused = predict(tmp_path / "predictor.json", "--out", out)
    assert refused.exit_code == 2 and not refused.stdout
    assert refused.stderr.index("--align") < refused.stderr.index("--allow-missing-genes")
    assert "portable" not in refused.stderr  # there is none beside this predictor
    assert tuple((out / "absent-genes.txt").read_text().split()[1:]) == absent

    aligned = predict(tmp_path / "predictor.json", "--align", "--prevalence", "15%", "--out", out)
    assert "Validation: balanced error 0% " in aligned.stderr
    summary = json.loads((out / "prediction.json").read_text())
    assert summary["route"] == "aligned" and summary["alignment"]["data_type"] == "counts"
    assert summary["validation"]["predictive_values"]["prevalence"] == 0.15
    assert predict(out / "aligned-predictor.json", "--prevalence", "0.15").stdout == aligned.stdout
