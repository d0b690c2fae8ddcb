"""Sixteen floats as one value, for the hot loops that the compiler does not vectorise by itself.

Lanes add, subtract, multiply and divide like numbers. LLVM maps them onto whatever vector unit the processor has.
They are in double precision, unless they were loaded from a float32 array or spread from a float32.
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

from predictor.fitting.jit import IS_COMPILED, inlined

intrinsic: Any = extending.intrinsic  # its type hints do not know that callers omit the first argument

WIDTH = 16
_TAG = 2**15 - 1


class _Lanes(types.Type):
    def __init__(self, number: Any) -> None:
        self.number = number
        super().__init__(f"Lanes({number})")


def _vector(lanes: _Lanes) -> Any:
    return ir.VectorType(ir.FloatType() if lanes.number == types.float32 else ir.DoubleType(), WIDTH)


LANES = _Lanes(types.float64)
_VECTOR = _vector(LANES)
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _vector(kind)))


def _address(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
    """A pointer to the lanes that start at an index, given an array and a number or tuple."""
    (kind, index_kind) = kinds[:2]
    (array, index) = values[:2]
    if kind.dtype not in (types.float64, types.float32) or kind.layout != "C":
        raise TypeError(f"Lanes need a contiguous array of floats, not {kind}")
    view = context.make_array(kind)(context, builder, array)
    if isinstance(index_kind, types.BaseTuple):
        pointer = cgutils.get_item_pointer(context, builder, kind, view, cgutils.unpack_tuple(builder, index))
    else:
        place = context.cast(builder, index, index_kind, types.intp)
        pointer = builder.gep(view.data, [builder.mul(place, place.type(WIDTH if kind.ndim == 2 else 1))])
    return builder.bitcast(pointer, _vector(_Lanes(kind.dtype)).as_pointer())


def _shuffle(builder: Any, vector: Any, picks: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.Constant(ir.VectorType(ir.IntType(32), len(picks)), picks))


def _or_in_python(plain: Callable[..., Any]) -> Callable[[Callable[..., Any]], Any]:
    return intrinsic if IS_COMPILED else lambda _: plain


def _stretch(array: Any, index: Any) -> Any:
    *row, start = index if isinstance(index, tuple) else (index, 0)[: array.ndim]
    return array[tuple(row)][start:][:WIDTH]


def _with_tags(lanes: Any, start: int) -> Any:
    return (lanes.view(np.int64) & ~_TAG | start + np.arange(WIDTH)).view(np.float64)


def _folded(combine: Callable[[Any, Any], Any], lanes: Any) -> Any:
    while len(lanes) > 1:
        lanes = combine(*lanes.reshape(2, -1))
    return lanes[0]


@_or_in_python(lambda array, index: _stretch(array, index).copy())
def load(_: Any, array: Any, index: Any) -> Any:
    """The lanes that start at `array[index]`. A matrix that is one lane wide needs only the row."""
    return _Lanes(array.dtype)(array, index), lambda c, b, s, values: b.load(_address(c, b, s.args, values), align=4)


@_or_in_python(lambda array, index, lanes: np.copyto(_stretch(array, index), lanes))
def store(_: Any, array: Any, index: Any, lanes: Any) -> Any:
    """Write lanes from `array[index]` on."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, signature.args, values), align=4)

    return types.none(array, index, lanes), emit


@_or_in_python(lambda number: np.full(WIDTH, number, np.float32 if isinstance(number, np.float32) else np.float64))
def spread(_: Any, number: Any) -> Any:
    """One number in every lane."""
    lanes = _Lanes(number) if number == types.float32 else LANES

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        first = builder.insert_element(ir.Constant(_vector(lanes), ir.Undefined), values[0], ir.IntType(32)(0))
        return _shuffle(builder, first, [0] * WIDTH)

    return lanes(lanes.number), emit


@_or_in_python(lambda array: True)
def are_roomy(_: Any, array: Any) -> Any:
    """Whether the registers hold eight of an array's lanes. Only those of AVX-512 do in double precision."""

    def emit(context: Any, *_: Any) -> Any:
        features = context.codegen().magic_tuple()[-1]
        return ir.IntType(1)(array.dtype == types.float32 or "+avx512f" in features)

    return types.boolean(array), emit


@_or_in_python(lambda: np.arange(WIDTH, dtype=np.float64))
def lane_numbers(_: Any) -> Any:
    """0, 1, 2, ..."""
    return LANES(), lambda *_: ir.Constant(_VECTOR, [float(lane) for lane in range(WIDTH)])


@_or_in_python(lambda left, right, total: left * right + total)
def multiply_add(_: Any, left: Any, right: Any, total: Any) -> Any:
    """left * right + total."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kind = ir.FunctionType(_vector(left), [_vector(left)] * 3)
        name = f"llvm.fmuladd.v{WIDTH}f{left.number.bitwidth}"
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)

    return left(left, left, left), emit


@_or_in_python(lambda left, right, then, otherwise: np.where(left > right, then, otherwise))
def if_greater(_: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
    """Lane by lane, `then if left > right else otherwise`."""
    return then(left, left, then, then), lambda c, b, s, values: b.select(b.fcmp_ordered(">", *values[:2]), *values[2:])


@inlined
def greater(left: Any, right: Any) -> Any:
    return if_greater(left, right, left, right)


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

    return _or_in_python(lambda lanes: _folded(plain, lanes))(lambda _, lanes: (lanes.number(lanes), emit))


largest = _reduction(np.maximum, lambda b, left, right: b.select(b.fcmp_ordered(">", left, right), left, right))
total = _reduction(np.add, lambda builder, left, right: builder.fadd(left, right))


def _arithmetic(operation: Any, instruction: str) -> None:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return getattr(builder, instruction)(*values)

    compute = intrinsic(lambda _, left, right: (left(left, left), emit))
    overload(operation)(lambda a, b: (lambda a, b: compute(a, b)) if a == b and isinstance(a, _Lanes) else None)


_arithmetic(operator.add, "fadd")
_arithmetic(operator.sub, "fsub")
_arithmetic(operator.mul, "fmul")
_arithmetic(operator.truediv, "fdiv")
