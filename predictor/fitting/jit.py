"""How kernels are compiled. There is no fast-math: sums keep their order, and NaN checks stay.

With NUMBA_DISABLE_JIT=1 they run as plain Python, so that they can be stepped through and their coverage measured.
"""

import atexit
import hashlib
import os
import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from platformdirs import user_cache_path

# Kernels use these to fix an integer's type. Unsigned indices spare the check for negative ones, which slows hot loops.
U: Any = np.uint64
Signed: Any = np.int64


def _writable_folder(name: str) -> Path:
    """With no cache to write to, a private folder serves this process alone. Numba trusts whatever it finds there."""
    for parent in filter(None, (os.environ.get("NUMBA_CACHE_DIR"), str(user_cache_path("prophet")))):
        with suppress(OSError):
            folder = Path(parent) / name
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            return folder
    folder = Path(tempfile.mkdtemp(prefix="prophet-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


# Numba's cache does not notice a change to a callee in another file. So the text of this package names the folder.
_digest = hashlib.sha256(b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.rglob("*.py"))))).hexdigest()
CACHE = _writable_folder(f"kernels-{_digest[:12]}")

_config: Any = numba.config
IS_COMPILED = not _config.DISABLE_JIT

_jit: Any = partial(cast(Any, numba.jit), nopython=True, error_model="numpy", no_cfunc_wrapper=True)

helper = _jit(no_cpython_wrapper=True, _nrt=True)  # a function that only kernels call
arrayless_helper = _jit(no_cpython_wrapper=True, _nrt=False)  # it makes no array, so need not count references
inlined = _jit(no_cpython_wrapper=True, _nrt=False, forceinline=True)  # the same, always merged into its caller


class _KernelCache(FunctionCache):
    """Numba's cache, in our own folder, and without readying the compiler for code that is already compiled."""

    def __init__(self, function: Callable[..., Any]) -> None:
        usual = _config.CACHE_DIR
        _config.CACHE_DIR = str(CACHE)
        try:
            super().__init__(function)
        finally:
            _config.CACHE_DIR = usual  # so that the importing program's own cache stays put

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # Numba would first import all that it can compile, SciPy's linear algebra too. Loading needs only its runtime.
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)


def kernel(function: Callable[..., Any], nogil: bool = True) -> Any:
    """A function that Python calls. It is cached on disk and releases the GIL."""
    if not IS_COMPILED:
        return np.errstate(all="ignore")(function)  # compiled code overflows and divides by zero in silence
    compiled = _jit(nogil=nogil)(function)
    compiled._cache = _KernelCache(function)
    return compiled


# For a kernel that takes less time than handing the GIL to another thread and back.
kernel_keeping_gil = partial(kernel, nogil=False)
