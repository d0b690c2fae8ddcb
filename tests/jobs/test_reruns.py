import pytest
from django.test import Client

from jobs.models import Job
from tests.jobs.conftest import job_of, state
from tests.jobs.pages import send_form


def rerun_by_api(client, job, **changes):
    response = client.post(f"/api/v1/jobs/{job.owner_id}/rerun", changes)
    assert response.status_code == 202, response.content
    return Job.objects.get(owner_id=response.json()["id"])


def test_permutation_test_is_the_same_search_and_the_two_link_to_each_other(client, train):
    job = train(seed="3")
    assert "It has not been run" in client.get(job.owner_path).text
    tested = job_of(client.post(f"{job.owner_path}rerun", {"permutations": "9"}))
    before = state(client, job)["result"]
    after = state(client, tested)["result"]
    assert (after["error"], after["permutation_p"], before["permutation_p"]) == (before["error"], 0.1, None)

    page = Client().get(job.view_path).text
    assert tested.view_path in page and "p = 0.1" in page and "It has not been run" not in page
    assert tested.owner_id not in page and tested.owner_path in client.get(job.owner_path).text
    assert job.view_path in Client().get(tested.view_path).text
    assert job.owner_id not in Client().get(tested.owner_path).text
    assert client.post(f"{job.owner_path}rerun", {"permutations": "-1"}).status_code == 400


def test_operating_point_is_set_on_a_finished_result(client, train):
    job = train()
    fields = {"operating_point": "", "rate": "specificity", "percent": "80", "positive": "a"}
    locked = job_of(client.post(f"{job.owner_path}rerun", fields))
    assert (
        state(client, locked)["result"]
        == state(client, train(operating_point="specificity=0.8", positive="a"))["result"]
    )
    assert f"{locked.view_path}#threshold" in client.get(job.view_path).text
    assert 'id="threshold"' in client.get(locked.view_path).text


def test_operating_point_brings_an_outer_loop_that_can_judge_it(client, train):
    job = train(outer="bbc", bootstraps="10", outer_folds="3")
    locked = rerun_by_api(client, job, operating_point="sensitivity=0.9")
    assert state(client, locked)["result"]["operating_point"] and locked.view_path in client.get(job.view_path).text


def test_learning_curve_through_the_api_keeps_the_headline(client, train):
    job = train()
    curve = rerun_by_api(client, job, learning_curve="true")
    answer = state(client, curve)
    assert answer["result"]["learning_curve"] and answer["result"]["error"] == state(client, job)["result"]["error"]
    link = {"state": "done", "changes": {"learning_curve": True}}
    assert answer["original"] == link | {"view_id": job.view_id}
    assert state(client, job)["reruns"] == [link | {"view_id": curve.view_id}]
    assert f"{curve.view_path}#learning" in client.get(job.view_path).text
    assert 'id="learning"' in client.get(curve.view_path).text


def test_other_reruns_are_listed_for_the_owner_alone(client, train):
    job = train(seed="3")
    other = rerun_by_api(client, job, seed="", sizes="10", permutations="1")
    assert "seed" not in other.options and other.options["classifiers"] == ["dlda"]
    assert other.owner_path in client.get(job.owner_path).text
    for route in ("/jobs/{}/", "/api/v1/jobs/{}"):
        assert other.view_id not in client.get(route.format(job.view_id)).text
        assert job.view_id not in client.get(route.format(other.view_id)).text


@pytest.mark.parametrize("changes", [{"operating_point": "accuracy=2"}, {"colour": "red"}, {"data": "other.tsv"}])
def test_bad_rerun_is_refused_at_once(client, train, changes):
    job = train()
    assert client.post(f"/api/v1/jobs/{job.owner_id}/rerun", changes).status_code == 400
    assert client.post(f"/api/v1/jobs/{job.view_id}/rerun", {"seed": "2"}).status_code == 403


def test_bootstrap_result_offers_an_outer_kfold(client, train):
    job = train(outer="bbc", bootstraps="20")
    assert "Rerun with an outer k-fold" in client.get(job.owner_path).text
    rerun = job_of(client.post(f"{job.owner_path}rerun", {"inner": "bootstrap", "outer": "kfold"}))
    assert rerun.state == "checking" and (rerun.options["outer"], rerun.options["bootstraps"]) == ("kfold", 20)
    assert (
        "nested leave-one-out"
        in state(client, send_form(client, rerun, start="yes", inner="loo"))["result"]["error"]["method"]
    )


def test_deleting_says_that_reruns_keep_the_matrix(client, train):
    job = train()
    assert "matrix will stay" not in client.get(job.owner_path).text
    client.post(f"{job.owner_path}rerun")
    assert "The matrix will stay on the server, in 1 other job." in client.get(job.owner_path).text
