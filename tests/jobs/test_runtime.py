import errno
import gzip
import io
from dataclasses import replace
from datetime import timedelta

import pytest
from django.utils import timezone

from jobs import disk, expiry, files, follow_ups
from jobs.models import Chunk, Job, Trash, Turn, Worker
from jobs.runtime import sweep, turns, workers
from jobs.runtime.execute import run_next
from jobs.runtime.leases import Leases
from jobs.steps import prepare, search
from tests.helpers import matrix_text, synthetic
from tests.jobs.conftest import QUICK, download, job_of, state, stored_files, upload

LONG = {"permutations": "7"}


def test_short_search_overtakes_a_long_one(client, train, broker):
    broker.is_paused = True
    long = train(permutations="50")
    short = train()
    assert [state(client, job)["queue_position"] for job in (long, short)] == [1, 2]
    while state(client, short)["state"] != "done":
        broker.run_one()
    behind = state(client, long)
    assert behind["state"] == "running" and 0 < behind["progress"] < 0.2 and behind["seconds_left"] > 0


def test_turns_go_by_user_however_many_jobs_each_has(client, train, broker):
    broker.is_paused = True
    crowd = [train() for _ in range(3)]
    client.post("/api/v1/train", {"data": upload(), **QUICK}, REMOTE_ADDR="192.0.2.1")
    other = Job.objects.latest("pk")

    def line():
        return [chunk.job for chunk in turns.line(workers.QUICK)]

    Turn.objects.create(client=crowd[0].client, job_number=crowd[0].pk, seconds=5)
    Turn.objects.create(client=other.client, job_number=other.pk, seconds=4)
    assert line() == [other, crowd[1], crowd[2], crowd[0]]
    assert state(client, other)["queue_position"] == 1
    client.delete(f"/api/v1/jobs/{crowd[0].owner_id}")
    assert line() == [other, crowd[1], crowd[2]]
    Turn.objects.filter(client=crowd[0].client).update(ended=timezone.now() - turns.MEMORY)
    assert line() == [crowd[1], crowd[2], other]


def test_retry_runs_alone_in_its_process(client, train, broker):
    broker.is_paused = True
    for number in range(3):
        client.post("/api/v1/train", {"data": upload(), **QUICK}, REMOTE_ADDR=f"192.0.2.{number}")
    first, retried, last = Chunk.objects.order_by("pk")
    Chunk.objects.filter(pk=retried.pk).update(tries=1)
    process = Leases()
    running = process.claim_next(workers.QUICK)
    assert running == first
    assert process.claim_next(workers.QUICK) is None
    Chunk.objects.filter(pk=first.pk).delete()
    process.release(running)
    assert process.claim_next(workers.QUICK) == retried
    assert process.claim_next(workers.QUICK) is None
    assert Leases().claim_next(workers.QUICK) == last


def test_leases_start_afresh_after_an_outage(train, broker):
    broker.is_paused = True
    train()
    Leases().claim_next(workers.QUICK)
    sweep.recover()
    Chunk.objects.update(due=timezone.now())
    Worker.objects.filter(queue=workers.SWEEP).update(seen=workers.leases_from_now(-1))
    sweep.recover()
    assert Chunk.objects.get().claim
    Chunk.objects.update(due=timezone.now())
    sweep.recover()
    assert not Chunk.objects.get().claim


def test_prediction_waits_for_a_candidate_that_is_being_saved(client, train, broker):
    job = train()
    broker.is_paused = True
    candidate = next(name for name in follow_ups.candidate_labels(job) if not job.predictor_of(name))
    saving = follow_ups.save_candidate(job, candidate)
    assert client.post("/api/v1/predict", {"data": upload(), "job": job.owner_id}).status_code == 202
    assert turns.line(workers.QUICK) == [saving]
    broker.resume()
    assert Job.objects.get(kind="predict").state == "done"


