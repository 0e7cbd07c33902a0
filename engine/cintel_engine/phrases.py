"""Numbers and lists as they are written for the user."""

from collections.abc import Sequence


def counted(count: int, singular: str, plural: str | None = None) -> str:
    """As in "1 rating" or "1,200 ratings"."""
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def listed(names: Sequence[str], most: int = 5) -> str:
    """As in "A, B and C" or "A, B and 7 more"."""
    shown = [*names[:most], f"{len(names) - most:,} more"] if len(names) > most else list(names)
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def format_value(value: float) -> str:
    """The shortest text that reads back as exactly `value`: 4, not 4.0."""
    return repr(float(value)).removesuffix(".0")


def format_bytes(size: float) -> str:
    for unit, scale in (("GB", 1e9), ("MB", 1e6)):
        if size >= scale:
            return f"{size / scale:,.1f} {unit}"
    return f"{size / 1e3:,.1f} kB"
