"""Work on a finished search: other gene sets, another candidate, and plots as PNG."""

import json

import pytest

from jobs import files
from jobs.models import Job
from tests.jobs.conftest import download, state, upload

GENES = [f"g{index:05}" for index in range(60)]
PLANTED = "planted\tna\t" + "\t".join(GENES[:10])
MAP = "".join(f"{gene}\tmouse{number}\n" for number, gene in enumerate(GENES))
MAPPED = "mapped\tna\t" + "\t".join(f"mouse{number}" for number in range(10))
OBO = "format-version: 1.2\n\n[Term]\nid: GO:0000001\nname: first\nnamespace: biological_process\n"
GAF = "!gaf-version: 2.2\n" + "".join(
    f"DB\t{gene}\t{gene}\tenables\tGO:000000{1 + (number > 9)}\tREF\tIDA\t\tP\t\t\tprotein\ttaxon:1\t20200101\tDB\t\t\n"
    for number, gene in enumerate(GENES)
)


def annotate(client, job, **texts):
    uploads = {field: upload(text, f"{field}.txt") for field, text in texts.items()}
    return client.post(f"{job.owner_path}annotate", uploads, follow=True)


def unsaved_candidate(job):
    return next(name for name in ("f-ratio_2_dlda", "f-ratio_5_dlda") if not job.predictor_of(name))


def test_gene_sets_can_be_added_to_a_result_and_removed(client, train):
    job = train(sizes="10")
    result = download(client, job.owner_id, "result.json")
    page = client.post(f"{job.owner_path}annotate", {"gene_sets": upload(PLANTED, "my sets.gmt")}, follow=True).text
    assert "It uses my sets.gmt." in page and b"planted" in download(client, job.owner_id, "enrichment.tsv")
    assert "'my sets.gmt'" in json.loads(download(client, job.owner_id, "record.json"))["command"]
    assert download(client, job.owner_id, "plots/enrichment.png")

    client.post(f"{job.owner_path}annotate", {"drop": "gene_sets"})
    assert "enrichment.tsv" not in state(client, job)["files"]
    assert download(client, job.owner_id, "result.json") == result
    assert Job.objects.get().inputs.keys() == {"data"}


def test_gene_sets_leave_the_stored_predictor_alone(client, train):
    job = train(sizes="10")
    stored = files.path(job, "result", "predictor.json")
    before = stored.read_bytes() + b"\n"  # as if another release had written it
    stored.write_bytes(before)
    assert annotate(client, job, gene_sets=PLANTED).status_code == 200
    assert download(client, job.owner_id, "predictor.json") == before


@pytest.mark.parametrize(
    "mistake",
    [
        {"gene_sets": "nonsense"},
        {"gene_sets": MAP.replace("\n", "\t12\n")},
        {"gene_sets": GAF},
        {"gene_map": "other1\tA\nother2\tB\n"},
        {"gene_map": MAP.replace("mouse", "rat")},
        {"ontology": OBO},
    ],
)
def test_useless_file_is_refused_and_changes_nothing(client, train, mistake):
    job = train(sizes="10", gene_map=upload(MAP, "map.tsv"), gene_sets=upload(MAPPED, "sets.gmt"))
    before = download(client, job.owner_id, "enrichment.tsv")
    response = annotate(client, job, **mistake)
    assert response.status_code == 400 and "Nothing was changed" in response.text
    assert download(client, job.owner_id, "enrichment.tsv") == before and Job.objects.get().inputs == job.inputs


@pytest.mark.parametrize("kept", [{"gene_map": MAP, "gene_sets": MAPPED}, {"gene_sets": GAF, "ontology": OBO}])
def test_kept_file_does_not_block_new_gene_sets(client, train, kept):
    job = train(sizes="10")
    assert annotate(client, job, **kept).status_code == 200
    assert annotate(client, job, gene_sets=PLANTED).status_code == 200
    assert b"planted" in download(client, job.owner_id, "enrichment.tsv")


def test_map_that_shaped_the_dataset_cannot_be_changed(client, train):
    job = train(gene_map=upload(MAP, "map.tsv"), reference_genes="g00050,g00051")
    assert client.post(f"{job.owner_path}annotate", {"drop": "gene_map"}).status_code == 400
    annotate(client, job, gene_sets=MAPPED, gene_map=MAP.replace("mouse", "rat"))
    assert Job.objects.get().inputs["gene_map"] == job.inputs["gene_map"]
    assert b"mapped" in download(client, job.owner_id, "enrichment.tsv")


def test_saving_a_candidate_has_a_progress_page_and_a_confirmation(client, train, broker):
    job = train()
    broker.is_paused = True
    progress = client.post(f"{job.owner_path}predictors", {"candidate": unsaved_candidate(job)}).url
    assert "Waiting for a worker" in client.get(progress).text
    broker.resume()
    assert client.get(progress).url.endswith("#outcome")
    assert "Saved as a predictor" in client.get(progress, follow=True).text
    assert "Save as a predictor" not in client.get(job.view_path).text


def test_api_answers_at_once_while_the_workers_are_busy(client, train, broker):
    job = train()
    for plot in files.path(job, "result", "plots").glob("*.png"):
        plot.unlink()
    broker.is_paused = True
    api = f"/api/v1/jobs/{job.owner_id}"
    saving = client.post(f"{api}/predictors", {"candidate": unsaved_candidate(job)})
    names = [saving.json()["file"], "plots/roc.png"]
    assert saving.status_code == 202 and download(client, job.view_id, "result.zip")
    for name in names:
        response = client.get(f"{api}/files/{name}")
        assert response.status_code == 503 and response["Retry-After"]
    prediction = client.post(
        "/api/v1/predict", {"data": upload(), "job": job.view_id, "candidate": unsaved_candidate(job)}
    )
    broker.resume()
    assert all(download(client, job.owner_id, name) for name in names)
    assert client.post(f"{api}/predictors", {"candidate": unsaved_candidate(job)}).status_code == 201
    assert client.get(f"/api/v1/jobs/{prediction.json()['id']}").json()["state"] == "done"


def test_menu_lists_identical_candidates_once(client, train):
    page = client.get(train(sizes="5,100,200").owner_path).text
    assert page.partition('id="candidate-choice"')[2].partition("</select>")[0].count("<option") == 2


def test_zip_is_named_after_its_study(client, train):
    job = train(data=upload(name="Liver 2.tsv"))
    assert "liver-2-result.zip" in client.get(f"{job.view_path}files/result.zip")["Content-Disposition"]


def test_long_candidate_is_not_echoed(client, train):
    job = train()
    long = {"candidate": "x" * 100_000}
    routes = {
        f"jobs/{job.owner_id}/predictors": {},
        "predict": {"data": upload(), "job": job.view_id},
        "train": {"data": upload()},
    }
    for route, more in routes.items():
        response = client.post(f"/api/v1/{route}", long | more)
        assert response.status_code == 400 and len(response.content) < 500
