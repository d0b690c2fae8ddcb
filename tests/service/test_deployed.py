"""The services of docker-compose.yml on real Redis and PostgreSQL: under shared use, and through every failure."""

import os
import resource
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import psycopg
import pytest
import redis
import requests

from tests.service.conftest import HELD, QUICK, Faults, require
from tests.service.faults.sitecustomize import FATAL_SEED, HELD_FROM, HELD_READING_SEED, HELD_SEED, SLOW_SEED
from tests.service.mailbox import Mailbox
from tests.service.processes import PERMISSIONS_HOLD, PROPHET, environment, is_listening, read_only, wait_for
from tests.service.site import SERVICES, deployed

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="the deployment is for Linux"),
    pytest.mark.xdist_group("deployed"),
]
needs_permissions = pytest.mark.skipif(not PERMISSIONS_HOLD, reason="root can write anywhere, and setpriv is missing")

THREADS = 4  # two workers of two
LEASE_SECONDS = 3
CROWD = "192.0.2.1"


@pytest.fixture(scope="module")
def mailbox():
    with closing(Mailbox()) as mailbox:
        yield mailbox


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, mailbox):
    require("redis-server", "initdb")
    folder = tmp_path_factory.mktemp("cluster")
    faults = Faults(folder)
    settings = faults.settings | {
        "PROPHET_EMAIL_URL": f"smtp://127.0.0.1:{mailbox.port}",
        "PROPHET_MAX_EMAILS_PER_RECIPIENT": 100,
        "PROPHET_MAX_DISK_MB": 50,
        "PROPHET_LEASE_SECONDS": LEASE_SECONDS,
        "PROPHET_PROXIES": 1,
        "PROPHET_THREADS": 2,
    }
    with deployed(folder, settings, fsync=False) as cluster:
        cluster.faults = faults
        yield cluster
    # Only now has every job had time to be mailed a second time.
    assert len({message.get_content() for message in mailbox.messages}) == len(mailbox.messages)


@pytest.fixture
def faults(cluster):
    """Each test starts with no work under way, and with chunks being held."""
    cluster.faults.reset()
    yield cluster.faults
    for (secret,) in cluster.postgres.query("SELECT owner_id FROM jobs_job WHERE state IN ('queued', 'running')"):
        wait_for(lambda secret=secret: cluster.api("DELETE", f"jobs/{secret}").status_code in (204, 404))
    cluster.faults.let_go()
    wait_for(lambda: not [event for event in cluster.faults.running() if is_alive(event.pid)], "the chunks to stop")


@pytest.fixture
def start(cluster, study, faults):
    return lambda **changes: cluster.submit("train", study, email="someone@example.org", **HELD | changes)


@pytest.fixture
def ends_well(cluster, faults, mailbox, held_result):
    def check(job):
        faults.let_go()
        state = cluster.finish(job)
        assert state["state"] == "done", state["message"]
        assert cluster.file(job, "result.json") == held_result
        [message] = wait_for(lambda: mailbox.about(job), "the email")
        assert "finished" in message["Subject"]
        assert f"{cluster.url}/jobs/{job['id']}/" in message.get_content()
        assert job["id"] not in cluster.logs() and job["view_id"] not in cluster.logs()

    return check


@pytest.fixture(scope="module")
def trained(cluster, study):
    job = cluster.submit("train", study, **QUICK | {"sizes": "2,5"})
    assert cluster.finish(job)["state"] == "done"
    return job


def is_alive(pid):
    return os.path.exists(f"/proc/{pid}/fd/0")  # noqa: PTH110 (a zombie has no descriptors)


def worker_of(cluster, event):
    return next(worker for worker in cluster.workers if worker.popen.pid == os.getpgid(event.pid))


def folder_of(cluster, job):
    [(folder,)] = cluster.postgres.query(f"SELECT folder FROM jobs_job WHERE owner_id = '{job['id']}'")
    return cluster.data / "jobs" / folder


def restart_redis(cluster):
    cluster.redis.start()
    cluster.redis.wait_until(lambda: is_listening(cluster.redis_port))


def all_at_once(request, count):
    """The responses, which must not have waited for one another. benchmarks/service.py times them."""
    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(lambda _: request(), range(count)))


