"""The services of docker-compose.yml on real Redis and PostgreSQL, through every failure that must not lose a job."""

import os
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest
import redis
import requests

from tests.service.conftest import SLOW, ChunkLog, require
from tests.service.faults.sitecustomize import ENDLESS_SEED, FATAL_SEED
from tests.service.processes import PROPHET, environment, is_listening, wait_for
from tests.service.site import SERVICES, deployed


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, mailbox):
    require("redis-server", "initdb")
    folder = tmp_path_factory.mktemp("cluster")
    chunks = ChunkLog(folder)
    settings = chunks.settings | {
        "PROPHET_EMAIL_URL": f"smtp://127.0.0.1:{mailbox.port}",
        "PROPHET_MAX_EMAILS_PER_RECIPIENT": 100,
        "PROPHET_LEASE_SECONDS": 5,
        "PROPHET_THREADS": 2,
    }
    with deployed(folder, settings) as cluster:
        cluster.chunks = chunks
        yield cluster
    # Only now has every job had time to be mailed a second time.
    assert len({message.get_content() for message in mailbox.messages}) == len(mailbox.messages)


@pytest.fixture
def start(cluster, study):
    cluster.chunks.clear()
    return lambda **changes: cluster.submit("train", study, email="someone@example.org", **SLOW | changes)


@pytest.fixture
def ends_well(cluster, mailbox, slow_result):
    def check(job):
        state = cluster.finish(job)
        assert state["state"] == "done", state["message"]
        assert cluster.file(job, "result.json") == slow_result
        [message] = wait_for(lambda: mailbox.about(job), "the email")
        assert "finished" in message["Subject"]
        assert f"{cluster.url}/jobs/{job['id']}/" in message.get_content()
        assert job["id"] not in cluster.logs() and job["view_id"] not in cluster.logs()

    return check


def worker_of(cluster, event):
    return next(worker for worker in cluster.workers if worker.popen.pid == os.getpgid(event.pid))


def restart_redis(cluster):
    cluster.redis.start()
    cluster.redis.wait_until(lambda: is_listening(cluster.redis_port))


def test_workers_share_one_search_and_run_each_chunk_once(cluster, start, ends_well):
    ends_well(start())  # by its end, both workers have warmed up
    cluster.chunks.clear()
    ends_well(start())
    started = cluster.chunks.events("start")
    assert len({event.pid for event in started}) == 2
    assert sorted(event.index for event in started) == list(range(len(started)))


@pytest.mark.parametrize("service", ["web", "worker", "sweep"])
def test_health_check_passes(cluster, service):
    kind, program, *arguments = SERVICES[service]["healthcheck"]["test"]
    assert (kind, program) == ("CMD", "prophet")
    assert subprocess.run([PROPHET, *arguments], env=environment(cluster.settings)).returncode == 0


def test_worker_killed_in_a_chunk(cluster, start, ends_well):
    job = start()
    event = cluster.chunks.next_start()
    victim = worker_of(cluster, event)
    victim.kill()
    ends_well(job)
    assert len({run.pid for run in cluster.chunks.events("start") if run.index == event.index}) == 2
    victim.start()


def test_worker_frozen_past_its_lease_spoils_nothing_when_it_wakes(cluster, start, ends_well, slow_result):
    job = start()
    sleeper = worker_of(cluster, cluster.chunks.next_start())
    sleeper.send(signal.SIGSTOP)
    ends_well(job)
    sleeper.send(signal.SIGCONT)
    wait_for(lambda: len(cluster.chunks.events("end")) == len(cluster.chunks.events("start")))
    ends_well(job)


def test_redis_flushed(cluster, start, ends_well):
    job = start()
    cluster.chunks.next_start()
    with redis.Redis(port=cluster.redis_port, host="127.0.0.1") as broker:
        for _ in range(50):  # often enough to catch messages on their way
            broker.flushall()
            time.sleep(0.01)
    ends_well(job)


