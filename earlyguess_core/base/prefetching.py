"""Asking the processor for memory before a kernel needs it.

A guesser's tables are far larger than the processor's cache, so most of a lookup is waiting. Numba
has no name for the instruction that starts a read early; this gives it one.
"""

from functools import cache
from typing import Any

lazy from llvmlite import ir
lazy from numba import extending, types
lazy from numba.core import cgutils

from .arrays import Array

_FOR_READING, _KEEP_NEAR, _AS_DATA = 0, 3, 1  # the arguments of ``llvm.prefetch``
AHEAD = 40  # lookups: they take about as long as one read from memory


def prefetch(table: Array, row: int) -> None:
    """A hint that ``table[row]`` will be read soon. It changes no result, whatever the row."""


@cache
def teach_the_compiler() -> None:
    extending.type_callable(prefetch)(lambda _: lambda table, row: types.void)
    extending.lower_builtin(prefetch, types.Array, types.Integer)(_emit)


def _emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    table_type, row_type = signature.args
    table = context.make_array(table_type)(context, builder, arguments[0])
    row = context.cast(builder, arguments[1], row_type, types.intp)
    size = builder.extract_value(table.strides, 0)
    first = builder.mul(row, size)
    ends = [first]
    if table_type.ndim > 1:  # a row may lie across two of the cache's lines
        ends.append(builder.add(first, builder.sub(size, size.type(1))))
    settings = [cgutils.int32_t(each) for each in (_FOR_READING, _KEEP_NEAR, _AS_DATA)]
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *(each.type for each in settings)])
    hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    for offset in ends:
        address = cgutils.pointer_add(builder, table.data, offset, cgutils.voidptr_t)
        builder.call(hint, [address, *settings])
    return context.get_dummy_value()