def test_workers_share_one_search_and_run_each_chunk_once(faults, start, ends_well):
    job = start()
    assert len({event.pid for event in faults.held(THREADS)}) == 2
    ends_well(job)
    started = faults.events("start")
    assert sorted(event.index for event in started) == list(range(len(started)))


def test_health_checks_pass(cluster):
    for service in ("web", "worker", "sweep"):
        kind, program, *arguments = SERVICES[service]["healthcheck"]["test"]
        assert (kind, program) == ("CMD", "prophet")
        assert subprocess.run([PROPHET, *arguments], env=environment(cluster.settings)).returncode == 0


def test_one_users_many_searches_give_way_to_anothers(cluster, faults, start, ends_well, study):
    for _ in range(12):
        cluster.submit("train", study, CROWD, **QUICK, permutations=100, seed=SLOW_SEED)
    planned = "SELECT 1 FROM jobs_job WHERE state IN ('queued', 'running') AND chunks_total > 0"
    wait_for(lambda: len(cluster.postgres.query(planned)) == 12 and len(faults.events("end")) >= 3 * THREADS)
    faults.let_go()
    ends_well(start(address="192.0.2.2"))
    seeds = [event.seed for event in faults.events("start")]
    own = [place for place, seed in enumerate(seeds) if seed == HELD_SEED]
    # Turns by job would put twelve of the crowd's chunks between each two.
    assert seeds[own[0] : own[-1]].count(SLOW_SEED) <= len(own)


def test_one_users_uploads_hold_up_no_prediction_and_no_download(cluster, trained, faults, study):
    for _ in range(12):
        cluster.submit("train", study, CROWD, **QUICK, seed=HELD_READING_SEED)
    wait_for(faults.running)
    prediction = cluster.submit("predict", study, "192.0.2.2", job=trained["view_id"])
    assert cluster.finish(prediction)["state"] == "done"
    assert len(faults.events()) == len(faults.running()) <= 2


def test_no_request_waits_for_a_worker(cluster, trained):
    for png in folder_of(cluster, trained).glob("result/plots/*.png"):
        png.unlink()  # as in a result of 0.1.0
    rows = cluster.file(trained, "candidates.tsv").decode().splitlines()[1:]

    def save_all():
        path = f"jobs/{trained['id']}/predictors"
        return {cluster.api("POST", path, json={"candidate": row.split("\t")[0]}).status_code for row in rows}

    def fetch(name):
        return cluster.api("GET", f"jobs/{trained['view_id']}/files/{name}")

    with cluster.workers[0].hung(), cluster.workers[1].hung():
        # A worker that is frozen in a transaction holds its locks, but these are idle.
        assert all(response.ok for response in all_at_once(lambda: fetch("result.zip"), 20))
        assert fetch("plots/roc.png").headers["Retry-After"]
        assert 202 in save_all()
    wait_for(lambda: save_all() == {201} and fetch("plots/roc.png").content.startswith(b"\x89PNG"))


def test_search_whose_working_files_cannot_fit_is_refused_before_it_starts(cluster, faults, start, tmp_path):
    (tmp_path / "ballast").write_bytes(bytes(49 * 10**6))
    cluster.finish(cluster.submit("train", tmp_path / "ballast", "192.0.2.3"))
    state = cluster.finish(start(address="192.0.2.3", permutations=5000))
    assert (state["state"], state["field"]) == ("failed", "permutations"), state["message"]
    assert "working files" in state["message"] and not faults.events()


def test_many_threads_share_a_few_connections(cluster, faults, start):
    worker = cluster.start("worker", PROPHET_THREADS=32, PGAPPNAME="large")
    try:
        wait_for(lambda: cluster.postgres.query("SELECT 1 FROM jobs_worker WHERE threads = 32"))
        start(permutations=60)
        faults.held(32 + THREADS)
        assert 0 < len(cluster.postgres.query("SELECT 1 FROM pg_stat_activity WHERE application_name = 'large'")) <= 12
    finally:
        worker.popen.terminate()
        worker.popen.wait()


def test_worker_killed_in_a_chunk(cluster, faults, start, ends_well):
    job = start()
    event = faults.held()[0]
    victim = worker_of(cluster, event)
    victim.kill()
    victim.start()
    ends_well(job)
    assert len({run.pid for run in faults.events("start") if run.index == event.index}) == 2


