from celery import shared_task

from jobs.runtime.execute import run_next


@shared_task(name="run_chunk")
def run_chunk(queue: str) -> None:
    run_next(queue)
