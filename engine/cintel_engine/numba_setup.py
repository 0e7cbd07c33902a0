"""What `kernels` teaches Numba. Importing this module imports Numba."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import event
from numba.extending import intrinsic, overload


def before_compiling(call: Callable[[Any, Any], None]) -> None:
    """`call` gets the dispatcher and the argument types whenever the disk cache lacks them."""

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, started: Any) -> None:
            call(started.data["dispatcher"], started.data["args"])

        def on_end(self, ended: Any) -> None:
            pass

    event.register("numba:compile", Listener())


def compile_as_vector_add(function: Callable[..., None]) -> None:
    """Numba turns loops into SIMD but not runs of statements, so this writes the instruction itself."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        array, at, terms = arguments
        vector_type = ir.VectorType(ir.DoubleType(), len(signature.args[2]))
        vector = ir.Constant(vector_type, None)
        for lane in range(vector_type.count):
            vector = builder.insert_element(vector, builder.extract_value(terms, lane), ir.IntType(32)(lane))
        data = context.make_array(signature.args[0])(context, builder, array).data
        place = builder.bitcast(builder.gep(data, [at]), vector_type.as_pointer())
        builder.store(builder.fadd(builder.load(place, align=8), vector), place, align=8)

    add = intrinsic(lambda context, sums, at, terms: (types.void(sums, at, terms), generate))
    overload(function, strict=False, inline="always")(
        lambda sums, at, terms: lambda sums, at, terms: add(sums, at, terms)
    )
