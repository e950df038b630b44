"""Sixteen float32 values held in SIMD registers, for use inside kernels.

LLVM lowers these generic vector operations to whatever the processor has (AVX, NEON, SSE).
Positions count elements of a C-ordered float32 array and are not checked.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

WIDTH = 16
FIT_ONE_REGISTER = bool(binding.get_host_cpu_features().get("avx512f"))
_FLOATS = ir.VectorType(ir.FloatType(), WIDTH)
_INTS = ir.VectorType(ir.IntType(32), WIDTH)


class Lanes(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Lanes")


_LANES = Lanes()


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _FLOATS)


def _operation(returns: Any) -> Callable[[Callable[..., Any]], Any]:
    """Turn `emit(builder, *values)` into a function that kernels can call. Arrays arrive as pointers."""

    def define(emit: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, signature: Any, packed: Any) -> Any:
            values = [
                context.make_array(kind)(context, builder, value).data if isinstance(kind, types.Array) else value
                for kind, value in zip(signature.args[0], cgutils.unpack_tuple(builder, packed[0]), strict=True)
            ]
            result = emit(builder, *values)
            return context.get_dummy_value() if result is None else result

        def operation(_: Any, *kinds: Any) -> Any:
            return returns(types.StarArgTuple.from_types(kinds)), generate

        return intrinsic(operation)

    return define


def _llvm(builder: Any, name: str, *values: Any) -> Any:
    signature = ir.FunctionType(_FLOATS, [_FLOATS] * len(values))
    function = cgutils.get_or_insert_function(builder.module, signature, f"llvm.{name}.v{WIDTH}f32")
    return builder.call(function, values)


def _address(builder: Any, array: Any, position: Any) -> Any:
    return builder.bitcast(builder.gep(array, [position]), _FLOATS.as_pointer())


@_operation(_LANES)
def load(builder: Any, array: Any, position: Any) -> Any:
    return builder.load(_address(builder, array, position), align=4)


@_operation(types.void)
def store(builder: Any, array: Any, position: Any, lanes: Any) -> None:
    builder.store(lanes, _address(builder, array, position), align=4)


@_operation(_LANES)
def repeat(builder: Any, array: Any, position: Any) -> Any:
    """One element of the array, in every lane."""
    value = builder.load(builder.gep(array, [position]))
    first = builder.insert_element(_FLOATS(None), value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, _INTS(None))


@_operation(_LANES)
def add(builder: Any, a: Any, b: Any) -> Any:
    return builder.fadd(a, b)


@_operation(_LANES)
def multiply_add(builder: Any, a: Any, b: Any, total: Any) -> Any:
    return _llvm(builder, "fmuladd", a, b, total)


@_operation(_LANES)
def difference(builder: Any, a: Any, b: Any) -> Any:
    return _llvm(builder, "fabs", builder.fsub(a, b))


@_operation(_LANES)
def smaller(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), a, b)


@_operation(_LANES)
def larger(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


@_operation(_LANES)
def rough_power(builder: Any, base: Any, power: Any) -> Any:
    """base ** power, as if base were up to 6% smaller or the result up to 7% larger.

    The bits of a float, read as an integer, are a piecewise-linear logarithm of it.
    """
    one = 127 << 23
    logarithm = builder.sitofp(builder.sub(builder.bitcast(base, _INTS), _INTS(one)), _FLOATS)
    bits = _llvm(builder, "fmuladd", logarithm, power, _FLOATS(float(one)))
    least = _FLOATS(float(1 << 23))  # the smallest normal float; subnormal ones are slow
    bits = builder.select(builder.fcmp_ordered(">", bits, least), bits, least)
    return builder.bitcast(builder.fptosi(bits, _INTS), _FLOATS)


@_operation(types.int64)
def at_most(builder: Any, a: Any, b: Any) -> Any:
    """A bit for each lane in which a <= b."""
    bits = builder.bitcast(builder.fcmp_ordered("<=", a, b), ir.IntType(WIDTH))
    return builder.zext(bits, ir.IntType(64))


@_operation(types.int64)
def first_lane(builder: Any, bits: Any) -> Any:
    return builder.cttz(bits, ir.IntType(1)(1))
