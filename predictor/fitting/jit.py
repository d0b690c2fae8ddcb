"""How kernels are compiled. There is no fast-math: sums keep their order, and NaN checks stay."""

import hashlib
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, cast

import numba
import numpy as np
from platformdirs import user_cache_path

# Kernels use these to fix an integer's type. Unsigned indices spare the check for negative ones, which slows hot loops.
U: Any = np.uint64
Signed: Any = np.int64

# Numba's cache does not notice a change to a callee in another file. So kernels call across files only into these,
# whose text names the cache folder.
_SHARED = ("jit.py", "lanes.py", "algebra.py")
_digest = hashlib.sha256(b"".join(Path(__file__).with_name(name).read_bytes() for name in _SHARED)).hexdigest()
CACHE = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("prophet")) / f"kernels-{_digest[:12]}"


_jit: Any = partial(cast(Any, numba.jit), nopython=True, error_model="numpy", no_cfunc_wrapper=True)

helper = _jit(no_cpython_wrapper=True, _nrt=True)  # a function that only kernels call
arrayless_helper = _jit(no_cpython_wrapper=True, _nrt=False)  # it makes no array, so need not count references
inlined = _jit(no_cpython_wrapper=True, _nrt=False, forceinline=True)  # the same, always merged into its caller


def kernel(function: Callable[..., Any], nogil: bool = True) -> Any:
    """A function that Python calls. It is cached on disk and releases the GIL."""
    # Numba reads the folder while decorating. It is put back, so that the importing program's own cache stays put.
    config: Any = numba.config
    usual, config.CACHE_DIR = config.CACHE_DIR, str(CACHE)
    try:
        return _jit(cache=True, nogil=nogil)(function)
    finally:
        config.CACHE_DIR = usual


# For a kernel that takes less time than handing the GIL to another thread and back.
kernel_keeping_gil = partial(kernel, nogil=False)
