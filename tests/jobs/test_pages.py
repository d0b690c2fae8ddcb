import pytest

from jobs.models import Job
from jobs.runtime import workers
from jobs.steps import prepare
from predictor.options import SPECS
from tests.helpers import matrix_text, synthetic
from tests.jobs.conftest import QUICK, job_of, state, upload
from tests.jobs.pages import post_form, send_form, sheet, unlabelled


def revise(client, job, button="start", **fields):
    return job_of(client.post(f"{job.owner_path}revise", {button: "yes", **QUICK, **fields}))


def test_train_form_offers_every_option_and_email_only_with_a_mail_server(client, settings):
    page = client.get("/").text
    assert all(f'name="{name}"' in page for name in SPECS) and 'name="email"' not in page
    settings.EMAIL_ENABLED = True
    assert 'name="email"' in client.get("/").text


def test_clean_file_is_read_once_and_needs_one_click(client, train, monkeypatch):
    job = job_of(client.post("/", {"data": upload()}))
    page = client.get(job.owner_path).text
    assert job.state == "checking" and "Expected run time" in page and "log-scale values" in page
    assert b"<svg" in client.get(f"{job.owner_path}pca.svg").getvalue()
    expected = state(client, train())["result"]
    monkeypatch.delattr(prepare, "tables_of")
    assert state(client, revise(client, job))["result"] == expected


def test_columns_and_classes_are_chosen_without_uploading_again(client):
    kinds = ["x, early"] * 8 + ["y"] * 8 + ["z"] * 8
    labels = sheet(kind=[f'"{kind}"' for kind in kinds], sex=["f", "m"] * 12, patient=[f"p{n // 2}" for n in range(24)])
    job = job_of(client.post("/", {"data": unlabelled(), "labels": labels}))
    assert job.message_field == "class_column"
    job = revise(client, job, class_column="kind")
    assert (job.state, job.message_field) == ("checking", "group_column")
    assert '<option value="patient">' in client.get(job.owner_path).text
    job = revise(client, job, class_column="kind", group_column="patient", leave_out="x, early", positive="y")
    result = state(client, job)["result"]
    assert (result["classes"], result["positive"]) == ({"y": 8, "z": 8}, "y")


def test_choices_about_classes_lapse_with_their_column(client):
    labels = sheet(kind=["x"] * 12 + ["y"] * 12, sex=["f", "m"] * 12)
    job = job_of(client.post("/", {"data": unlabelled(), "labels": labels, "class_column": "kind", "positive": "x"}))
    job = revise(client, job, "update", class_column="sex", positive="x")
    assert (job.state, job.message) == ("checking", "") and "positive" not in job.options


def test_spellings_are_merged_only_when_asked(client):
    job = job_of(client.post("/", {"data": unlabelled(), "labels": sheet(kind=["AA"] * 8 + ["Aa"] * 8 + ["bb"] * 8)}))
    assert 'name="merge_spellings"' in client.get(job.owner_path).text
    assert revise(client, job).state == "checking"
    assert sorted(state(client, revise(client, job, merge_spellings="yes"))["result"]["classes"].values()) == [8, 16]


def test_broken_file_keeps_the_other_file_and_the_choices(client, settings):
    labels = sheet(kind=["x"] * 12 + ["y"] * 12)
    job = job_of(client.post("/", {"data": upload("gene\ta\tb\ng\t1\n"), "labels": labels, "preset": "figs"}))
    form = client.get(job.owner_path).context["form"]
    assert job.state == "failed" and form["preset"].value() == "figs" and form["labels"].field.kept == "sheet.csv"
    assert revise(client, job, data=unlabelled()).state == "checking"  # a new file is always checked first
    assert len(list((settings.MEDIA_ROOT / job.folder / "inputs").iterdir())) == 2


def test_second_click_on_start_changes_nothing(client):
    job = revise(client, job_of(client.post("/", {"data": upload()})))
    assert revise(client, job).changed == job.changed
    late = client.post(f"{job.owner_path}revise", {"start": "yes", **QUICK, "seed": "9"})
    assert late.status_code == 409 and "were not applied" in late.text


