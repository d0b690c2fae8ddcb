import io
import json
import zipfile

import pytest

from jobs.models import Job
from predictor.options import SPECS
from tests.helpers import matrix_text, synthetic
from tests.jobs.conftest import download, state, stored_files, upload


def predict(client, data=None, **fields):
    response = client.post("/api/v1/predict", {"data": data or upload(), **fields})
    assert response.status_code == 202, response.content
    return Job.objects.get(owner_id=response.json()["id"])


def test_finished_search_gives_its_result_and_files(client, train):
    job = train()
    answer = state(client, job)
    assert (answer["state"], answer["progress"]) == ("done", 1)
    assert answer["result"] == json.loads(download(client, job.owner_id, "result.json"))
    assert {"candidates.tsv", "samples.tsv", "genes.tsv", "predictor.json", "report.html"} <= set(answer["files"])
    assert download(client, job.owner_id, "plots/roc.png").startswith(b"\x89PNG")
    names = zipfile.ZipFile(io.BytesIO(download(client, job.owner_id, "result.zip"))).namelist()
    assert sorted(names) == state(client, job)["files"]


def test_schema_offers_every_option(client):
    body = client.get("/api/v1/openapi.json").json()["paths"]["/api/v1/train"]["post"]["requestBody"]
    assert SPECS.keys() <= body["content"]["multipart/form-data"]["schema"]["properties"].keys()


def test_lists_may_be_repeated_or_joined_with_commas(train, broker):
    broker.is_paused = True
    assert train(classifiers=["pam", "knn"]).options == train(classifiers="knn,pam").options


def test_gene_list_may_be_a_file_or_text(client, train):
    for genes in ("g00001,g00007", upload("g00007\ng00001\n", "genes.txt")):
        assert sorted(state(client, train(genes=genes, rankers=""))["result"]["best"]["genes"]) == ["g00001", "g00007"]


@pytest.mark.parametrize(
    ("fields", "field", "words"),
    [
        ({"data": ""}, "data", "Choose the file"),
        ({"data": "study.tsv"}, "data", "must be a file"),
        ({"data": upload("")}, "data", "empty"),
        ({"seed": upload("1")}, "seed", "must be text"),
        ({"sizes": "ten"}, "sizes", "'ten' is not a whole number"),
        ({"inner": "loo", "outer": "bbc"}, "outer", "scored by the bootstrap"),
        ({"rankers": "given"}, "genes", "there is no list"),
        ({"email": "a@example.org\nBcc: b@example.org"}, "email", "valid email"),
        ({"colour": "red"}, None, "no option called 'colour'"),
    ],
)
def test_bad_request_is_refused_before_anything_is_stored(client, settings, fields, field, words):
    response = client.post("/api/v1/train", {"data": upload(), **fields})
    assert (response.status_code, response.json()["field"]) == (400, field)
    assert words in response.json()["message"]
    assert not Job.objects.exists() and not stored_files(settings)


def test_broken_file_fails_its_job_with_the_line(client, train):
    answer = state(client, train(data=upload(matrix_text(synthetic()) + "short\t1\n")))
    assert answer["state"] == "failed" and "line 63" in answer["message"].lower()


def test_errors_of_routing_are_json_too(client):
    for response, status in [(client.get("/api/v1/train"), 405), (client.get("/api/v1/none"), 404)]:
        assert response.status_code == status and response.json()["message"]


def test_other_sites_cannot_start_jobs(client):
    response = client.post("/api/v1/train", {"data": upload()}, headers={"Origin": "https://elsewhere.example"})
    assert response.status_code == 403


def test_stored_and_uploaded_predictors_agree(client, train):
    job = train()
    file = upload(download(client, job.owner_id, "predictor.json").decode(), "predictor.json")
    stored, uploaded = predict(client, job=job.view_id), predict(client, predictor=file)
    assert len(state(client, stored)["result"]["predictions"]) == 20
    assert state(client, stored)["result"]["predictions"] == state(client, uploaded)["result"]["predictions"]


def test_saved_candidate_predicts_as_if_named_from_the_start(client, train):
    job = train(classifiers="dlda,knn")
    candidate = next(
        name for name in ("f-ratio_2_knn", "f-ratio_5_knn", "f-ratio_2_dlda") if not job.predictor_of(name)
    )
    url = f"/api/v1/jobs/{job.owner_id}/predictors"
    saved = client.post(url, {"candidate": candidate}, content_type="application/json")
    assert saved.status_code == 201 and "automatic choice" in saved.json()["message"]
    assert client.post(url, {"candidate": candidate}).json() == saved.json()
    assert client.post(url, {"candidate": "../x"}).status_code == 400

    named = train(classifiers="dlda,knn", candidate=candidate)
    later, at_once = predict(client, job=job.view_id, candidate=candidate), predict(client, job=named.view_id)
    assert state(client, later)["result"] == state(client, at_once)["result"]


def test_prediction_needs_exactly_one_finished_predictor(client, train, broker):
    finished = train()
    broker.is_paused = True
    both = {"job": finished.view_id, "predictor": upload("{}")}
    for fields in ({}, both, {"job": "0" * 32}, {"job": train().view_id}, {"job": finished.view_id, "candidate": "x"}):
        assert client.post("/api/v1/predict", {"data": upload(), **fields}).status_code == 400


def test_no_does_not_override_a_refusal(client, train):
    job, rows = train(), matrix_text(synthetic()).splitlines(keepends=True)
    for answer, ends in (("no", "failed"), ("true", "done")):
        gene = state(client, job)["result"]["best"]["genes"][0]
        cut = upload("".join(row for row in rows if not row.startswith(gene)))
        assert predict(client, cut, job=job.view_id, allow_missing_genes=answer).state == ends


def test_prediction_says_so_if_its_search_was_deleted_meanwhile(client, train, broker):
    job = train()
    broker.is_paused = True
    prediction = predict(client, job=job.view_id)
    client.delete(f"/api/v1/jobs/{job.owner_id}")
    broker.resume()
    assert "has been deleted" in state(client, prediction)["message"]


def test_cancel_leaves_a_finished_job_alone(client, train):
    assert client.post(f"/api/v1/jobs/{train().owner_id}/cancel").json()["state"] == "done"