def test_repeated_and_lost_messages_change_nothing(client, train, broker):
    expected = download(client, train(**LONG).owner_id, "result.json")
    broker.is_paused = True
    job = train(**LONG)
    while Chunk.objects.exists():
        broker.messages.clear()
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
    job = train()
    write_result = search.write_result

    def delete_first(*arguments, **options):
        client.delete(f"/api/v1/jobs/{job.owner_id}")
        write_result(*arguments, **options)

    monkeypatch.setattr(search, "write_result", delete_first)
    broker.resume()
    assert not Job.objects.exists() and stored_files(settings) == []


@pytest.mark.parametrize(
    ("error", "words"),
    [(MemoryError(), "out of memory"), (KeyError(1), "log has")],
)
def test_error_in_a_chunk_fails_its_job_in_plain_words(client, train, monkeypatch, error, words):
    def fail(*_):
        raise error

    monkeypatch.setattr(search, "save_arrays", fail)
    job = train()
    assert job.state == "failed" and words in job.message and not Chunk.objects.exists()
    assert not files.list_files(files.path(job, "work"))


@pytest.mark.parametrize("number", [errno.ENOSPC, errno.EROFS])
def test_search_waits_for_the_disk_and_keeps_its_chunks(client, train, broker, monkeypatch, number):
    def fail(*_):
        raise OSError(number, "no")

    broker.is_paused = True
    job = train(**LONG)
    for _ in range(3):
        broker.run_one()
    with monkeypatch.context() as patch:
        patch.setattr(search, "save_arrays", fail)
        for _ in range(4):
            Chunk.objects.update(due=timezone.now())
            sweep.recover()
            broker.run_one()
    assert "Waiting for the server's disk" in state(client, job)["message"]
    assert len(files.list_files(files.path(job, "chunks"))) == 2
    Chunk.objects.update(due=timezone.now())
    sweep.recover()
    broker.resume()
    assert state(client, job)["state"] == "done"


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


def test_working_files_count_towards_the_quota_until_the_search_ends(client, train, broker, settings):
    broker.is_paused = True

    def start():
        job = train(permutations="2000")
        run_next(workers.QUICK)
        job.refresh_from_db()
        return job

    first = start()
    assert first.working_bytes > 10 * first.disk_bytes
    settings.MAX_DISK_MB = 1.5 * first.working_bytes / 10**6
    assert "working files" in start().message
    client.post(f"/api/v1/jobs/{first.owner_id}/cancel")
    assert start().chunks_total


def test_search_that_the_disk_cannot_hold_is_refused(train, monkeypatch):
    monkeypatch.setattr(disk, "spare_bytes", lambda: 10**6)
    job = train(permutations="5000")
    assert job.state == "failed" and "the server's disk has 1.0 MB to spare" in job.message


def test_nothing_expires_unless_a_retention_time_is_set(client, train, settings):
    job = train()
    Job.objects.update(changed=timezone.now() - timedelta(days=1000))
    expiry.remove_expired()
    assert "kept until it is deleted" in client.get(job.view_path).text
    settings.RETENTION_DAYS = 1001
    expiry.remove_expired()
    assert "will be deleted on" in client.get(job.view_path).text
    settings.RETENTION_DAYS = 999
    expiry.remove_expired()
    assert not Job.objects.exists() and stored_files(settings) == []


def test_upload_that_is_never_started_expires(client, train):
    finished = train()
    waiting = job_of(client.post("/", {"data": upload()}))
    assert waiting.expires == waiting.changed + timedelta(days=7)
    for days, left in ((6, [finished, waiting]), (8, [finished])):
        Job.objects.update(changed=timezone.now() - timedelta(days=days))
        expiry.remove_expired()
        assert list(Job.objects.order_by("pk")) == left
    assert not files.path(waiting).exists()


def test_sweep_removes_only_folders_known_to_be_abandoned(settings):
    for name in ("abandoned", "of-another-database"):
        (settings.MEDIA_ROOT / name).mkdir(parents=True)
    Trash.objects.create(folder="abandoned", due=timezone.now())
    expiry.remove_expired()
    assert [folder.name for folder in stored_files(settings)] == ["of-another-database"]
