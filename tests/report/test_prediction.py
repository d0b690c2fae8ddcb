import csv
import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics

from predictor.predict import Predictor
from predictor.read import read_table
from predictor.report import predictions_tsv, write_prediction
from tests.helpers import matrix_text, synthetic
from tests.predict.helpers import study, trained, without
from tests.report.helpers import Page

NEW = synthetic((20, 15), shift=0.7, seed=5)
NEW = replace(NEW, samples=tuple(f"new{index}" for index in range(35)))


@pytest.fixture
def predict(run, tmp_path):
    def predict(text):
        (tmp_path / "new.tsv").write_text(text)
        prediction = Predictor.load(run.folder / "predictor.json").predict(read_table(tmp_path / "new.tsv"))
        write_prediction(prediction, tmp_path)
        summary = json.loads((tmp_path / "prediction.json").read_text())
        return prediction, summary, Page((tmp_path / "page.html").read_text("utf-8"))

    return predict


def test_external_validation_matches_scikit_learn(predict, tmp_path):
    prediction, summary, page = predict(matrix_text(NEW))
    validation, truth = summary["validation"], NEW.labels
    assert validation["error"]["estimate"] == pytest.approx(1 - metrics.accuracy_score(truth, prediction.calls))
    assert validation["error"]["balanced"] == pytest.approx(
        1 - metrics.balanced_accuracy_score(truth, prediction.calls)
    )
    assert validation["confusion"] == metrics.confusion_matrix(truth, prediction.calls).tolist()
    area = metrics.roc_auc_score(NEW.y, prediction.probabilities[:, 1])
    assert validation["per_class"]["b"]["auc"]["estimate"] == pytest.approx(area)
    assert f"{validation['n_wrong']} of 35 labelled samples" in page.text
    assert all((tmp_path / link.removeprefix("files/")).is_file() for link in page.links)


def test_unlabelled_samples_get_calls_and_no_validation(predict):
    lines = matrix_text(NEW).splitlines(keepends=True)
    prediction, summary, page = predict("".join([lines[0], *lines[2:]]))
    header, *rows = csv.reader(predictions_tsv(prediction).splitlines(), delimiter="\t")
    assert header == ["sample", "predicted", "probability", "flags", "a", "b"]
    assert [tuple(row[:2]) for row in rows] == list(zip(NEW.samples, prediction.calls, strict=True))
    assert all(row[2] == row[header.index(row[1])] for row in rows)
    assert "validation" not in summary
    assert "External validation" not in page.text


def test_blank_foreign_and_training_samples_are_left_out_of_the_validation(predict, run):
    values = NEW.values.copy()
    values[0, :50], values[1] = np.nan, run.dataset.values[0]
    _, summary, page = predict(matrix_text(replace(NEW, values=values, labels=("a", "a", "other", *NEW.labels[3:]))))
    assert summary["predictions"][0]["predicted"] is None
    assert summary["validation"]["n_samples"] == 32
    assert "Left out: 3 samples" in page.text


def test_calls_past_those_laid_out_are_on_the_page_for_its_search(predict, tmp_path, monkeypatch):
    monkeypatch.setattr("predictor.report.pages.MOST_ROWS", 34)
    prediction, _, _ = predict(matrix_text(NEW))
    assert f'[[["new34","{prediction.calls[34]}",' in (tmp_path / "page.html").read_text("utf-8")


def test_samples_of_one_class_get_no_verdict_or_roc(predict):
    _, summary, page = predict(matrix_text(replace(NEW, labels=("a",) * 35)))
    assert summary["validation"]["per_class"]["a"]["auc"] is None
    assert "all of one class" in page.text
    assert "than the baseline" not in page.text


def test_predicting_into_the_results_folder_replaces_none_of_its_files(predict, run, tmp_path):
    prediction, _, _ = predict(matrix_text(NEW))
    folder = shutil.copytree(run.folder, tmp_path / "result")
    before = {path: path.read_bytes() for path in folder.rglob("*.*")}
    write_prediction(prediction, folder, for_site=False)
    assert {path: path.read_bytes() for path in before} == before
    assert "External validation" in (folder / "predictions.html").read_text("utf-8")


def test_a_validation_leads_with_the_trainings_metric_and_its_table_has_the_true_class(predict, tmp_path):
    prediction, summary, page = predict(matrix_text(NEW))
    rows = list(csv.DictReader((tmp_path / "predictions.tsv").read_text().splitlines(), delimiter="\t"))
    assert "true_class" not in predictions_tsv(prediction)
    assert tuple(row["true_class"] for row in rows) == NEW.labels
    assert summary["validation"]["error"]["metric"] == prediction.predictor.headline.metric
    assert summary["validation"]["brier"] == pytest.approx(
        metrics.brier_score_loss(NEW.y, prediction.probabilities[:, 1])
    )
    assert (summary["data"]["name"], summary["route"]) == ("new.tsv", "as-trained")
    assert "from new.tsv" in page.text and "Calibration slope" in page.text


@pytest.mark.parametrize(("classifier", "for_owner", "is_saved"), [("knn", 1, 1), ("knn", 0, 0), ("dlda", 0, 1)])
def test_an_alignment_is_saved_unless_that_would_give_away_training_values(tmp_path, classifier, for_owner, is_saved):
    predictor = trained(classifiers=classifier)
    prediction = predictor.predict(without(study("raw", seed=1), predictor.model.genes[:12]), align=True)
    write_prediction(prediction, tmp_path, predictor_name="<b>mine</b>", for_owner=for_owner)
    page = Page((tmp_path / "page.html").read_text("utf-8"))
    assert (tmp_path / "aligned-predictor.json").exists() == is_saved
    assert all((tmp_path / link.removeprefix("files/")).is_file() for link in page.links)
    assert "<b>mine</b>" in page.text and "aligned as one cohort" in page.text
    assert tuple((tmp_path / "absent-genes.txt").read_text().split()[1:]) == predictor.model.genes[:12]
