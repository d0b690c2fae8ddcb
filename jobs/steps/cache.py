"""The datasets and plans of the searches that this process is working on, so that a chunk starts at once."""

import threading
from collections import OrderedDict
from weakref import WeakValueDictionary

from jobs import files
from jobs.models import Job
from jobs.steps.base import options_of
from predictor.dataset import Dataset
from predictor.search import Plan, plan

# The search in use is always kept. Its plan takes a few times the memory of its values.
MOST_SEARCHES = 64
MOST_VALUE_BYTES = 400 * 10**6

_lock = threading.Lock()
_searches: OrderedDict[tuple[str, str], tuple[Dataset, Plan]] = OrderedDict()
# One lock for each search that is being loaded, so that a large matrix holds up only its own chunks.
_loading: WeakValueDictionary[tuple[str, str], threading.Semaphore] = WeakValueDictionary()


def load(job: Job) -> tuple[Dataset, Plan]:
    key = _key(job)
    with _lock:
        loading = _loading.setdefault(key, threading.Semaphore())
    with loading:
        search = _searches.get(key)
        if search is None:
            dataset = Dataset.load(files.path(job, "dataset.npz"))
            search = dataset, plan(dataset, options_of(job))
        with _lock:
            _searches[key] = search
            _searches.move_to_end(key)
            while len(_searches) > 1 and (len(_searches) > MOST_SEARCHES or _value_bytes() > MOST_VALUE_BYTES):
                _searches.popitem(last=False)
    return search


def forget(job: Job) -> None:
    with _lock:
        _searches.pop(_key(job), None)


def _key(job: Job) -> tuple[str, str]:
    # A cancelled job may come back with other options, and then `changed` has moved.
    return job.folder, job.changed.isoformat()


def _value_bytes() -> int:
    return sum(dataset.values.nbytes for dataset, _ in _searches.values())
