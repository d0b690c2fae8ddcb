import json

from jobs import files
from jobs.models import Job
from jobs.runtime import workers
from jobs.steps import prepare
from predictor.options import SPECS
from tests.helpers import matrix_text, synthetic
from tests.jobs.conftest import QUICK, download, job_of, state, upload

PLANTED = "planted\tna\t" + "\t".join(f"g{index:05}" for index in range(10))


def sheet(**columns):
    rows = zip(synthetic((8, 8, 8)).samples, *columns.values(), strict=True)
    return upload("\n".join(",".join(row) for row in [("sample", *columns), *rows]), "sheet.csv")


def unlabelled():
    header, _, *rows = matrix_text(synthetic((8, 8, 8))).splitlines(keepends=True)
    return upload("".join([header.replace("#NAME", "gene"), *rows]))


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


def test_permutation_test_is_the_same_search_with_a_p_value(client, train):
    job = train(seed="3")
    tested = job_of(client.post(f"{job.owner_path}rerun", {"permutations": "9"}))
    before, after = state(client, job)["result"], state(client, tested)["result"]
    assert (after["error"], after["permutation_p"], before["permutation_p"]) == (before["error"], 0.1, None)
    assert client.post(f"{job.owner_path}rerun", {"permutations": "-1"}).status_code == 400


def test_bbc_result_offers_an_outer_kfold(client, train):
    job = train(outer="bbc", bootstraps="20")
    assert "Rerun with an outer k-fold" in client.get(job.owner_path).text
    rerun = job_of(client.post(f"{job.owner_path}rerun", {"inner": "bootstrap", "outer": "kfold"}))
    assert rerun.state == "checking" and (rerun.options["outer"], rerun.options["bootstraps"]) == ("kfold", 20)


def test_gene_sets_can_be_added_to_a_result_and_removed(client, train):
    job = train(sizes="10")
    result = download(client, job.owner_id, "result.json")
    assert client.post(f"{job.owner_path}annotate", {"gene_sets": upload(PLANTED, "my sets.gmt")}).status_code == 302
    assert b"planted" in download(client, job.owner_id, "enrichment.tsv")
    assert "'my sets.gmt'" in json.loads(download(client, job.owner_id, "record.json"))["command"]

    assert client.post(f"{job.owner_path}annotate", {"gene_sets": upload("nonsense")}, follow=True).status_code == 400
    assert "enrichment.tsv" in state(client, job)["files"]
    client.post(f"{job.owner_path}annotate", {"drop": "gene_sets"})
    assert "enrichment.tsv" not in state(client, job)["files"]
    assert download(client, job.owner_id, "result.json") == result
    assert Job.objects.get().inputs.keys() == {"data"}


def test_gene_sets_leave_the_stored_predictor_alone(client, train):
    job = train(sizes="10")
    stored = files.path(job, "result", "predictor.json")
    stored.write_bytes(before := stored.read_bytes() + b"\n")  # as if another release had written it
    client.post(f"{job.owner_path}annotate", {"gene_sets": upload(PLANTED, "sets.gmt")})
    assert b"planted" in download(client, job.owner_id, "enrichment.tsv")
    assert download(client, job.owner_id, "predictor.json") == before


def test_pages_say_when_the_kernels_are_compiling(client, train, broker):
    workers.report("test", workers.SEARCH, threads=1, compiling=True)
    broker.is_paused = True
    assert "compiling" in client.get("/").text
    assert "compiling" in client.get(f"{train().owner_path}progress").json()["message"]
