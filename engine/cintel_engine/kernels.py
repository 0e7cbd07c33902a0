"""Hot loops, compiled by Numba on first use and cached on disk.

Numba is imported only when a kernel first runs, which keeps it out of start-up and off the GUI thread.
"""

from __future__ import annotations

import functools
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np

from cintel_engine.arrays import Floats
from cintel_engine.compiler import Compiler, NotCached

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Function = TypeVar("Function", bound=Callable[..., Any])

TINY_ARRAY = 200

_setup = threading.Lock()
_unregistered: list[tuple[Callable[..., Any], dict[str, Any]]] = []
_compiler: Compiler | None = None


@contextmanager
def compiling_elsewhere() -> Iterator[None]:
    """Meanwhile, kernels compile in a second process. Leaving cancels any job that waits for one."""
    global _compiler
    _compiler = Compiler()
    try:
        yield
    finally:
        _compiler.stop()
        _compiler = None


def add_to(sums: Floats, at: Any, terms: tuple[float, ...]) -> None:
    """Add to neighbouring float64s. In a kernel it is one SIMD instruction, with no check of bounds."""
    sums[at : at + len(terms)] += terms


def _divert_compiling(dispatcher: Any, types: Any) -> None:
    is_kernel = dispatcher.targetoptions.get("nogil")
    if _compiler and is_kernel and not _compiler.was_asked(dispatcher.py_func, types):
        raise NotCached(_compiler, types)


@functools.cache
def _numba() -> Any:
    import numba.extending

    from cintel_engine import numba_setup

    numba_setup.before_compiling(_divert_compiling)
    numba_setup.compile_as_vector_add(add_to)
    return numba


def _options(reorder_sums: bool) -> dict[str, Any]:
    # Full fastmath would assume that there is no NaN, and NaN is how a blank is written.
    return {"error_model": "numpy", "fastmath": {"reassoc", "contract", "nsz"} if reorder_sums else False}


class Kernel(Generic[Arguments, Result]):
    """A serial function that releases the GIL. `map_parallel` runs it on several cores."""

    def __init__(self, function: Callable[Arguments, Result], reorder_sums: bool = False) -> None:
        self._function = function
        self.interprets_tiny_inputs = False
        self._options = _options(reorder_sums)
        functools.update_wrapper(self, function)

    @functools.cached_property
    def dispatcher(self) -> Any:
        with _setup:
            numba = _numba()
            while _unregistered:
                function, options = _unregistered.pop()
                numba.extending.register_jitable(**options)(function)
            dispatcher = numba.njit(nogil=True, **self._options)(self._function)
            with suppress(RuntimeError):  # No folder can be written to, so each run compiles.
                dispatcher.enable_caching()
            return dispatcher

    def __call__(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        if self.interprets_tiny_inputs and _is_tiny(args):
            with np.errstate(all="ignore"):  # As in compiled code, 0 / 0 is quietly NaN.
                return self._function(*args, **kwargs)
        while True:
            try:
                result: Result = self.dispatcher(*args, **kwargs)
            except NotCached as missing:
                compiler, types = missing.args
                compiler.compile(self._function, types)
            else:
                return result


def kernel(function: Callable[Arguments, Result]) -> Kernel[Arguments, Result]:
    """Compile a module-level function that Python calls."""
    return Kernel(function)


def summing_kernel(function: Callable[Arguments, Result]) -> Kernel[Arguments, Result]:
    """A kernel whose sums may be reordered, which lets them use SIMD."""
    return Kernel(function, reorder_sums=True)


def interpreted_when_tiny(kernel: Kernel[Arguments, Result]) -> Kernel[Arguments, Result]:
    """Spare tiny inputs, such as the first sample, the wait for Numba."""
    kernel.interprets_tiny_inputs = True
    return kernel


def _is_tiny(argument: object) -> bool:
    if isinstance(argument, tuple):
        return all(map(_is_tiny, argument))
    return not isinstance(argument, np.ndarray) or argument.size <= TINY_ARRAY


def subroutine(function: Function) -> Function:
    """Let kernels call this function.

    Keep it in their file: Numba's cache notices a change only to the kernel's own file.
    """
    _unregistered.append((function, {"error_model": "numpy", "forceinline": True}))
    return function


def lean_subroutine(function: Function) -> Function:
    """A subroutine that neither makes nor returns an array, so calling it counts no references."""
    _unregistered.append((function, {"error_model": "numpy", "forceinline": True, "_nrt": False}))
    return function
