from celery import shared_task

from jobs.runtime.execute import execute


@shared_task(name="run_chunk")
def run_chunk(chunk_pk: int) -> None:
    execute(chunk_pk)
