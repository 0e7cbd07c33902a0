"""`cintel similar`"""

import argparse

import numpy as np

from cintel_engine.similarity.matches import matches
from cintel_engine.similarity.measures import Measure, default_measure
from cintel_engine.similarity.neighbours import default_min_shared_by_row, nearest
from cintel_gui.cli.common import non_negative_int, notice, positive_int, print_listing
from cintel_gui.cli.table_options import add_table_arguments, load_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_table_arguments(parser)
    parser.add_argument("name", nargs="?", metavar="NAME", help="whose matches to list (default: everyone's)")
    parser.add_argument(
        "--measure",
        type=str.lower,
        choices=[*map(str, Measure)],
        help="default: pearson, or tanimoto for a 0/1 list",
    )
    parser.add_argument(
        "--top", type=positive_int, default=10, metavar="N", help="matches in a list (default: 10)"
    )
    parser.add_argument(
        "--min-shared",
        type=non_negative_int,
        metavar="N",
        help="least overlap for a match (default: from the data)",
    )


def run(arguments: argparse.Namespace) -> None:
    table = load_table(arguments)
    measure = Measure(arguments.measure or default_measure(table))
    if arguments.name is None:
        least = default_min_shared_by_row(table) if arguments.min_shared is None else arguments.min_shared
        listing = nearest(table, measure, arguments.top, least).listing(table)
    else:
        found = matches(table, table.row_index(arguments.name), measure, arguments.min_shared)
        least = found.min_shared
        top = np.flatnonzero(~np.isnan(found.score))[: arguments.top]
        name = [table.rows[found.row]] * len(top)
        listing = {
            "name": name,
            "match": found.names[top],
            "score": found.score[top],
            "shared": found.shared[top],
        }
    if arguments.min_shared is None and np.max(least, initial=0) > 1:
        span = " to ".join(map(str, sorted({np.min(least), np.max(least)})))
        notice(f"Matches share at least {span} {table.column_noun.plural}; --min-shared changes that.")
    if not len(listing["match"]):
        notice(f"No {table.row_noun} has enough in common for a {measure.label} score.")
    print_listing(listing)
