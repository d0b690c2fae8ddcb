"""Strict reading of the fields of `predictor.json`, which may come from anyone."""

from typing import Any

import numpy as np

from predictor.arrays import Floats
from predictor.errors import InputError
from predictor.read import limits

_LARGEST = 1e100


def require(condition: object, cause: str) -> None:
    if not condition:
        raise InputError(f"the predictor is damaged: {cause}.")


def get(data: Any, key: str, *kinds: type) -> Any:
    require(isinstance(data, dict) and key in data, f"it lacks {key!r}")
    require(type(data[key]) in kinds, f"{key!r} has a value of the wrong type")
    return data[key]


def number(data: Any, key: str, low: float = 0, high: float = _LARGEST) -> float:
    value = get(data, key, int, float)
    require(low <= value <= high, f"{key!r} is not between {low:g} and {high:g}")
    return float(value)


def names(data: Any, key: str) -> tuple[str, ...]:
    values = get(data, key, list)
    require(all(map(is_name, values)) and len(set(values)) == len(values), f"{key!r} is not a list of distinct names")
    return tuple(values)


def is_name(value: Any) -> bool:
    """JSON can spell what no file could hold: a null character, or half of a surrogate pair."""
    is_text = isinstance(value, str) and 0 < len(value) <= limits.MAX_NAME_LENGTH
    return (
        is_text and "\0" not in value and (value.isascii() or not any("\ud800" <= char <= "\udfff" for char in value))
    )


def numbers(data: Any, key: str, shape: tuple[int, ...], low: float = -_LARGEST) -> Floats:
    """An array of one or two dimensions."""
    rows = get(data, key, list) if len(shape) == 2 else [get(data, key, list)]
    is_shaped = all(type(row) is list and len(row) == shape[-1] for row in rows)
    require(is_shaped and len(data[key]) == shape[0], f"{key!r} has the wrong size")
    is_sound = all(type(value) in (int, float) and low <= value <= _LARGEST for row in rows for value in row)
    require(is_sound, f"{key!r} holds an impossible value")
    return np.array(data[key], np.float64).reshape(shape)


def rounded(values: Floats) -> Floats:
    """To about seven digits, which halves the file. Done when building, so that a save and load changes nothing."""
    exponents = np.floor(np.log10(np.abs(values), out=np.zeros(values.shape), where=values != 0))
    factors = 10.0 ** np.clip(6 - exponents, 0, 40)
    return np.round(values * factors) / factors
