"""What the commands share: results go to standard output, and everything else to standard error."""

import argparse
import csv
import sys

import numpy as np

from cintel_engine.listing import Listing


def print_listing(listing: Listing) -> None:
    """CSV with a header, at full precision. An undefined number is an empty field."""
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(listing)
    columns = (column.tolist() if isinstance(column, np.ndarray) else column for column in listing.values())
    # NaN is the one value that differs from itself.
    writer.writerows(
        zip(*([value if value == value else "" for value in column] for column in columns), strict=True)
    )


def notice(text: str) -> None:
    print(text, file=sys.stderr)


def positive_int(text: str) -> int:
    return _whole_number(text, least=1)


def non_negative_int(text: str) -> int:
    return _whole_number(text, least=0)


def _whole_number(text: str, least: int) -> int:
    if not text.isdecimal() or not least <= int(text) < 2**31:
        raise argparse.ArgumentTypeError(f"“{text}” is not a whole number from {least} to 2 billion")
    return int(text)
