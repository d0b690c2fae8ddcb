"""Selecting and sorting inside kernels. Numba's own take long to compile, and branch on every value."""

import numpy as np

from predictor.arrays import Array, Floats, Ints
from predictor.fitting.algebra import fill, integers
from predictor.fitting.jit import U, arrayless_helper, helper, inlined

_FEW = 40  # keys that are sorted quickest by counting those ahead of each
_DIGIT = 256


@arrayless_helper
def nth_largest(values: Floats, n: int) -> float:
    """Quickselect, from 0, without branches on the values. It reorders them."""
    start = 0
    end = len(values)
    while True:
        pivot = values[(start + end) // 2]
        above = _move_forward(values, start, end, pivot)
        if n < above:
            end = above
            continue
        start = _move_forward(values, above, end, np.nextafter(pivot, -np.inf)) if pivot > -np.inf else end
        if n < start:
            return pivot


@inlined
def _move_forward(values: Floats, start: int, end: int, bound: float) -> int:
    for place in range(U(start), U(end)):
        value = values[place]
        values[place] = values[U(start)]
        values[U(start)] = value
        start += value > bound
    return start


@helper
def falling(keys: Floats) -> Ints:
    """The places of keys that are not negative, from the highest. Equal ones keep their order."""
    places = integers(len(keys))
    if len(keys) <= _FEW:
        for place in range(len(keys)):
            ahead = 0
            for other in range(len(keys)):
                ahead += (keys[other] > keys[place]) | ((keys[other] == keys[place]) & (other < place))
            places[ahead] = place
        return places
    bits = keys.view(np.uint64)  # which are in the order of the numbers, so a radix sort serves
    differing = U(0)
    for place in range(len(keys)):
        places[place] = place
        differing |= bits[place] ^ bits[0]
    spare = integers(len(keys))
    starts = integers(_DIGIT)
    shift = U(0)
    while shift < U(64):
        if differing >> shift & U(1):
            _sort_by_digit(bits, shift, places, spare, starts)
            places, spare = spare, places
            shift += U(7)
        shift += U(1)
    return places


@inlined
def _sort_by_digit(bits: Array, shift: int, places: Ints, out: Ints, starts: Ints) -> None:
    fill(starts, 0)
    for key in bits:
        starts[~key >> shift & U(_DIGIT - 1)] += 1
    passed = 0
    for digit in range(_DIGIT):
        starts[digit], passed = passed, passed + starts[digit]
    for place in places:
        digit = ~bits[U(place)] >> shift & U(_DIGIT - 1)
        out[U(starts[digit])] = place
        starts[digit] += 1
