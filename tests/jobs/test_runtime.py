import errno
import gzip
import io
import threading
from dataclasses import replace
from datetime import timedelta

import pytest
from django.utils import timezone

from jobs import disk, files
from jobs.models import Chunk, Job, Trash
from jobs.runtime import sweep
from jobs.runtime.gate import Gate
from jobs.steps import prepare, search
from tests.helpers import matrix_text, synthetic
from tests.jobs.conftest import QUICK, download, state, stored_files, upload

LONG = {"permutations": "7"}


def test_short_search_overtakes_a_long_one(client, train, broker):
    broker.is_paused = True
    long, short = train(permutations="50"), train()
    assert [state(client, job)["queue_position"] for job in (long, short)] == [1, 2]
    while state(client, short)["state"] != "done":
        broker.run_one()
    behind = state(client, long)
    assert behind["state"] == "running" and 0 < behind["progress"] < 0.2 and behind["seconds_left"] > 0


def test_repeated_and_lost_messages_change_nothing(client, train, broker):
    expected = download(client, train(**LONG).owner_id, "result.json")
    broker.is_paused = True
    job = train(**LONG)
    while Chunk.objects.exists():
        broker.messages.clear()
        Chunk.objects.update(due=timezone.now())
        sweep.recover()
        broker.messages.appendleft(broker.messages[0])
        broker.run_one()
        broker.run_one()
    assert download(client, job.owner_id, "result.json") == expected


def test_upgrade_restarts_the_chunks(client, train, broker, monkeypatch):
    expected = download(client, train(**LONG).owner_id, "result.json")
    broker.is_paused = True
    job = train(**LONG)
    for _ in range(3):
        broker.run_one()
    stale = list(files.path(job, "chunks").iterdir())
    assert stale
    for chunk in stale:
        chunk.write_bytes(b"in the format of an earlier release")
    for module in (prepare, search):
        monkeypatch.setattr(module, "CODE_KEY", "upgraded")
    broker.resume()
    assert download(client, job.owner_id, "result.json") == expected


def test_chunk_that_ends_after_a_delete_leaves_nothing(client, train, broker, settings, monkeypatch):
    broker.is_paused = True
    job, write_page = train(), search.write_page

    def delete_first(*arguments):
        client.delete(f"/api/v1/jobs/{job.owner_id}")
        write_page(*arguments)

    monkeypatch.setattr(search, "write_page", delete_first)
    broker.resume()
    assert not Job.objects.exists() and stored_files(settings) == []


@pytest.mark.parametrize(
    ("error", "words"),
    [(OSError(errno.ENOSPC, "full"), "disk is full"), (MemoryError(), "out of memory"), (KeyError(1), "log has")],
)
def test_error_in_a_chunk_fails_its_job_in_plain_words(client, train, monkeypatch, error, words):
    def fail(*_):
        raise error

    monkeypatch.setattr(search, "save_arrays", fail)
    job = train()
    assert job.state == "failed" and words in job.message and not Chunk.objects.exists()
    assert not files.list_files(files.path(job, "work"))


def test_full_disk_refuses_an_upload(client, settings):
    settings.MIN_FREE_MB = 10**12
    response = client.post("/api/v1/train", {"data": upload()})
    assert response.status_code == 507 and "disk is full" in response.json()["message"]
    assert not Job.objects.exists()


def test_reserve_is_given_up_when_the_disk_fills(settings, tmp_path, monkeypatch):
    settings.DATA_DIR = tmp_path
    disk.keep_reserve()
    assert (tmp_path / "reserve").stat().st_size == disk.RESERVE_BYTES
    monkeypatch.setattr(disk, "_free_bytes", lambda: 0)
    disk.keep_reserve()
    assert not (tmp_path / "reserve").exists()


def test_active_jobs_are_limited_per_client(client, train, broker, settings):
    settings.MAX_ACTIVE_JOBS, broker.is_paused = 1, True

    def submit(address):
        return client.post("/api/v1/train", {"data": upload(), **QUICK}, REMOTE_ADDR=address).status_code

    assert [submit(address) for address in ("2001:db8::1", "2001:db8::2", "192.0.2.1")] == [202, 429, 202]
    assert len(list(settings.MEDIA_ROOT.iterdir())) == 2
    broker.resume()
    assert submit("2001:db8::2") == 202


def test_disk_limit_counts_a_matrix_once_it_is_unpacked(train, settings):
    settings.MAX_DISK_MB = 0.005
    packed = io.BytesIO(gzip.compress(matrix_text(replace(synthetic(), values=synthetic().values.round())).encode()))
    job = train(data=packed)
    assert job.state == "failed" and "allows each user" in job.message and job.disk_bytes < 5000


def test_nothing_expires_unless_a_retention_time_is_set(client, train, settings):
    job = train()
    Job.objects.update(changed=timezone.now() - timedelta(days=1000))
    sweep.tidy()
    assert "kept until it is deleted" in client.get(job.view_path).text
    settings.RETENTION_DAYS = 1001
    sweep.tidy()
    assert "will be deleted on" in client.get(job.view_path).text
    settings.RETENTION_DAYS = 999
    sweep.tidy()
    assert not Job.objects.exists() and stored_files(settings) == []


def test_sweep_removes_only_folders_known_to_be_abandoned(settings):
    for name in ("abandoned", "of-another-database"):
        (settings.MEDIA_ROOT / name).mkdir(parents=True)
    Trash.objects.create(folder="abandoned", due=timezone.now())
    sweep.tidy()
    assert [folder.name for folder in stored_files(settings)] == ["of-another-database"]


def test_gate_lets_nobody_in_beside_a_lone_chunk():
    gate, inside, crowds = Gate(), [], []

    def enter(alone):
        for _ in range(100):
            with gate.alone() if alone else gate.together():
                inside.append(alone)
                threading.Event().wait(0.0002)
                crowds.append(tuple(inside))
                inside.remove(alone)

    threads = [threading.Thread(target=enter, args=(alone,)) for alone in (True, True, False, False)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert {crowd for crowd in crowds if True in crowd} == {(True,)}
