"""`cintel evaluate`"""

import argparse

from cintel_engine.recommend.compare import compare_methods
from cintel_engine.similarity.measures import Measure
from cintel_gui.cli.common import non_negative_int, notice, print_listing
from cintel_gui.cli.table_options import add_table_arguments, load_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_table_arguments(parser)
    add = parser.add_argument
    add(
        "--measure",
        type=str.lower,
        choices=[*map(str, Measure)],
        help="for people and items (default: pearson, or tanimoto for a 0/1 list)",
    )
    add("--seed", type=non_negative_int, default=0, metavar="N", help="which ratings are hidden (default: 0)")
    add(
        "--storage",
        action="store_true",
        help="print the costs of stored neighbours and lists instead of the scores",
    )


def run(arguments: argparse.Namespace) -> None:
    measure = Measure(arguments.measure) if arguments.measure else None
    comparison = compare_methods(load_table(arguments), measure, arguments.seed)
    print_listing(comparison.cost_listing() if arguments.storage else comparison.listing())
    for text in (comparison.procedure, comparison.verdict, comparison.storage_verdict):
        notice(text)
