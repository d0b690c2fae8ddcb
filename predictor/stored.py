"""The one way in which the parts of `predictor.json` are written and checked. The file may come from anyone.

A part is a dataclass. msgspec checks its types and `Meta` limits, and its `__post_init__` checks the rest by `require`.
"""

import base64
import math
from collections.abc import Sequence
from typing import Annotated, Any

import msgspec
import numpy as np
from msgspec import Meta

from predictor.arrays import Array, Floats
from predictor.errors import InputError

LARGEST = 1e100  # whose squares still add up
_MOST_AS_TEXT = 1_000_000  # a larger array is packed, since a parsed number takes many times the memory of its text

# JSON can spell what no file could hold: a null character, or half of a surrogate pair.
Name = Annotated[str, Meta(pattern=r"\A[^\x00\ud800-\udfff]+\Z")]
Share = Annotated[float, Meta(ge=0, le=1)]
Number = Annotated[float, Meta(ge=-LARGEST, le=LARGEST)]
Size = Annotated[float, Meta(ge=0, le=LARGEST)]


class _Packed(msgspec.Struct):
    shape: tuple[Annotated[int, Meta(ge=0)], ...]
    float64: bytes  # little-endian, in base64


def parse[T](data: Any, kind: type[T]) -> T:
    """A part from parsed JSON. A field of the type `Floats` becomes an array of finite numbers."""
    try:
        return msgspec.convert(data, kind, dec_hook=lambda _, value: _array(value))
    except (msgspec.ValidationError, UnicodeError) as error:
        raise damaged(str(error)) from None


def dump(part: Any) -> Any:
    """A part, ready for JSON."""
    return msgspec.to_builtins(part, enc_hook=_plain)


def damaged(cause: str) -> InputError:
    return InputError(f"the predictor is damaged: {cause[:200]}.", "predictor")


def require(condition: object, cause: str) -> None:
    if not condition:
        raise ValueError(cause)


def require_distinct(names: Sequence[str]) -> None:
    require(len(set(names)) == len(names), "a name is repeated")


def require_shape(shape: tuple[int, ...], *arrays: Array) -> None:
    """JSON keeps no width for an array with no rows."""
    fits = all(array.shape == shape or (array.ndim > 0 and len(array) == shape[0] == 0) for array in arrays)
    require(fits, "an array has the wrong size")


def rounded(values: Floats) -> Floats:
    """To about seven digits, which halves the file. Done when building, so that a save and load changes nothing."""
    exponents = np.floor(np.log10(np.abs(values), out=np.zeros(values.shape), where=values != 0))
    factors = 10.0 ** np.clip(6 - exponents, 0, 40)
    return np.round(values * factors) / factors


def _plain(value: Array | np.generic) -> Any:
    if value.size <= _MOST_AS_TEXT:
        return value.tolist()
    return {"shape": value.shape, "float64": base64.b64encode(value.astype("<f8").tobytes()).decode()}


def _array(value: Any) -> Floats:
    if isinstance(value, dict):
        packed = msgspec.convert(value, _Packed)
        require(8 * math.prod(packed.shape) == len(packed.float64), "an array has the wrong size")
        array = np.frombuffer(packed.float64, "<f8").reshape(packed.shape)
    else:
        array = np.array(value)
    require(array.dtype.kind in "if", "an array holds something other than numbers")
    require((np.abs(array) <= LARGEST).all(), "an array holds an impossible value")
    return np.array(array, np.float64, order="C")
