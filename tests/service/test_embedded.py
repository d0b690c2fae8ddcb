"""`prophet serve`, with nothing else installed."""

import os
import signal
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
import requests

from tests.service.conftest import HELD, QUICK, Faults, command_line_result
from tests.service.faults.sitecustomize import HELD_FROM
from tests.service.processes import PERMISSIONS_HOLD, PROPHET, environment, free_port, read_only, wait_for
from tests.service.site import embedded

pytestmark = pytest.mark.xdist_group("site")


def test_api_and_command_line_give_the_same_bytes(site, study, tmp_path):
    options = {"preset": "prophet", "sizes": "2,10", "seed": "5"}
    job = site.submit("train", study, **options)
    assert site.finish(job)["state"] == "done"
    assert site.file(job, "result.json") == command_line_result(study, tmp_path, **options)
    assert site.file(job, "predictor.json") == (tmp_path / "predictor.json").read_bytes()

    prediction = site.submit("predict", study, job=job["view_id"])
    assert site.finish(prediction)["state"] == "done"
    printed = subprocess.run([PROPHET, "predict", tmp_path / "predictor.json", study], capture_output=True, check=True)
    without_true_class = [line.rpartition(b"\t")[0] for line in site.file(prediction, "predictions.tsv").splitlines()]
    assert without_true_class == printed.stdout.splitlines()


def test_search_resumes_after_everything_is_killed(tmp_path, study, held_result):
    faults = Faults(tmp_path)
    # With so long a lease, only taking the chunks back at start-up can finish the job.
    with embedded(tmp_path, faults.settings | {"PROPHET_THREADS": 1, "PROPHET_LEASE_SECONDS": 3600}) as site:
        job = site.submit("train", study, **HELD)
        for starts, stop in enumerate((signal.SIGKILL, signal.SIGTERM), 1):
            faults.held(starts)
            site.web.send(stop)
            site.web.popen.wait()
            site.web.start()
        site.wait_for_web()
        faults.let_go()
        assert site.finish(job)["state"] == "done"
        assert site.file(job, "result.json") == held_result
    runs = Counter(event.index for event in faults.events("start"))
    assert {index: count for index, count in runs.items() if count > 1} == {HELD_FROM: 3}
    assert "Traceback" not in site.logs()


@pytest.mark.skipif(not PERMISSIONS_HOLD, reason="root can write anywhere, and setpriv is missing")
def test_search_outlasts_a_read_only_data_folder(tmp_path, study, held_result):
    """Here the database and the broker are in it too."""
    faults = Faults(tmp_path)
    with embedded(tmp_path, faults.settings | {"PROPHET_THREADS": 1, "PROPHET_LEASE_SECONDS": 6}) as site:
        job = site.submit("train", study, **HELD)
        faults.held()
        with read_only(site.data):
            faults.let_go()
            wait_for(lambda: "Waiting for the server's disk" in site.state(job).get("message"))
            assert site.api("POST", "train", files={"data": b"x"}).status_code == 507
        assert site.finish(job)["state"] == "done"
        assert site.file(job, "result.json") == held_result


def test_no_thread_of_a_worker_waits_on_standard_input(site, study):
    """On Windows that would deadlock the loading of SciPy."""
    if sys.platform != "linux":
        pytest.skip("this looks in /proc")
    site.finish(site.submit("train", study, **QUICK))
    inputs = [Path(f"/proc/{pid}/fd/0").readlink() for pid in site.web.family()[1:]]
    assert inputs == [Path(os.devnull)] * 2


def test_library_loads_with_no_writable_home(tmp_path):
    (tmp_path / "file").touch()
    nowhere = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"), tmp_path / "file" / "home")
    # Numba would fall back on the folder of the source, which a read-only install does not allow.
    program = "import os, predictor.search, predictor.fitting.jit as jit; assert os.access(jit.CACHE, os.W_OK)"
    subprocess.run([sys.executable, "-c", program], env=environment(nowhere), check=True)


def test_long_candidate_is_not_echoed_whole(site, study):
    candidate = "x" * 2 * 10**6
    trained = site.submit("train", study, **QUICK)
    site.finish(trained)
    sent = {"files": {"data": study.read_bytes()}}
    for response in (
        site.api("POST", "train", data={"candidate": candidate}, **sent),
        site.api("POST", "predict", data={"candidate": candidate, "job": trained["id"]}, **sent),
        site.api("POST", f"jobs/{trained['id']}/predictors", json={"candidate": candidate}),
    ):
        if response.ok:
            state = site.finish(response.json())
            assert state["field"] == "candidate" and len(state["message"]) < 1000
            assert candidate not in requests.get(response.json()["url"]).text
        else:
            assert response.json()["field"] == "candidate" and len(response.text) < 1000


def test_busy_folder_and_busy_port_are_explained(site, tmp_path):
    def complaint(*arguments):
        ran = subprocess.run(
            [PROPHET, "serve", *map(str, arguments)], env=environment({}), capture_output=True, text=True
        )
        assert ran.returncode == 2 and "Traceback" not in ran.stderr
        return ran.stderr

    assert "already serving" in complaint("--data-dir", site.data, "--port", free_port())
    assert "another --port" in complaint("--data-dir", tmp_path, "--port", site.port)


def test_links_stay_out_of_the_log(site, study):
    job = site.submit("train", study, **QUICK)
    site.finish(job)
    for url in (job["url"] + "nothing", job["url"][:-3], job["view_url"] + "files/../../x", job["url"] + "delete"):
        assert not requests.get(url).ok
    assert requests.post(job["url"] + "delete").status_code == 403  # it has no CSRF token
    assert requests.get(job["url"], headers={"Host": "elsewhere.example"}).status_code == 400
    wait_for(lambda: "elsewhere.example" in site.logs())
    assert job["id"][:20] not in site.logs() and job["view_id"][:20] not in site.logs()