def test_worker_frozen_past_its_lease_spoils_nothing_when_it_wakes(cluster, faults, start, ends_well):
    job = start()
    with worker_of(cluster, faults.held(THREADS)[0]).hung():
        ends_well(job)
    wait_for(lambda: not faults.running())
    ends_well(job)


def test_redis_flushed_and_web_restarted(cluster, faults, start, ends_well):
    job = start()
    faults.held()
    cluster.web.kill()
    cluster.web.start()
    faults.let_go()
    with redis.Redis(port=cluster.redis_port, host="127.0.0.1") as broker:
        wait_for(lambda: broker.flushall() and is_listening(cluster.port))
    ends_well(job)


def test_redis_restarted(cluster, faults, start, ends_well):
    running = start()
    faults.held()
    cluster.redis.kill()
    submitted = start()
    assert cluster.state(submitted)["state"] == "queued"
    restart_redis(cluster)
    ends_well(running)
    ends_well(submitted)


def test_redis_hung(cluster, start, ends_well):
    with cluster.redis.hung():
        failures = cluster.logs().count("Waiting for the broker")
        jobs = all_at_once(start, 4)
        wait_for(lambda: cluster.logs().count("Waiting for the broker") > failures, "a message to time out")
        assert requests.get(jobs[0]["url"], timeout=60).ok
        for job in jobs[1:]:
            assert cluster.api("DELETE", f"jobs/{job['id']}").ok
    ends_well(jobs[0])


def test_postgres_hung(cluster, faults, start, ends_well):
    job = start()
    faults.held()
    with cluster.postgres.hung():
        started = time.monotonic()
        responses = all_at_once(lambda: requests.get(job["url"], timeout=60), 96)
        seconds = time.monotonic() - started
    assert all(response.status_code == 503 and "Nothing is lost" in response.text for response in responses)
    assert seconds < 12  # what six rounds of sixteen would take at the least, if each waited
    ends_well(job)


def test_three_outages_of_postgres_in_one_chunk_do_not_count_against_it(cluster, faults, start, ends_well):
    job = start()
    faults.held(THREADS)
    for url in (job["url"], f"{cluster.url}/healthz"):
        cluster.postgres.stop()
        leases_end = time.monotonic() + LEASE_SECONDS
        response = requests.get(url)
        assert response.status_code == 503 and "Nothing is lost" in response.text
        time.sleep(max(leases_end - time.monotonic(), 0))
        cluster.postgres.start()
        wait_for(lambda: cluster.health() == {"status": "ok", "workers": 2, "sweep": True})
    assert len(faults.events("start")) == HELD_FROM + THREADS  # nothing was taken from its worker

    lost = cluster.logs().count("lost the database")
    cluster.postgres.stop()
    faults.let_go()
    wait_for(lambda: cluster.logs().count("lost the database") >= lost + THREADS, "the outcomes to be lost")
    faults.reset()
    cluster.postgres.start()
    faults.held(THREADS)
    assert cluster.postgres.query("SELECT max(tries) FROM jobs_chunk") == [(1,)]  # the one under way
    ends_well(job)


def test_email_waits_for_the_mail_server(cluster, faults, start, ends_well, mailbox):
    mailbox.close()
    faults.let_go()
    job = start()
    wait_for(lambda: "keep trying" in requests.get(job["url"]).text)
    mailbox.start()
    ends_well(job)
    wait_for(lambda: "was emailed" in requests.get(job["url"]).text)


def test_chunk_that_kills_its_worker_fails_only_its_own_job(cluster, faults, start, ends_well, mailbox):
    faults.let_go()
    innocent = start()
    fatal = start(seed=FATAL_SEED)
    state = cluster.finish(fatal)
    assert state["state"] == "failed" and "The worker stopped 3 times" in state["message"]
    [message] = wait_for(lambda: mailbox.about(fatal))
    assert "failed" in message["Subject"]
    ends_well(innocent)


