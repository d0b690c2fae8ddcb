"""A search is three pure steps: `plan`, `run` for each chunk, and `merge`. `search` does them all, on threads."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from threading import Event

from predictor.dataset import Dataset
from predictor.fitting.blas import one_blas_thread
from predictor.options import Options
from predictor.result import Result
from predictor.search.loop import Output
from predictor.search.merging import merge
from predictor.search.planning import Plan, plan
from predictor.search.running import run

__all__ = ["Plan", "default_threads", "merge", "plan", "run", "run_all", "search"]

Progress = Callable[[], object]  # called as each chunk ends


def default_threads() -> int:
    """The cores that this process may use, within a container's CPU quota."""
    from joblib import cpu_count

    return int(cpu_count())


def search(dataset: Dataset, options: Options, threads: int | None = None, progress: Progress | None = None) -> Result:
    """The result is the same for any number of threads. The default is one for each core."""
    planned = plan(dataset, options)
    return merge(planned, run_all(planned, threads, progress))


def run_all(planned: Plan, threads: int | None = None, progress: Progress | None = None) -> Iterator[Output]:
    """The chunks' outputs in order, with only a few held at a time."""
    threads = threads or default_threads()
    stopped = Event()

    def tick() -> None:
        if stopped.is_set():
            raise InterruptedError

    pending: deque[Future[Output]] = deque()
    with one_blas_thread(), ThreadPoolExecutor(threads) as pool:
        try:
            for done in range(planned.n_chunks):
                for index in range(done + len(pending), min(done + 4 * threads, planned.n_chunks)):
                    pending.append(pool.submit(run, planned, index, tick))
                output = pending.popleft().result()
                if progress:
                    progress()
                yield output
        finally:
            stopped.set()
