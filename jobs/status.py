"""How far a job has come, in words and numbers."""

from itertools import takewhile
from typing import NamedTuple

from jobs.models import Chunk, Job
from jobs.runtime import turns, workers

REPORT_SECONDS = 2

_WAITING_FOR_DISK = "Waiting for the server's disk, which is full or cannot be written. Nothing is lost."
_ENDED = {
    Job.State.DONE: "Finished.",
    Job.State.CANCELLED: "Cancelled.",
    Job.State.CHECKING: "Waiting for its owner to check what was read and start the search.",
}
_DOING = {
    Chunk.Step.PREPARE: "Reading the file",
    Chunk.Step.SEARCH: "Searching for the best predictor",
    Chunk.Step.REPORT: "Writing the report",
    Chunk.Step.PREDICT: "Reading the file and predicting",
    Chunk.Step.CANDIDATE: "Fitting the candidate and saving it as a predictor",
    Chunk.Step.ANNOTATE: "Updating the interpretation",
    Chunk.Step.PNGS: "Drawing the plots as PNG",
}


class Status(NamedTuple):
    progress: float  # from 0 to 1
    message: str
    seconds_left: float | None = None
    queue_position: int | None = None  # 1 is next

    @property
    def time_left(self) -> str:
        return "" if self.seconds_left is None else f"{duration(self.seconds_left).capitalize()} left"


def status_of(job: Job) -> Status:
    # The report is counted as one more chunk, so that 100% means finished.
    progress = 1.0 if job.state == Job.State.DONE else job.chunks_done / (job.chunks_total + 1)
    if job.state not in Job.ACTIVE:
        return Status(progress, job.message if job.state == Job.State.FAILED else _ENDED[Job.State(job.state)])
    chunks = list(job.chunks.order_by("pk"))
    if not chunks:  # it has ended since its row was read
        return Status(progress, "Finishing.")
    if any(chunk.waits_for_disk and not chunk.claim for chunk in chunks):
        return Status(progress, _WAITING_FOR_DISK)
    first = chunks[0]
    started = job.state == Job.State.RUNNING or any(chunk.claim for chunk in chunks)
    position = None if started else _queue_position(first)
    notice = workers.notice()
    if notice and not any(chunk.claim for chunk in chunks):
        return Status(progress, notice, None, position)
    if position:
        return Status(progress, f"Waiting for a worker: number {position} in the queue.", None, position)
    return Status(progress, _DOING[Chunk.Step(first.step)] + ".", _seconds_left(job))


def status_of_follow_up(chunk: Chunk) -> Status:
    if chunk.error:
        return Status(0, chunk.error)
    if chunk.claim:
        return Status(0, _DOING[Chunk.Step(chunk.step)] + ".")
    return Status(0, _WAITING_FOR_DISK if chunk.waits_for_disk else workers.notice() or "Waiting for a worker.")


def _queue_position(chunk: Chunk) -> int:
    ahead = takewhile(lambda other: other.job_id != chunk.job_id, turns.line(chunk.queue))
    return 1 + len({other.job_id for other in ahead})


def _seconds_left(job: Job) -> float | None:
    if not job.chunks_total:
        return None
    # The plan's estimate counts as one finished chunk, and soon gives way to what was measured.
    per_chunk = (job.spent_seconds + job.estimated_seconds / job.chunks_total) / (job.chunks_done + 1)
    chunks = job.chunks_total - job.chunks_done
    return round(chunks * per_chunk / min(turns.fair_share(job), max(chunks, 1)) + REPORT_SECONDS, 1)


def expected_seconds(job: Job, runs: float = 1) -> float:
    """How long a planned search, or so many runs of it, would take if it started now."""
    return runs * job.estimated_seconds / turns.fair_share(job) + REPORT_SECONDS


def duration(seconds: float) -> str:
    """A rough length of time, such as "about 3 minutes"."""
    if seconds < 8:
        return "a few seconds"
    if seconds < 88:
        return f"about {5 * round(seconds / 5)} seconds"
    if seconds < 90 * 60:
        return f"about {max(2, round(seconds / 60))} minutes"
    return f"about {round(seconds / 3600)} hours"
