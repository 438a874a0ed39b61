"""A run of 32-bit floats as one value, which the compiler keeps in registers. Loops would sum it through memory."""

from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir  # type: ignore[import-untyped]
from numba import types
from numba.extending import intrinsic, models, register_model
from numpy.typing import NDArray

Vector = Any


class _VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, size: int) -> None:
        self.size = size
        super().__init__(f"Vector{size}")


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _VectorType) -> None:
        super().__init__(manager, kind, ir.VectorType(ir.FloatType(), kind.size))


def _address(context: Any, builder: Any, kind: Any, array: Any, first: Any, vector: _VectorType) -> Any:
    start = builder.gep(context.make_array(kind)(context, builder, array).data, [first], inbounds=True)
    return builder.bitcast(start, context.get_value_type(vector).as_pointer())


def _repeated(builder: Any, number: Any, size: int) -> Any:
    blank, zeros = ir.VectorType(ir.FloatType(), size)(ir.Undefined), ir.VectorType(ir.IntType(32), size)(None)
    return builder.shuffle_vector(builder.insert_element(blank, number, ir.IntType(32)(0)), blank, zeros)


@intrinsic(prefer_literal=True)  # type: ignore[untyped-decorator]
def _filled(typing: Any, number: Any, size: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _repeated(builder, arguments[0], size.literal_value)

    return _VectorType(size.literal_value)(types.float32, size), build


@intrinsic  # type: ignore[untyped-decorator]
def _plus(typing: Any, total: Any, factor: Any, array: Any, first: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        more = builder.load(_address(context, builder, array, arguments[2], arguments[3], total), align=4)
        product = builder.fmul(more, _repeated(builder, arguments[1], total.size), flags=["contract"])
        return builder.fadd(arguments[0], product, flags=["contract"])

    return total(total, types.float32, array, types.intp), build


@intrinsic  # type: ignore[untyped-decorator]
def _store(typing: Any, vector: Any, array: Any, first: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[0], _address(context, builder, array, arguments[1], arguments[2], vector), align=4)
        return context.get_dummy_value()

    return types.none(vector, array, types.intp), build


filled = cast(Callable[[float, int], Vector], _filled)
"""A vector of a constant size, with one number in every place."""
plus = cast(Callable[[Vector, float, NDArray[Any], int], Vector], _plus)
"""A vector plus a factor times the numbers of an array from a flat index on."""
store = cast(Callable[[Vector, NDArray[Any], int], None], _store)
"""Write a vector into an array from a flat index on."""
