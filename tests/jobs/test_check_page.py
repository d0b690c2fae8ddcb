"""What the check page shows of a study, and how it is corrected there."""

from dataclasses import replace

from jobs.models import Job
from tests.helpers import matrix_text, synthetic
from tests.jobs.conftest import QUICK, job_of, state, upload
from tests.jobs.pages import other_lab, send_form, sheet, without_labels

STUDY = synthetic((12, 12))


def check(client, **fields):
    return job_of(client.post("/", QUICK | fields))


def summary(client, job):
    return client.get(job.owner_path).context["form"].summary


def roles(client, job):
    return {column["name"]: column["role"] for column in summary(client, job)["columns"]}


def test_roles_are_shown_and_changed(client):
    ages = [40 + 7 * index % 31 for index in range(24)]
    labels = sheet(diagnosis=STUDY.labels, plate=["p1", "p2", "p3"] * 8, age=ages)
    job = check(client, data=upload(without_labels(STUDY)), labels=labels, class_column="diagnosis")
    assert roles(client, job) == {"diagnosis": "class", "plate": "batch", "age": "unused"}
    assert send_form(client, job, update="yes").options == job.options
    job = send_form(client, job, update="yes", batch_columns=[], covariates="age")
    assert roles(client, job) == {"diagnosis": "class", "plate": "unused", "age": "covariate"}
    assert send_form(client, job, update="yes").options == job.options
    assert state(client, send_form(client, job, start="yes"))["result"]["added_value"]


def test_kind_of_data_is_corrected(client):
    job = check(client, data=upload(matrix_text(replace(STUDY, values=STUDY.values + 10))))
    assert "Values on a log scale (automatic)" in client.get(job.owner_path).text
    job = send_form(client, job, update="yes", data_type="ct")
    assert summary(client, job)["transform"] == "delta-ct"


def test_corner_of_the_file_is_shown_and_corrected(client):
    job = check(client, data=upload(matrix_text(STUDY)))
    page = client.get(job.owner_path).text
    assert "The file as understood" in page and ">g00000</td>" in page
    job = send_form(client, job, update="yes", more_ignore="s000, s023")
    assert summary(client, job)["n_samples"] == 22
    assert send_form(client, job, update="yes").options == job.options


def test_refusal_to_read_offers_the_same_corrections(client):
    text = matrix_text(STUDY).replace("g00007\t", "g00007\tsmudge")
    job = check(client, data=upload(text))
    assert job.state == "failed" and "Correct the reading" in client.get(job.owner_path).text
    assert state(client, job)["previews"] and not client.get(f"/api/v1/jobs/{job.view_id}").json()["previews"]
    assert summary(client, send_form(client, job, more_ignore="s000"))["n_samples"] == 23


def cohorts():
    return [upload(matrix_text(STUDY), "first.tsv"), upload(matrix_text(other_lab()), "second.tsv")]


def test_several_files_are_cohorts(client, train):
    job = check(client, data=cohorts())
    page = client.get(job.owner_path).text
    assert "second.tsv" in page and "measures the error by leave-one-cohort-out" in page
    result = state(client, send_form(client, job, start="yes"))["result"]
    assert [(cohort["name"], cohort["n_samples"]) for cohort in result["cohorts"]] == [("first", 24), ("second", 30)]
    assert state(client, train(data=cohorts()))["result"] == result


def test_one_new_file_replaces_all_the_cohorts(client):
    job = send_form(client, check(client, data=cohorts()), data=upload())
    assert job.inputs.keys() == {"data"} and summary(client, job)["n_samples"] == 20


def test_files_that_cannot_be_paired_are_refused(client):
    for route, fields in (("train", {"labels": [upload(), upload(), upload()]}), ("predict", {"predictor": upload()})):
        assert client.post(f"/api/v1/{route}", {"data": cohorts(), **fields}).status_code == 400
    assert not Job.objects.exists()
