"""A pointer to the score's arrays, so that no call copies them, and to the code that reads them."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.experimental import structref
from numba.extending import NativeValue, unbox


class _BoxedType(types.StructRef):
    """Takes Numba's own conversions, so that `HandleType` can replace one of them."""


@structref.register
class HandleType(_BoxedType):
    pass


class Handle(structref.StructRefProxy):
    pass


structref.define_constructor(Handle, HandleType, ["held", "score"])
structref.define_boxing(_BoxedType, Handle)


@unbox(HandleType)
def _from_python(kind: HandleType, handle: Any, c: Any) -> NativeValue:
    """Numba takes a reference, which a kernel without reference counts never gives back. So such a kernel borrows."""
    owner = c.pyapi.object_getattr_string(handle, "_meminfo")
    native = cgutils.create_struct_proxy(kind)(c.context, c.builder)
    native.meminfo = c.pyapi.nrt_meminfo_from_pyobject(owner)
    c.pyapi.decref(owner)
    if not c.context.enable_nrt:
        signature = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t])
        release = cgutils.get_or_insert_function(c.builder.module, signature, "NRT_MemInfo_release")
        c.builder.call(release, [native.meminfo])
    return NativeValue(native._getvalue())
