"""A run of 32-bit floats as one value, which the compiler keeps in registers. Loops would sum it through memory."""

from collections.abc import Callable
from itertools import product
from typing import Any, cast

from llvmlite import ir  # type: ignore[import-untyped]
from numba import types
from numba.extending import intrinsic, models, register_model
from numpy.typing import NDArray

Vector = Any
_BLOCK = 8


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
        scaled = builder.fmul(more, _repeated(builder, arguments[1], total.size), flags=["contract"])
        return builder.fadd(arguments[0], scaled, flags=["contract"])

    return total(total, types.float32, array, types.intp), build


@intrinsic  # type: ignore[untyped-decorator]
def _plus_reached(typing: Any, total: Any, edge: Any, array: Any, first: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values = builder.load(_address(context, builder, array, arguments[2], arguments[3], total), align=4)
        reached = builder.fcmp_ordered(">=", values, _repeated(builder, arguments[1], total.size))
        return builder.fadd(arguments[0], builder.uitofp(reached, values.type))

    return total(total, types.float32, array, types.intp), build


@intrinsic  # type: ignore[untyped-decorator]
def _store(typing: Any, vector: Any, array: Any, first: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[0], _address(context, builder, array, arguments[1], arguments[2], vector), align=4)
        return context.get_dummy_value()

    return types.none(vector, array, types.intp), build


@intrinsic(prefer_literal=True)  # type: ignore[untyped-decorator]
def _transpose(typing: Any, source: Any, target: Any, rows: Any, columns: Any) -> Any:
    height, width, block = rows.literal_value, columns.literal_value, _VectorType(_BLOCK)

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def at(which: int, index: int) -> Any:
            return _address(context, builder, signature.args[which], arguments[which], ir.IntType(64)(index), block)

        def zipped(one: Any, other: Any, half: int) -> Any:
            order = [half * _BLOCK // 2 + place // 2 + place % 2 * _BLOCK for place in range(_BLOCK)]
            return builder.shuffle_vector(one, other, ir.VectorType(ir.IntType(32), _BLOCK)(order))

        for top, left in product(range(0, height, _BLOCK), range(0, width, _BLOCK)):
            lines = [builder.load(at(0, (top + row) * width + left), align=4) for row in range(_BLOCK)]
            for _ in range(_BLOCK.bit_length() - 1):  # Perfect shuffles, as of cards, turn a square over.
                lines = [zipped(lines[n // 2], lines[n // 2 + _BLOCK // 2], n % 2) for n in range(_BLOCK)]
            for column, line in enumerate(lines):
                builder.store(line, at(1, (left + column) * height + top), align=4)
        return context.get_dummy_value()

    return types.none(source, target, rows, columns), build


filled = cast(Callable[[float, int], Vector], _filled)
"""A vector of a constant size, with one number in every place."""
plus = cast(Callable[[Vector, float, NDArray[Any], int], Vector], _plus)
"""A vector plus a factor times the numbers of an array from a flat index on."""
plus_reached = cast(Callable[[Vector, float, NDArray[Any], int], Vector], _plus_reached)
"""A vector plus 1 in each place where such a number has reached an edge."""
store = cast(Callable[[Vector, NDArray[Any], int], None], _store)
"""Write a vector into an array from a flat index on."""
transpose = cast(Callable[[NDArray[Any], NDArray[Any], int, int], None], _transpose)
"""Write a matrix of so many rows and columns, both constant multiples of 8, into another with the two swapped."""