def test_redis_restarted(cluster, start, ends_well):
    job = start()
    cluster.chunks.next_start()
    cluster.redis.kill()
    time.sleep(1)
    restart_redis(cluster)
    ends_well(job)


def test_job_submitted_while_redis_is_down(cluster, start, ends_well):
    cluster.redis.kill()
    job = start()
    assert cluster.state(job)["state"] == "queued"
    restart_redis(cluster)
    ends_well(job)


def test_postgres_restarted(cluster, start, ends_well):
    job = start()
    cluster.chunks.next_start()
    cluster.postgres.stop()
    for url in (job["url"], f"{cluster.url}/healthz", f"{cluster.url}/api/v1/jobs/{job['id']}"):
        response = requests.get(url)
        assert response.status_code == 503 and "Nothing is lost" in response.text
    time.sleep(1)
    cluster.postgres.start()
    ends_well(job)


def test_web_restarted(cluster, start, ends_well):
    job = start()
    cluster.chunks.next_start()
    cluster.web.kill()
    cluster.web.start()
    cluster.wait_for_web()
    ends_well(job)


def test_email_waits_for_the_mail_server(cluster, start, ends_well, mailbox):
    mailbox.server.stop()
    job = start()
    wait_for(lambda: "email was not sent" in cluster.logs())
    mailbox.start()
    ends_well(job)


def test_chunk_that_kills_its_worker_fails_only_its_own_job(cluster, start, ends_well, mailbox):
    innocent, fatal = start(), start(seed=FATAL_SEED)
    state = cluster.finish(fatal)
    assert state["state"] == "failed" and "The worker stopped 3 times" in state["message"]
    [message] = wait_for(lambda: mailbox.about(fatal))
    assert "failed" in message["Subject"]
    ends_well(innocent)


@pytest.mark.parametrize(("method", "path"), [("POST", "/cancel"), ("DELETE", "")])
def test_cancel_and_delete_stop_a_running_chunk(cluster, start, mailbox, method, path):
    folders = set((cluster.data / "jobs").iterdir())
    job = start(seed=ENDLESS_SEED)
    wait_for(lambda: cluster.chunks.events("start"))
    assert cluster.api(method, f"jobs/{job['id']}{path}").ok
    wait_for(lambda: len(cluster.chunks.events("end")) == len(cluster.chunks.events("start")), "the chunks to stop")
    if method == "DELETE":
        wait_for(lambda: set((cluster.data / "jobs").iterdir()) == folders)
    else:
        assert cluster.state(job)["state"] == "cancelled"
    assert not mailbox.about(job)


def test_worker_that_cannot_write_fails_the_job_cleanly(cluster, start, ends_well):
    if not hasattr(resource, "prlimit"):
        pytest.skip("limiting another process's files needs Linux")
    wait_for(lambda: cluster.health()["workers"] >= 2)
    ends_well(start())
    children = [
        int(pid)
        for worker in cluster.workers
        for listing in Path(f"/proc/{worker.popen.pid}/task").glob("*/children")
        for pid in listing.read_text().split()
    ]
    # The kernel then refuses writes part-way, as it does on a full disk. The dataset fits, and the report does not.
    for pid in children:
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (40_000, resource.RLIM_INFINITY))
    state = cluster.finish(start())
    for pid in children:
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY, resource.RLIM_INFINITY))
    assert state["state"] == "failed" and "disk is full" in state["message"] and not state["files"]
    ends_well(start())


def test_notice_when_no_worker_is_alive(cluster, start, ends_well):
    for worker in cluster.workers:
        worker.popen.terminate()
        assert worker.popen.wait() == 0
    wait_for(lambda: "No worker is running" in requests.get(cluster.url).text)
    job = start()
    assert cluster.state(job)["queue_position"] == 1
    assert subprocess.run([PROPHET, "health", "worker"], env=environment(cluster.settings)).returncode == 1
    cluster.workers[0].start()
    ends_well(job)
    assert "No worker is running" not in requests.get(cluster.url).text
