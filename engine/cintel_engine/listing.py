"""A result in rows and columns: what the window lists, the command line prints and Export saves."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from numpy.typing import NDArray

Listing: TypeAlias = Mapping[str, Sequence[Any] | NDArray[Any]]
"""Equally long columns by heading. NaN stands for an undefined number."""
