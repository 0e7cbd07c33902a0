"""What a Parquet file unpacks to. Its footer says so in Thrift's compact form, but Polars does not tell."""

import io
from typing import Any

_ROW_GROUPS, _UNPACKED_SIZE = 4, 2
_TRUE, _FALSE, _BYTE, _DOUBLE, _BYTES, _LIST, _SET, _STRUCT = 1, 2, 3, 7, 8, 9, 10, 12


def unpacked_size(data: bytes) -> int:
    """For a file whose footer Polars has accepted."""
    length = int.from_bytes(data[-8:-4], "little")
    footer = _struct(io.BytesIO(data[-8 - length : -8]))
    return sum(group[_UNPACKED_SIZE] for group in footer[_ROW_GROUPS])


def _struct(stream: io.BytesIO) -> dict[int, Any]:
    fields, number = {}, 0
    while head := stream.read(1)[0]:
        step, kind = divmod(head, 16)
        number = number + step if step else _varint(stream) >> 1
        fields[number] = None if kind in (_TRUE, _FALSE) else _value(stream, kind)
    return fields


def _value(stream: io.BytesIO, kind: int) -> Any:
    if kind == _STRUCT:
        return _struct(stream)
    if kind in (_LIST, _SET):
        count, kind = divmod(stream.read(1)[0], 16)
        return [_value(stream, kind) for _ in range(_varint(stream) if count == 15 else count)]
    if kind in (_TRUE, _FALSE, _BYTE, _DOUBLE, _BYTES):
        return stream.read(_varint(stream) if kind == _BYTES else 8 if kind == _DOUBLE else 1)
    return _varint(stream) >> 1  # The lowest bit is the sign, and no size is negative.


def _varint(stream: io.BytesIO) -> int:
    number = shift = 0
    while (byte := stream.read(1)[0]) > 127:
        number, shift = number | (byte - 128) << shift, shift + 7
    return number | byte << shift
