"""Sixteen floats as one value, for the hot loops that the compiler does not vectorise by itself.

Lanes add, subtract, multiply and divide like numbers. LLVM maps them onto whatever vector unit the processor has.
`load` and `store` check no bounds, so the arrays that they touch are padded to a multiple of `WIDTH`.

Each operation stands twice: as the instructions that it compiles to, and as the NumPy that runs with the compiler off.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import models, overload, register_model

from predictor.fitting.jit import IS_COMPILED

intrinsic: Any = extending.intrinsic  # its type hints do not know that callers omit the first argument

WIDTH = 16
_TAG = 2**15 - 1
_VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)
_COUNTS = ir.VectorType(ir.IntType(32), WIDTH)


class _Lanes(types.Type):
    pass


LANES = _Lanes("Lanes")
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _address(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
    """A pointer to the lanes that start at an index, given an array and a number or tuple."""
    (kind, index_kind) = kinds[:2]
    (array, index) = values[:2]
    if kind.dtype not in (types.float64, types.int32) or kind.layout != "C":
        raise TypeError(f"Lanes need a contiguous array of float64 or int32, not {kind}")
    indices = cgutils.unpack_tuple(builder, index) if isinstance(index_kind, types.BaseTuple) else [index]
    pointer = cgutils.get_item_pointer(
        context, builder, kind, context.make_array(kind)(context, builder, array), indices
    )
    return builder.bitcast(pointer, (_VECTOR if kind.dtype == types.float64 else _COUNTS).as_pointer())


def _call(builder: Any, name: str, result: Any, values: Any) -> Any:
    kind = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{WIDTH}f64"), values)


def _shuffle(builder: Any, vector: Any, picks: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.Constant(ir.VectorType(ir.IntType(32), len(picks)), picks))


def _or_in_python(plain: Callable[..., Any]) -> Callable[[Callable[..., Any]], Any]:
    return intrinsic if IS_COMPILED else lambda _: plain


def _stretch(array: Any, index: Any) -> Any:
    *row, start = index if isinstance(index, tuple) else (index,)
    return array[tuple(row)][start:][:WIDTH]


def _with_tags(lanes: Any, start: int) -> Any:
    return (lanes.view(np.int64) & ~_TAG | start + np.arange(WIDTH)).view(np.float64)


def _folded(combine: Callable[[Any, Any], Any], lanes: Any) -> Any:
    while len(lanes) > 1:
        lanes = combine(*lanes.reshape(2, -1))
    return lanes[0]


@_or_in_python(lambda array, index: _stretch(array, index).astype(np.float64))
def load(_: Any, array: Any, index: Any) -> Any:
    """The lanes that start at `array[index]`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        lanes = builder.load(_address(context, builder, signature.args, values), align=4)
        return lanes if array.dtype == types.float64 else builder.sitofp(lanes, _VECTOR)

    return LANES(array, index), emit


@_or_in_python(lambda array, index, lanes: np.copyto(_stretch(array, index), lanes, "unsafe"))
def store(_: Any, array: Any, index: Any, lanes: Any) -> Any:
    """Write lanes from `array[index]` on."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        stored = values[2] if array.dtype == types.float64 else builder.fptosi(values[2], _COUNTS)
        builder.store(stored, _address(context, builder, signature.args, values), align=4)

    return types.none(array, index, lanes), emit


@_or_in_python(lambda number: np.full(WIDTH, number, np.float64))
def spread(_: Any, number: Any) -> Any:
    """One number in every lane."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        first = builder.insert_element(ir.Constant(_VECTOR, ir.Undefined), values[0], ir.IntType(32)(0))
        return _shuffle(builder, first, [0] * WIDTH)

    return LANES(types.float64), emit


@_or_in_python(lambda: np.arange(WIDTH, dtype=np.float64))
def lane_numbers(_: Any) -> Any:
    """0, 1, 2, ..."""
    return LANES(), lambda *_: ir.Constant(_VECTOR, [float(lane) for lane in range(WIDTH)])


@_or_in_python(lambda left, right, total: left * right + total)
def multiply_add(_: Any, left: Any, right: Any, total: Any) -> Any:
    """left * right + total."""
    return LANES(LANES, LANES, LANES), lambda c, builder, s, values: _call(builder, "fmuladd", _VECTOR, values)


@_or_in_python(lambda left, right, then, otherwise: np.where(left > right, then, otherwise))
def if_greater(_: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
    """Lane by lane, `then if left > right else otherwise`."""
    return LANES(*[LANES] * 4), lambda c, b, s, values: b.select(b.fcmp_ordered(">", *values[:2]), *values[2:])


@_or_in_python(_with_tags)
def tagged(_: Any, lanes: Any, start: Any) -> Any:
    """Finite lanes with start, start + 1, ... in their lowest bits. The largest value then also tells its place."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        bits = ir.VectorType(ir.IntType(64), WIDTH)
        first = builder.insert_element(ir.Constant(bits, ir.Undefined), values[1], ir.IntType(32)(0))
        tags = builder.or_(_shuffle(builder, first, [0] * WIDTH), ir.Constant(bits, list(range(WIDTH))))
        cleared = builder.and_(builder.bitcast(values[0], bits), ir.Constant(bits, [~_TAG] * WIDTH))
        return builder.bitcast(builder.or_(cleared, tags), _VECTOR)

    return LANES(LANES, types.int64), emit


@_or_in_python(lambda number: np.float64(number).view(np.uint64) & _TAG)
def tag_of(_: Any, number: Any) -> Any:
    kind = ir.IntType(64)
    return types.uint64(types.float64), lambda c, b, s, values: b.and_(b.bitcast(values[0], kind), kind(_TAG))


def _reduction(plain: Any, combine: Any) -> Any:
    """An intrinsic that folds the lanes in halves, so in the same order on every processor."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = values[0]
        half = WIDTH // 2
        while half:
            halves = (_shuffle(builder, vector, list(range(start, start + half))) for start in (0, half))
            vector = combine(builder, *halves)
            half //= 2
        return builder.extract_element(vector, ir.IntType(32)(0))

    return _or_in_python(lambda lanes: _folded(plain, lanes))(lambda _, lanes: (types.float64(LANES), emit))


largest = _reduction(np.maximum, lambda b, left, right: b.select(b.fcmp_ordered(">", left, right), left, right))
total = _reduction(np.add, lambda builder, left, right: builder.fadd(left, right))


def _arithmetic(operation: Any, instruction: str) -> None:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return getattr(builder, instruction)(*values)

    compute = intrinsic(lambda _, left, right: (LANES(LANES, LANES), emit))
    overload(operation)(lambda a, b: (lambda a, b: compute(a, b)) if a == b == LANES else None)


_arithmetic(operator.add, "fadd")
_arithmetic(operator.sub, "fsub")
_arithmetic(operator.mul, "fmul")
_arithmetic(operator.truediv, "fdiv")
