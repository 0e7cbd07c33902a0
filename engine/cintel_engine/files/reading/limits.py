"""Sizes past which a file is refused. docs/importing.md states them."""

from cintel_engine.errors import TooLargeError
from cintel_engine.phrases import format_bytes

TEXT_BYTES = 4_000_000_000
JSON_BYTES = 1_500_000_000
WORKBOOK_BYTES = 1_000_000_000
"""Unpacked."""
WORKBOOK_CELLS = 50_000_000
PARQUET_CELLS = 1_000_000_000
LINE_CHARACTERS = 20_000_000
CELL_CHARACTERS = 100_000
COLUMNS = 500_000
PACKING_RATIO = 200
ANY_RATIO_BYTES = 50_000_000


def require_size(name: str, size: int, limit: int) -> None:
    if size > limit:
        raise TooLargeError(f"“{name}” holds {format_bytes(size)}; the limit is {format_bytes(limit)}.")


def require_count(name: str, count: int, unit: str, limit: int) -> None:
    if count > limit:
        raise TooLargeError(f"“{name}” has {count:,} {unit}; the limit is {limit:,}.")


def require_modest_packing(name: str, packed: int, size: int) -> None:
    if size > max(ANY_RATIO_BYTES, PACKING_RATIO * packed):
        raise TooLargeError(
            f"“{name}” would unpack from {format_bytes(packed)} to {format_bytes(size)}; "
            f"the limit is {PACKING_RATIO} times the packed size."
        )
