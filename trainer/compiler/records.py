"""Plain dataclasses and named tuples as memory that compiled loops can work on.

In a record of lanes, each number is an array with one entry, or lane, for each world. `lane` shows one world's
entries under the same names, so that a function written for one robot's plain objects also runs over all worlds.
"""

import dataclasses
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, TypeVar, cast, get_type_hints

import numpy as np
from llvmlite import ir  # type: ignore[import-untyped]
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import DTypeLike, NDArray

from trainer.compiler.jit import Record

LANES = 64
NARROW, WIDE = (np.float32, np.int32), (np.float64, np.int64)
"""The types of floats and of whole numbers. All numbers in one record of lanes have the same size."""

Records = NDArray[Any]
PlainT = TypeVar("PlainT")


def dtype_of(kind: type, sizes: tuple[DTypeLike, DTypeLike], shape: tuple[int, ...] = ()) -> np.dtype[np.void]:
    def of(hint: type) -> Any:
        return (sizes[hint is not float], shape) if hint in (float, int, bool) else dtype_of(hint, sizes, shape)

    return np.dtype([(name, of(hint)) for name, hint in get_type_hints(kind).items()])


def lanes_of(kind: type, sizes: tuple[DTypeLike, DTypeLike] = NARROW) -> np.dtype[np.void]:
    return dtype_of(kind, sizes, (LANES,))


def lanes(floats: str = "", ints: str = "", **others: Any) -> np.dtype[np.void]:
    fields: list[Any] = [(name, np.float32, LANES) for name in floats.split()]
    fields += [(name, np.int32, LANES) for name in ints.split()]
    return np.dtype(fields + list(others.items()))


def allocate(dtype: np.dtype[Any], *shape: int) -> Records:
    """Return zeroed records that start on a cache line, so that no vector load straddles two."""
    size = int(np.prod(shape)) * dtype.itemsize
    raw = np.zeros(size + 64, np.uint8)
    start = -raw.ctypes.data % 64
    return raw[start : start + size].view(dtype).reshape(shape)


def packed(value: Any, sizes: tuple[DTypeLike, DTypeLike]) -> Records:
    """Return a dataclass or a named tuple as an array of one record."""
    fields = dataclasses.astuple(value) if dataclasses.is_dataclass(value) else value  # type: ignore[arg-type]
    return np.array([fields], dtype_of(type(value), sizes))


@cache
def _fields(kind: type) -> tuple[tuple[str, Any], ...]:
    return tuple(get_type_hints(kind).items())


def plain(kind: type[PlainT], record: Record, lane: int) -> PlainT:
    """Copy one lane out to Python."""
    parts = _fields(cast(type, kind))
    return kind(
        *(t(record[name][lane]) if t in (float, int, bool) else plain(t, record[name], lane) for name, t in parts)
    )


def _members(record: Any) -> Iterator[tuple[str, Any, int]]:
    for name, kind in record.members:
        yield name, kind, record.offset(name)