@pytest.mark.parametrize(("method", "path"), [("POST", "/cancel"), ("DELETE", "")])
def test_cancel_and_delete_stop_the_chunks_on_both_workers(cluster, faults, start, mailbox, method, path):
    job = start()
    faults.held(THREADS)
    folder = folder_of(cluster, job)
    assert cluster.api(method, f"jobs/{job['id']}{path}").ok
    wait_for(lambda: not faults.running(), "the chunks to stop")
    if method == "DELETE":
        wait_for(lambda: not folder.exists())
        assert cluster.api("GET", f"jobs/{job['id']}").status_code == 404
    else:
        assert cluster.state(job)["state"] == "cancelled"
        assert not (folder / "chunks").exists()
    assert not mailbox.about(job)


def test_delete_among_chunks_that_are_ending_leaves_nothing(cluster, faults, start):
    job = start(permutations=60)
    faults.held(THREADS)
    folder = folder_of(cluster, job)
    faults.let_go()
    wait_for(lambda: len(faults.events("end")) > 2 * THREADS)
    assert cluster.api("DELETE", f"jobs/{job['id']}").status_code == 204
    wait_for(lambda: not cluster.postgres.query(f"SELECT 1 FROM jobs_trash WHERE folder = '{folder.name}'"))
    assert not folder.exists() and not cluster.postgres.query("SELECT 1 FROM jobs_chunk")


def test_upload_that_was_never_started_goes_after_a_week(cluster, study):
    browser = requests.Session()
    browser.get(cluster.url)
    token = {"csrfmiddlewaretoken": browser.cookies["prophet_csrf"]}
    page = browser.post(cluster.url, token, files={"data": study.read_bytes()}).url
    job = {"id": page.split("/")[-2]}
    folder = folder_of(cluster, job)
    age = "UPDATE jobs_job SET changed = now() - interval '8 days' WHERE state = 'checking' RETURNING 1"
    wait_for(lambda: cluster.postgres.query(age), "the check page")
    wait_for(lambda: not folder.exists(), "the upload to go")
    assert browser.get(page).status_code == 404


@needs_permissions
def test_delete_says_so_if_the_files_remain_and_removes_them_later(cluster, faults, start):
    job = start()
    faults.held()
    folder = folder_of(cluster, job)
    with read_only(folder):
        response = cluster.api("DELETE", f"jobs/{job['id']}")
        assert response.status_code == 503 and "files are still on the server" in response.text
    wait_for(lambda: not folder.exists())


@needs_permissions
def test_chunk_is_handed_back_without_the_lock_that_a_deletion_holds(cluster, faults, start):
    job = start()
    faults.held(THREADS)
    postgres = cluster.postgres
    with read_only(folder_of(cluster, job)), psycopg.connect(postgres.url, password=postgres.password) as deletion:
        deletion.execute("SELECT 1 FROM jobs_job WHERE owner_id = %s FOR UPDATE", [job["id"]])
        faults.let_go()
        wait_for(lambda: postgres.query("SELECT 1 FROM jobs_chunk WHERE waits_for_disk"), "a chunk to be handed back")


@pytest.mark.parametrize("fault", ["full", pytest.param("read-only", marks=needs_permissions)])
def test_search_waits_for_the_disk_and_keeps_its_finished_chunks(cluster, faults, start, ends_well, fault):
    job = start()
    held = faults.held(THREADS)
    with file_size_limit({event.pid for event in held}) if fault == "full" else read_only(folder_of(cluster, job)):
        faults.let_go()
        wait_for(lambda: "Waiting for the server's disk" in cluster.state(job)["message"])
    ends_well(job)
    assert sum(event.index < HELD_FROM for event in faults.events("start")) == HELD_FROM


@contextmanager
def file_size_limit(pids):
    """The kernel then refuses writes part-way, as it does on a full disk. A chunk fits, and a report does not."""
    for pid in pids:
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (40_000, resource.RLIM_INFINITY))
    try:
        yield
    finally:
        for pid in pids:
            resource.prlimit(pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY, resource.RLIM_INFINITY))


def test_notice_when_no_worker_is_alive(cluster, start, ends_well):
    for worker in cluster.workers:
        worker.popen.terminate()
        assert worker.popen.wait() == 0
    wait_for(lambda: "No worker is running" in requests.get(cluster.url).text)
    job = start()
    assert cluster.state(job)["queue_position"] == 1
    assert subprocess.run([PROPHET, "health", "worker"], env=environment(cluster.settings)).returncode == 1
    for worker in cluster.workers:
        worker.start()
    ends_well(job)
    assert "No worker is running" not in requests.get(cluster.url).text
