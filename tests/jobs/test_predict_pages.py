import io
import re
import zipfile

from django.test import Client

from tests.helpers import matrix_text, synthetic
from tests.jobs.conftest import download, job_of, state, upload
from tests.jobs.pages import other_lab, send_form, sheet, without_labels


def predict(client, search, data, **fields):
    return job_of(client.post("/predict/", {"data": data, "job": search.view_id, **fields}))


def far_away(dataset=None):
    return upload(matrix_text(dataset or other_lab()), "other.tsv")


def calls(client, job):
    return [call["predicted"] for call in state(client, job)["result"]["predictions"]]


def test_more_samples_go_to_the_same_predictor(client, train):
    search = train(sizes="5,10")
    other = next(name for name in ("f-ratio_5_dlda", "f-ratio_10_dlda") if search.predictors[0]["candidate"] != name)
    client.post(f"{search.owner_path}predictors", {"candidate": other})
    prediction = predict(client, search, upload(), candidate=other)
    link = re.search(r'href="([^"]+)">Predict more samples', client.get(prediction.owner_path).text)[1]
    refused = client.post("/predict/", {"job": f"{search.view_id}:{other}", "prevalence": "lots"})
    for response in (client.get(link), refused):
        assert f'value="{search.view_id}:{other}" selected' in response.text


def test_true_classes_are_chosen_among_two_columns_without_a_second_upload(client, train):
    new = synthetic(seed=4)
    labels = sheet(first=new.labels, second=["a", "b"] * 10)
    prediction = predict(client, train(), upload(without_labels(new)), labels=labels)
    page = client.get(prediction.owner_path).text
    assert '<option value="first">' in page and "--class-column" not in page
    again = send_form(client, prediction, "rerun", class_column="first")
    assert state(client, again)["result"]["validation"]["n_samples"] == 20


def test_refusal_leads_to_alignment_and_on_to_the_next_sample(client, train):
    refused = predict(client, train(data=upload(matrix_text(synthetic(shift=2.5)))), far_away())
    assert next(iter(state(client, refused)["remedies"])) == "align"
    page = client.get(refused.owner_path).text
    assert page.index("Align and predict") < page.index("Go on anyway")
    aligned = send_form(client, refused, remedy="align")
    assert state(client, aligned)["result"]["validation"]["n_wrong"] <= 2
    assert "Predict this lab’s next samples" in client.get(aligned.owner_path).text
    assert calls(client, predict(client, aligned, far_away(other_lab((0, 1), seed=6)))) == ["b"]


def test_refusal_of_one_sample_leads_to_the_portable_predictor(client, train):
    search = train(data=upload(matrix_text(synthetic(shift=2.5))), rankers="", classifiers="", sizes="")
    refused = predict(client, search, far_away(other_lab((0, 1))))
    assert next(iter(state(client, refused)["remedies"])) == "portable"
    assert calls(client, send_form(client, refused, remedy="portable")) == ["b"]


def test_alignment_gives_the_read_only_link_no_training_values(client, train):
    search = train(classifiers="knn")
    stranger = Client()
    theirs = predict(stranger, search, far_away(), align="on")
    names = zipfile.ZipFile(io.BytesIO(download(stranger, theirs.owner_id, "result.zip"))).namelist()
    assert theirs.state == "done" and not any("predictor" in name for name in names + state(client, theirs)["files"])
    own = predict(client, search, far_away(), align="on", job=search.owner_id)
    assert download(client, own.owner_id, "aligned-predictor.json")
    assert client.get(f"{own.view_path}files/aligned-predictor.json").status_code == 403


def test_absent_genes_are_listed_and_a_map_finds_them(client, train):
    search = train(sizes="5")
    new = synthetic(seed=4)
    text = matrix_text(new).replace("\ng0", "\nprobe_g0")
    refused = predict(client, search, upload(text))
    genes = state(client, search)["result"]["best"]["genes"]
    assert sorted(state(client, refused)["absent_genes"]) == sorted(genes)
    assert "Go to “Probe-to-gene map”" in client.get(refused.owner_path).text
    gene_map = upload("".join(f"probe_{gene}\t{gene}\n" for gene in new.genes), "map.tsv")
    mapped = send_form(client, refused, gene_map=gene_map)
    assert calls(client, mapped) == calls(client, predict(client, search, upload(matrix_text(new))))


def test_override_does_not_carry_over_to_another_file(client, train):
    forced = send_form(client, predict(client, train(), far_away()), remedy="allow_other_scale")
    assert forced.state == "done"
    assert send_form(client, forced, "rerun", prevalence="10%").state == "done"
    assert send_form(client, forced, "rerun", data=far_away()).state == "failed"


def test_prevalence_lowers_the_probabilities_of_a_rare_class(client, train):
    usual = predict(client, train(), upload(matrix_text(synthetic(seed=4))))
    rare = send_form(client, usual, "rerun", prevalence="5%")
    before, after = (state(client, job)["result"]["predictions"] for job in (usual, rare))
    assert all(new["probabilities"]["b"] < old["probabilities"]["b"] for old, new in zip(before, after, strict=True))
