"""The site on loopback, in wall time: `python -m benchmarks.service [--deployed]`. Run it on an idle machine."""

import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import requests

from benchmarks.common import data_file, heading, row
from predictor import example
from tests.service.processes import PROPHET, wait_for
from tests.service.site import Site, deployed, embedded

Job = dict[str, Any]

N_JOBS = 50
SEARCHES = (("colon", "standard"), ("prostate", "standard"), ("prostate", "prophet"), ("colon", "figs"))


def timed(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def finished(site: Site, kind: str, data: Path, **fields: Any) -> Job:
    job = site.submit(kind, data, **fields)
    state = site.finish(job)
    assert state["state"] == "done", state["message"]
    return job


def fetch(url: str) -> None:
    requests.get(url, timeout=120).raise_for_status()


def against_command_line(site: Site) -> None:
    heading("Upload to result", "Data", "Preset", "Command line (s)", "Site (s)", "Allowed (s)")
    for name, preset in SEARCHES:
        command = [PROPHET, "train", str(data_file(name)), "--preset", preset, "--out", str(site.folder / "out")]
        alone = timed(partial(subprocess.run, command, check=True, capture_output=True))
        served = timed(partial(finished, site, "train", data_file(name), preset=preset))
        row([name, preset, alone, served, 1.25 * alone + 2], 1)


def click_the_example(site: Site) -> float:
    browser = requests.Session()
    token = re.findall(r'csrfmiddlewaretoken" value="(\w+)"', browser.get(site.url).text)[0]
    started = time.perf_counter()
    page = browser.post(f"{site.url}/example", {"csrfmiddlewaretoken": token}).url
    while browser.get(f"{page}progress").json()["active"]:
        time.sleep(0.2)
    assert "Result for" in browser.get(page).text
    return time.perf_counter() - started


def idle_pages(site: Site) -> None:
    heading("Requests to an idle site", "Request", "Median (ms)")
    urls = {"Train form": site.url, "Predict form": f"{site.url}/predict/", "Health": f"{site.url}/healthz"}
    for name, preset in (("prostate", "standard"), ("colon", "figs")):
        job = finished(site, "train", data_file(name), preset=preset)
        urls[f"Result page, {name}, {preset}"] = job["url"]
    api = f"{site.url}/api/v1/jobs/{job['id']}"
    urls |= {"API: a finished job": api, "API: candidates.tsv": f"{api}/files/candidates.tsv"}
    row(["First PNG, which draws them all", 1000 * timed(partial(fetch, f"{api}/files/plots/roc.png"))], 0)
    for name, url in (urls | {"API: the zip": f"{api}/files/result.zip"}).items():
        row([name, 1000 * float(np.median([timed(partial(fetch, url)) for _ in range(15)]))], 0)


def many_jobs(site: Site, trained: Job) -> None:
    started, waits = time.perf_counter(), []
    with ThreadPoolExecutor(N_JOBS) as pool:
        runs = [pool.submit(site.submit, "train", example.TRAIN, seed=seed) for seed in range(N_JOBS)]
        pending = list(runs)
        while pending:
            pages = [site.url, trained["url"], *(run.result()["url"] for run in pending[-1:] if run.done())]
            waits += [timed(partial(fetch, url)) for url in pages]
            while (
                pending and pending[0].done() and site.state(pending[0].result())["state"] not in ("queued", "running")
            ):
                pending.pop(0)
            time.sleep(0.05)
    n_done = sum(site.state(run.result())["state"] == "done" for run in runs)
    row([f"{N_JOBS} jobs submitted at once", f"{n_done} done in {time.perf_counter() - started:.0f} s"])
    row([f"Pages meanwhile, 95th percentile of {len(waits)}", f"{1000 * np.percentile(waits, 95):.0f} ms"])


def during_a_long_search(site: Site, trained: Job) -> None:
    long = site.submit("train", data_file("prostate"), preset="prophet", permutations=200)
    wait_for(lambda: site.state(long)["progress"])
    predict = partial(finished, site, "predict", example.NEW_SAMPLES, job=trained["id"])
    row(["A prediction during a long search, slowest of 5", f"{max(timed(predict) for _ in range(5)):.2f} s"])

    def cancel() -> None:
        site.api("POST", f"jobs/{long['id']}/cancel")
        wait_for(lambda: not any(site.data.glob("jobs/*/work/*")))  # a running chunk has a scratch folder

    row(["From Cancel until its chunks have stopped", f"{timed(cancel):.2f} s"])


def main() -> None:
    start = partial(deployed, settings={"PROPHET_THREADS": 1}) if "--deployed" in sys.argv else embedded
    with tempfile.TemporaryDirectory() as folder, start(Path(folder)) as site:
        trained = finished(site, "train", example.TRAIN)  # also waits out any compiling
        against_command_line(site)
        idle_pages(site)
        heading("The service", "Measure", "Result")
        row(["The example, from click to result", f"{click_the_example(site):.1f} s"])
        many_jobs(site, trained)
        during_a_long_search(site, trained)


if __name__ == "__main__":
    main()
