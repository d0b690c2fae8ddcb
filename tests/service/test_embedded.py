"""`prophet serve`, with nothing else installed."""

import json
import signal
import subprocess
from collections import Counter
from http.client import HTTPConnection

import requests

from tests.service.conftest import SLOW, ChunkLog, command_line_result
from tests.service.processes import PROPHET, environment, free_port, wait_for
from tests.service.site import embedded


def test_api_and_command_line_give_the_same_bytes(site, study, tmp_path):
    options = {"preset": "prophet", "sizes": "2,10", "seed": "5"}
    job = site.submit("train", study, **options)
    assert site.finish(job)["state"] == "done"
    assert site.file(job, "result.json") == command_line_result(study, tmp_path, **options)
    assert site.file(job, "predictor.json") == (tmp_path / "predictor.json").read_bytes()

    prediction = site.submit("predict", study, job=job["view_id"])
    assert site.finish(prediction)["state"] == "done"
    printed = subprocess.run([PROPHET, "predict", tmp_path / "predictor.json", study], capture_output=True, check=True)
    assert site.file(prediction, "predictions.tsv") == printed.stdout


def test_search_resumes_after_everything_is_killed(tmp_path, study, slow_result):
    chunks = ChunkLog(tmp_path)
    # With so long a lease, only taking the chunks back at start-up can finish the job.
    with embedded(tmp_path, chunks.settings | {"PROPHET_THREADS": 2, "PROPHET_LEASE_SECONDS": 3600}) as site:
        job = site.submit("train", study, **SLOW)
        for stop in (signal.SIGKILL, signal.SIGTERM):
            chunks.next_start(after=len(chunks.events("end")) + 4)
            site.web.send(stop)
            site.web.popen.wait()
            site.web.start()
            site.wait_for_web()
        assert site.finish(job)["state"] == "done"
        assert site.file(job, "result.json") == slow_result
    runs = Counter(event.index for event in chunks.events("start"))
    assert 1 <= runs.total() - len(runs) <= 4  # only what the two threads held at each stop was done again
    assert "Traceback" not in site.logs()


def test_busy_folder_and_busy_port_are_explained(site, tmp_path):
    def complaint(*arguments):
        ran = subprocess.run(
            [PROPHET, "serve", *map(str, arguments)], env=environment({}), capture_output=True, text=True
        )
        assert ran.returncode == 2 and "Traceback" not in ran.stderr
        return ran.stderr

    assert "already serving" in complaint("--data-dir", site.data, "--port", free_port())
    assert "another --port" in complaint("--data-dir", tmp_path, "--port", site.port)


def test_upload_over_the_limit_is_refused_before_it_is_sent(site):
    connection = HTTPConnection("127.0.0.1", site.port, timeout=60)
    connection.request("POST", "/api/v1/train", headers={"Content-Length": str(2**31), "Expect": "100-continue"})
    response = connection.getresponse()
    assert response.status == 413 and "limit of 1 GB" in json.load(response)["message"]


def test_links_stay_out_of_the_log(site, study):
    job = site.submit("train", study, sizes="2")
    site.finish(job)
    for url in (job["url"] + "nothing", job["url"][:-3], job["view_url"] + "files/../../x", job["url"] + "delete"):
        assert not requests.get(url).ok
    assert requests.post(job["url"] + "delete").status_code == 403  # it has no CSRF token
    assert requests.get(job["url"], headers={"Host": "elsewhere.example"}).status_code == 400
    wait_for(lambda: "elsewhere.example" in site.logs())
    assert job["id"][:20] not in site.logs() and job["view_id"][:20] not in site.logs()


def test_limits_follow_the_address_that_the_proxy_reports(tmp_path, study):
    with embedded(tmp_path, {"PROPHET_PROXIES": 1, "PROPHET_MAX_DISK_MB": 1}) as site:

        def status(forwarded):
            files = {"data": b"x" * 600_000}
            return site.api("POST", "train", files=files, headers={"X-Forwarded-For": forwarded}).status_code

        assert [status("192.0.2.1"), status("192.0.2.2"), status("192.0.2.3, 192.0.2.1")] == [202, 202, 429]
