import io
import logging
import zipfile

import pytest
from django.test import Client

from jobs.models import Job
from jobs.urls import job_patterns
from prophet_web.logs import RedactingFormatter
from tests.helpers import matrix_text, synthetic
from tests.jobs.conftest import download, job_of, state, stored_files, upload


def unzipped(client, secret):
    archive = zipfile.ZipFile(io.BytesIO(download(client, secret, "result.zip")))
    return {name: archive.read(name) for name in archive.namelist()}


def test_read_only_link_gets_no_training_values_and_no_owner_id(client, train):
    job = train(classifiers="knn", sizes="2,5,10")
    for size in (2, 5, 10):
        client.post(f"{job.owner_path}predictors", {"candidate": f"f-ratio_{size}_knn"})
    private = [name for name in unzipped(client, job.owner_id) if name.startswith("predictor")]
    assert len(private) == 3
    for name in [*private, "inputs/data", "../dataset.npz", "./predictor.json", "plots/../predictor.json"]:
        for base in (job.view_path, f"/api/v1/jobs/{job.view_id}/"):
            assert client.get(f"{base}files/{name}").status_code in (403, 404)

    seen = unzipped(client, job.view_id)
    assert not seen.keys() & set(private) and {"panel-predictor.json", "portable-predictor.json"} <= seen.keys()
    seen |= {path: client.get(path).content for path in (job.view_path, f"/api/v1/jobs/{job.view_id}")}
    values = {f"{value:.6f}"[:-1].encode() for value in synthetic().values[:, :5].flat}
    assert any(value in download(client, job.owner_id, "predictor.json") for value in values)
    for name, content in seen.items():
        assert job.owner_id.encode() not in content, name
        assert sum(value in content for value in values) < 5, name


def test_stored_flag_does_not_release_a_map_of_the_samples(client, train):
    job = train(classifiers="som", sizes="5")
    Job.objects.update(predictors=[saved | {"holds_training_values": False} for saved in job.predictors])
    assert client.get(f"{job.view_path}files/predictor.json").status_code == 403
    assert "predictor.json" not in unzipped(client, job.view_id)
    assert "only the owner can download it" in client.get(job.view_path).text


def test_only_the_owner_learns_why_a_job_failed(client, train):
    job = train(data=upload(matrix_text(synthetic()).replace("g00007\t", "g00007\tJane Doe")))
    for route in ("/jobs/{}/", "/jobs/{}/progress", "/api/v1/jobs/{}"):
        assert "Jane Doe" in client.get(route.format(job.owner_id)).text
        assert "Jane Doe" not in client.get(route.format(job.view_id)).text


def test_read_only_link_may_have_a_predictor_without_training_values(client, train):
    job = train(classifiers="dlda")
    assert download(client, job.view_id, "predictor.json") == unzipped(client, job.view_id)["predictor.json"]


def test_read_only_link_changes_nothing(client, train):
    job = train()
    before = Job.objects.values().get()
    open_to_viewers = {"", "progress", "files/<path:name>", "predict-example"}
    for route in {str(pattern.pattern) for pattern in job_patterns} - open_to_viewers:
        statuses = {
            send(job.view_path + route.replace("<int:number>", "1")).status_code for send in (client.get, client.post)
        }
        assert statuses == {403, 405}, route
    api = f"/api/v1/jobs/{job.view_id}"
    assert {client.post(f"{api}/cancel").status_code, client.post(f"{api}/predictors").status_code} == {403}
    assert client.delete(api).status_code == 403
    assert Job.objects.values().get() == before


def test_read_only_link_does_not_show_the_check_page_or_the_email(client, settings):
    settings.EMAIL_ENABLED = True
    job = job_of(client.post("/", {"data": upload(), "email": "private@example.org"}))
    page = Client().get(job.view_path).text
    assert "No result yet" in page and job.owner_id not in page and "private@" not in page


def test_prediction_made_with_the_owner_id_does_not_hold_it(client, train):
    job = train()
    prediction = job_of(client.post("/predict/", {"data": upload(), "job": job.owner_id}))
    assert prediction.state == "done"
    everything = [client.get(prediction.owner_path).content, str(state(client, prediction)).encode()]
    everything += [*unzipped(client, prediction.owner_id).values(), str(Job.objects.values().last()).encode()]
    assert not any(job.owner_id.encode() in content for content in everything)
    assert job.view_id not in client.get(prediction.view_path).text


def test_delete_removes_every_file_and_spares_a_rerun(client, train, settings):
    job = train()
    rerun = job_of(client.post(f"{job.owner_path}rerun"))
    assert client.delete(f"/api/v1/jobs/{job.owner_id}").status_code == 204
    assert client.get(job.view_path).status_code == 404
    assert job_of(client.post(f"{rerun.owner_path}revise", {"start": "yes", "transform": "rank"})).state == "done"
    client.post(f"{rerun.owner_path}delete")
    assert stored_files(settings) == []


def test_only_this_browser_lists_its_jobs(client):
    job = job_of(client.post("/", {"data": upload()}))
    assert job.owner_id in client.get("/jobs/").text
    Client().post("/api/v1/train", {"data": upload(), "sizes": "2"})
    assert "No jobs yet" in Client().get("/jobs/").text


@pytest.mark.parametrize("path", ["/", "/example", "/predict/"])
def test_forms_need_their_token(path):
    assert Client(enforce_csrf_checks=True).post(path, {"data": upload()}).status_code == 403


def test_pages_forbid_inline_code_and_keep_links_to_themselves(client, train):
    headers = client.get(train().owner_path).headers
    assert "default-src 'none'" in headers["Content-Security-Policy"]
    assert "unsafe" not in headers["Content-Security-Policy"]
    assert headers["Referrer-Policy"] == "same-origin" and "private" in headers["Cache-Control"]


def test_markup_in_names_stays_text(client):
    text = matrix_text(synthetic()).replace("\ta", "\t<i>a<!--slot:rerun-->")
    job = job_of(client.post("/", {"data": upload(text, "<i>{{ 1 }}.tsv")}))
    pages = [client.get(job.owner_path).text]
    client.post(f"{job.owner_path}revise", {"start": "yes", "preset": "figs", "classifiers": "dlda", "sizes": "2"})
    pages += [client.get(path).text for path in (job.owner_path, "/jobs/", "/predict/")]
    assert "Result for" in pages[1]
    assert all("&lt;i&gt;" in page and "<i>" not in page for page in pages)


def test_log_hides_links_even_in_tracebacks():
    secret = "0123456789abcdef" * 2
    error = (ValueError, ValueError(secret), None)
    record = logging.LogRecord("x", logging.ERROR, "", 0, "GET /jobs/%s/", (secret[:-2] + "?",), error)
    assert secret[:12] not in RedactingFormatter().format(record)
