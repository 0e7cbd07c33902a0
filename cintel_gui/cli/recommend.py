"""`cintel recommend`"""

import argparse

import numpy as np

from cintel_engine.errors import CintelError
from cintel_engine.recommend.lists import top_lists
from cintel_engine.recommend.methods import make_recommender, needs_model, recommender_for_everyone
from cintel_engine.recommend.settings import Method, Settings
from cintel_engine.recommend.suggestions import suggest
from cintel_engine.similarity.measures import Measure
from cintel_engine.table import Table
from cintel_gui.cli.common import non_negative_int, notice, positive_int, print_listing
from cintel_gui.cli.table_options import add_table_arguments, load_table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_table_arguments(parser)
    add = parser.add_argument
    add("name", nargs="?", metavar="NAME", help="whose list to make (default: everyone's)")
    add("--method", type=str.lower, choices=[*map(str, Method)], default=Method.BEST, help="default: best")
    add("--top", type=positive_int, default=10, metavar="N", help="items in a list (default: 10)")
    add(
        "--with",
        dest="others",
        action="append",
        default=[],
        metavar="NAME",
        help="make it a group's list; may be repeated",
    )
    add("--include-rated", action="store_true", help="let a group's list hold what members have rated")
    add("--why", metavar="ITEM", help="print the working behind this item's score instead of the list")
    add = parser.add_argument_group("the people and items methods").add_argument
    add(
        "--measure",
        type=str.lower,
        choices=[*map(str, Measure)],
        help="default: pearson, or tanimoto for a 0/1 list",
    )
    add("--neighbours", type=positive_int, metavar="K", help="use only the K most similar (default: all)")
    add("--min-shared", type=non_negative_int, default=0, metavar="N", help="least overlap of a neighbour")


def run(arguments: argparse.Namespace) -> None:
    if arguments.name is None and (arguments.others or arguments.why):
        raise CintelError("--with and --why need a NAME.")
    if arguments.include_rated and not arguments.others:
        raise CintelError("--include-rated is for a group: name its other members with --with.")
    table = load_table(arguments)
    measure = Measure(arguments.measure) if arguments.measure else None
    settings = Settings(Method(arguments.method), measure, arguments.neighbours, arguments.min_shared)
    if needs_model(table, settings) and settings != Settings():
        notice("--measure, --neighbours and --min-shared apply only with --method people or --method items.")
    if arguments.name is None:
        _print_everyone(table, settings, arguments.top)
    else:
        _print_one(table, settings, arguments)


def _print_everyone(table: Table, settings: Settings, top: int) -> None:
    if settings.method is Method.BEST and not needs_model(table, settings):
        notice("This table is too small to learn from, so best is the people formula.")
    recommender = recommender_for_everyone(table, settings)
    print_listing(top_lists(recommender, np.arange(len(table.rows)), top).listing(table))


def _print_one(table: Table, settings: Settings, arguments: argparse.Namespace) -> None:
    rows = list(dict.fromkeys(map(table.row_index, [arguments.name, *arguments.others])))
    item = None if arguments.why is None else table.transposed().row_index(arguments.why)
    suggestions = suggest(make_recommender(table, settings), rows, not arguments.include_rated)
    notice(suggestions.description)
    if item is None:
        print_listing(suggestions.top(arguments.top))
    elif item in suggestions.items:
        explanation = suggestions.explain(item)
        print_listing(explanation.lines)
        notice(explanation.conclusion)
    else:
        raise CintelError(f"“{table.columns[item]}” is not suggested: it is already rated, or has no score.")