def _one_lane(record: Any, sizes: set[int]) -> Any:
    fields = []
    for name, kind, offset in _members(record):
        nested = isinstance(kind, types.Record)
        fields.append((name, {"type": _one_lane(kind, sizes) if nested else kind.dtype, "offset": offset}))
        sizes |= set() if nested else {kind.dtype.bitwidth // 8}
    return types.Record(fields, record.size, False)


@intrinsic  # type: ignore[untyped-decorator]
def _lane(typing: Any, record: Any, index: Any) -> Any:
    sizes: set[int] = set()
    result = _one_lane(record, sizes)
    (size,) = sizes

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        start = builder.bitcast(arguments[0], ir.IntType(8 * size).as_pointer())
        moved = builder.gep(start, [context.cast(builder, arguments[1], index, types.intp)], inbounds=True)
        return builder.bitcast(moved, context.get_value_type(result))

    return result(record, index), build


def _member(context: Any, builder: Any, record: Any, kind: Any, offset: int) -> Any:
    return cgutils.get_record_member(builder, record, offset, context.get_data_type(kind))


def _typed(builder: Any, access: Any, kind: Any) -> Any:
    """Tell the compiler that numbers of different types never share memory, which it cannot prove of mixed sizes."""
    module, zero = builder.module, ir.IntType(64)(0)
    node = module.add_metadata([str(kind), module.add_metadata(["lanes"]), zero])
    access.set_metadata("tbaa", module.add_metadata([node, node, zero]))
    return access


def _numbers(context: Any, builder: Any, kind: Any, value: Any) -> Iterator[tuple[Any, Any]]:
    """Yield the type and value of every number in a record or a tuple, in order."""
    if isinstance(kind, types.Record):
        for leaf, address in _addresses(context, builder, kind, value):
            yield leaf, _typed(builder, builder.load(address, align=1), leaf)
    elif isinstance(kind, types.BaseTuple):
        for index, item in enumerate(kind):
            yield from _numbers(context, builder, item, builder.extract_value(value, index))
    else:
        yield kind, value


def _addresses(context: Any, builder: Any, kind: Any, record: Any) -> Iterator[tuple[Any, Any]]:
    for _, member, offset in _members(kind):
        address = _member(context, builder, record, member, offset)
        yield from (
            _addresses(context, builder, member, address) if isinstance(member, types.Record) else [(member, address)]
        )


def _copy(context: Any, builder: Any, target: tuple[Any, Any], source: tuple[Any, Any]) -> None:
    numbers = list(_numbers(context, builder, *source))
    for (kind, value), (wanted, address) in zip(numbers, _addresses(context, builder, *target), strict=True):
        _typed(builder, builder.store(context.cast(builder, value, kind, wanted), address, align=1), wanted)


@intrinsic  # type: ignore[untyped-decorator]
def _assign(typing: Any, target: Any, source: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        _copy(context, builder, (target, arguments[0]), (source, arguments[1]))
        return context.get_dummy_value()

    return types.none(target, source), build


def _compact(record: Any) -> Any:
    fields, size = [], 0
    for name, kind, _ in _members(record):
        nested = isinstance(kind, types.Record)
        fields.append((name, {"type": (member := _compact(kind) if nested else kind), "offset": size}))
        size += member.size if nested else member.bitwidth // 8
    return types.Record(fields, size, False)


@intrinsic  # type: ignore[untyped-decorator]
def _local(typing: Any, record: Any) -> Any:
    result = _compact(record)

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        copy = cgutils.alloca_once(builder, context.get_data_type(result))
        _copy(context, builder, (result, copy), (record, arguments[0]))
        return copy

    return result(record), build


def _tuple_type(kind: type, record: Any) -> Any:
    parts = zip(get_type_hints(kind).values(), _members(record), strict=True)
    items = [
        _tuple_type(hint, member) if isinstance(member, types.Record) else member for hint, (_, member, _) in parts
    ]
    return types.BaseTuple.from_types(items, kind)


@intrinsic  # type: ignore[untyped-decorator]
def _unpack(typing: Any, kind: Any, record: Any) -> Any:
    result = _tuple_type(kind.instance_class, record)

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        numbers = _numbers(context, builder, record, arguments[1])

        def take(wanted: Any) -> Any:
            nested = isinstance(wanted, types.BaseTuple)
            return context.make_tuple(builder, wanted, [take(item) for item in wanted]) if nested else next(numbers)[1]

        return take(result)

    return result(kind, record), build


lane = cast(Callable[[Record, int], Any], _lane)
"""In compiled code, one world's entries of a record of lanes."""
assign = cast(Callable[[Record, Any], None], _assign)
"""In compiled code, copy every number of a record or a tuple into a record of the same shape."""
unpack = cast(Callable[[type[PlainT], Record], PlainT], _unpack)
"""In compiled code, a record as a named tuple. That is a copy, so a loop knows that its own stores leave it alone."""
local = cast(Callable[[Record], Any], _local)
"""In compiled code, a copy of one lane that lives in registers. Work on it, and `assign` it back.

A function that reads or writes a lane itself under a condition can keep a loop from being vectorised.
"""
