"""Calling one compiled function from another by its address. A call by name would compile the whole of it again."""

from collections.abc import Callable
from typing import Any, cast

import numba
from numba import types
from numba.extending import intrinsic


def address_of(function: Any, *arguments: object) -> int:
    """The function must already be compiled for arguments of these types, and return a whole number."""
    version = function.overloads[tuple(map(numba.typeof, arguments))]
    if version.signature.return_type != types.int64:
        raise TypeError(f"{function.__name__} returns {version.signature.return_type}, not int64")
    return int(version.library.get_pointer_to_function(version.fndesc.llvm_func_name))


@intrinsic  # type: ignore[untyped-decorator]
def _call(typing: Any, address: Any, arguments: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        convention, kinds = context.call_conv, list(arguments)
        function = builder.inttoptr(given[0], convention.get_function_type(types.int64, kinds).as_pointer())
        values = [builder.extract_value(given[1], index) for index in range(len(kinds))]
        status, result = convention.call_function(builder, function, types.int64, kinds, values)
        with builder.if_then(status.is_error, likely=False):
            convention.return_status_propagate(builder, status)
        return result

    return types.int64(types.intp, arguments), build


call = cast(Callable[[int, tuple[Any, ...]], int], _call)
"""In compiled code, call the function at an address. The arguments must have the types that `address_of` was given."""