def test_page_sent_back_untouched_keeps_every_choice(client):
    choices = {"preset": "figs", "sizes": "2,5", "classifiers": "dlda", "seed": "4", "learning_curve": "on"}
    job = job_of(client.post("/", {"data": upload(), **choices}))
    assert len(job.options) == 5 and send_form(client, job, update="yes").options == job.options


def test_another_card_clears_the_folded_field_that_would_override_it(client):
    job = job_of(client.post("/", {"data": upload(), "inner": "bootstrap", "outer": "kfold", "bootstraps": "20"}))
    assert send_form(client, job, update="yes", inner="loo").options == {"inner": "loo"}
    assert send_form(client, job, update="yes", inner="kfold", outer="loo").options["outer"] == "loo"


def test_another_preset_drops_an_inherited_gene_list(client):
    job = job_of(client.post("/", {"data": upload(), "genes": upload("g00001\ng00002\n", "list.txt")}))
    assert "genes" in send_form(client, job, update="yes", seed="2").inputs
    assert "genes" not in send_form(client, job, update="yes", preset="prophet").inputs


@pytest.mark.parametrize("choices", [{"rankers": "sam", "classifiers": "elastic-net"}, {"bootstraps": "50"}])
def test_page_refuses_a_choice_that_would_do_nothing(client, train, broker, choices):
    broker.is_paused = True
    response = client.post("/", {"data": upload(), **choices})
    assert response.status_code == 400 and "would do nothing" in response.text
    assert train(**choices).state == "queued"


def test_broken_file_is_not_read_again_as_it_was(client):
    job = job_of(client.post("/", {"data": upload(matrix_text(synthetic()) + "short\t1\n")}))
    again = post_form(client, job)
    assert again.status_code == 400 and "choose it again" in again.text


def test_tick_for_a_class_that_the_mended_file_lacks_comes_off(client):
    kinds = ["x"] * 8 + ["y"] * 8 + ["z"] * 7
    job = job_of(client.post("/", {"data": unlabelled(), "labels": sheet(kind=[*kinds, "typo"])}))
    job = send_form(client, job, update="yes", leave_out=["typo", "x"])
    job = send_form(client, job, update="yes", labels=sheet(kind=[*kinds, "z"]))
    assert (job.message, job.options) == ("", {"leave_out": ["x"]})
    assert "has been taken off" in client.get(job.owner_path).text


def test_problem_names_its_control_as_the_page_does(client):
    page = client.post("/", {"data": upload(), "inner": "loo", "outer": "bbc"}).text
    assert '<a href="#id_outer_field">Go to “Outer loop”</a>' in page and 'id="id_outer_field"' in page


def test_my_jobs_tells_runs_apart_and_can_be_forgotten(client):
    jobs = [revise(client, job_of(client.post("/", {"data": upload()})), sizes=sizes) for sizes in ("2", "5,10")]
    page = client.get("/jobs/").text
    assert "Gene counts: 2<" in page and "Gene counts: 5, 10<" in page and page.count("Balanced error") == 2
    assert "No jobs yet" in client.post("/jobs/forget", follow=True).text
    assert client.get(jobs[0].owner_path).status_code == 200


def test_my_jobs_gives_no_error_without_the_verdict_against_it(client):
    revise(client, job_of(client.post("/", {"data": upload(matrix_text(synthetic(shift=0)))})))
    assert "not shown to predict" in client.get("/jobs/").text


def test_page_says_what_became_of_the_email(client, train, settings):
    settings.EMAIL_ENABLED = True
    job = train(email="me@example.org")
    assert "We will email" not in client.get(job.owner_path).text
    Job.objects.update(mail_state=Job.Mail.SENT)
    assert "was emailed to me@example.org" in client.get(job.owner_path).text


def test_pages_say_when_the_kernels_are_compiling(client, train, broker):
    workers.report("test", workers.SEARCH, threads=1, compiling=True)
    broker.is_paused = True
    assert "compiling" in client.get("/").text
    assert "compiling" in client.get(f"{train().owner_path}progress").json()["message"]
