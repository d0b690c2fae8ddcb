"""Array type names, and storage of arrays with a JSON header that never involves a pickle."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

Storage = str | Path | IO[bytes]


def save_arrays(file: Storage, header: Any, arrays: Mapping[str, Array]) -> None:
    """Write an `.npz` archive."""
    text = np.frombuffer(json.dumps(header).encode(), np.uint8)
    np.savez(file, allow_pickle=False, header=text, **arrays)


def load_arrays(file: Storage) -> tuple[Any, dict[str, Array]]:
    """Read back what `save_arrays` wrote."""
    with np.load(file, allow_pickle=False) as archive:
        arrays = dict(archive)
    return json.loads(arrays.pop("header").tobytes()), arrays
