"""Tiny tables, such as the first sample, do not wait for kernels to compile."""

from collections.abc import Callable

import numpy as np

from cintel_engine.kernels import Arguments, Kernel, Result
from cintel_engine.similarity.scorer import TINY_TABLE


def interpreted_when_tiny(kernel: Kernel[Arguments, Result]) -> Callable[Arguments, Result]:
    def run(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        for argument in args:
            if isinstance(argument, np.ndarray) and argument.size > TINY_TABLE:
                return kernel(*args, **kwargs)
        with np.errstate(all="ignore"):  # As in compiled code, 0 / 0 is quietly NaN.
            return kernel.interpreted(*args, **kwargs)

    return run
