"""The site on loopback, in wall time: `python -m benchmarks.service [--deployed]`. Run it on an idle machine."""

import argparse
import re
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import numpy as np
import requests

from benchmarks.common import data_file, heading, row, timed
from predictor import example
from tests.service.processes import PROPHET, wait_for
from tests.service.site import Deployment, Site, deployed, embedded

Job = dict[str, Any]

N_JOBS = 50
SEARCHES = (("colon", "standard"), ("prostate", "standard"), ("prostate", "prophet"), ("colon", "figs"))
CROWD = "192.0.2.1"  # as the proxy would report it
N_LONG_SEARCHES = 40
N_LARGE_UPLOADS = 12
LARGE_SHAPE = (20_000, 500)
N_ROUNDS = 3
N_AT_ONCE = 40  # requests while a server is hung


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
    for name, url in (urls | {"API: the zip": f"{api}/files/result.zip"}).items():
        row([name, 1000 * float(np.median([timed(partial(fetch, url)) for _ in range(15)]))], 0)


def many_jobs(site: Site, trained: Job) -> None:
    started = time.perf_counter()
    waits = []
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


def large_matrix(path: Path) -> Path:
    n_genes, n_samples = LARGE_SHAPE
    values = np.random.default_rng(0).normal(8, 1, LARGE_SHAPE)
    with path.open("w") as file:
        print("#NAME", *(f"s{sample}" for sample in range(n_samples)), sep="\t", file=file)
        print("#CLASS", *("ab"[sample % 2] for sample in range(n_samples)), sep="\t", file=file)
        np.savetxt(file, np.c_[np.arange(n_genes), values], ["g%d", *["%.4f"] * n_samples], "\t")
    return path


def behind_another_user(site: Site, trained: Job) -> None:
    """Each is timed just after the crowd's uploads have arrived, while they wait to be read."""
    actions = {
        "A prediction": partial(finished, site, "predict", example.NEW_SAMPLES, job=trained["id"]),
        "A small search (prostate, `standard`)": partial(finished, site, "train", data_file("prostate")),
    }
    alone = {name: float(np.median([timed(action) for _ in range(N_ROUNDS)])) for name, action in actions.items()}
    large = large_matrix(site.folder / "large.tsv")
    long = partial(site.submit, "train", data_file("prostate"), CROWD, preset="prophet", permutations=200)
    n_read = count_read(site)
    searches = [long(seed=seed) for seed in range(N_LONG_SEARCHES)]
    wait_for(lambda: count_read(site) == n_read + N_LONG_SEARCHES)
    megabytes = large.stat().st_size / 1e6
    title = f"Behind {N_LONG_SEARCHES} long searches and {N_LARGE_UPLOADS} uploads of {megabytes:.0f} MB"
    heading(title, "Another user's", "Alone (s)", "Behind (s), median", "Slowest", "Uploads queued at its end, fewest")
    for name, action in actions.items():
        seconds = []
        unread = []
        for _ in range(N_ROUNDS):
            with ThreadPoolExecutor(N_LARGE_UPLOADS) as pool:
                uploads = list(pool.map(lambda _: site.submit("train", large, CROWD), range(N_LARGE_UPLOADS)))
            seconds.append(timed(action))
            unread.append(sum(site.state(job)["state"] == "queued" for job in uploads))
            delete(site, uploads)
        row([name, alone[name], float(np.median(seconds)), max(seconds), str(min(unread))], 2)
    states = [site.state(job) for job in searches]
    assert all(state["state"] in ("queued", "running") for state in states), states
    delete(site, searches)


def count_read(site: Site) -> int:
    return len(list(site.data.glob("jobs/*/dataset.npz")))


def delete(site: Site, jobs: list[Job]) -> None:
    for job in jobs:
        site.api("DELETE", f"jobs/{job['id']}").raise_for_status()


def while_hung(site: Deployment, trained: Job) -> None:
    pages = (site.url, trained["url"], f"{site.url}/jobs/", f"{site.url}/healthz")
    requests_to_make = [
        *(partial(requests.get, url, timeout=120) for url in pages),
        partial(site.api, "POST", "train", files={"data": b"not a matrix"}),
    ]
    heading(f"{N_AT_ONCE} pages and uploads at once, three times", "Hung", "Slowest (s)")
    for name, hung in (("Nothing", nullcontext), ("Redis", site.redis.hung), ("PostgreSQL", site.postgres.hung)):
        with hung(), ThreadPoolExecutor(N_AT_ONCE) as pool:
            row([name, max(pool.map(timed, islice(cycle(requests_to_make), 3 * N_AT_ONCE)))], 2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deployed", action="store_true", help="with Redis, PostgreSQL and two workers of one thread")
    parser.add_argument("--only", choices=("alone", "shared", "hung"))
    arguments = parser.parse_args()
    start = deployed if arguments.deployed else embedded
    settings = {"PROPHET_PROXIES": 1} | ({"PROPHET_THREADS": 1} if arguments.deployed else {})
    with tempfile.TemporaryDirectory() as folder, start(Path(folder), settings) as site:
        trained = finished(site, "train", example.TRAIN)  # also waits out any compiling
        if arguments.only in (None, "alone"):
            against_command_line(site)
            idle_pages(site)
            heading("The service", "Measure", "Result")
            row(["The example, from click to result", f"{click_the_example(site):.1f} s"])
            many_jobs(site, trained)
            during_a_long_search(site, trained)
        if arguments.only in (None, "shared"):
            behind_another_user(site, trained)
        if arguments.only in (None, "hung") and isinstance(site, Deployment):
            while_hung(site, trained)


if __name__ == "__main__":
    main()
