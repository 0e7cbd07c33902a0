"""`cintel convert IN OUT`."""

import argparse
from pathlib import Path

from cintel_engine.errors import CintelError
from cintel_engine.files.atomic import is_same_file
from cintel_engine.files.formats import PROJECT_SUFFIX, TABLE_FORMATS, is_project, require_format
from cintel_engine.files.project_file import read_project, write_project
from cintel_engine.files.reading.options import Layout
from cintel_engine.files.writing import write_table
from cintel_engine.project import Project
from cintel_gui.cli.common import notice
from cintel_gui.cli.table_options import add_table_arguments, load_table

_SUFFIXES = [*TABLE_FORMATS, PROJECT_SUFFIX]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_table_arguments(parser)
    parser.add_argument(
        "out", metavar="OUT", type=Path, help=f"the file to write; one of {' '.join(_SUFFIXES)}"
    )
    parser.add_argument(
        "--out-layout",
        type=Layout,
        choices=[Layout.PAIRS, Layout.GRID],
        help="by default, pairs for a sparse table and else a grid",
    )


def run(arguments: argparse.Namespace) -> None:
    source, out = arguments.file, arguments.out
    require_format(out, _SUFFIXES)
    if is_same_file(source, out):
        raise CintelError(f"“{out}” is the file being read. Give the result another name.")
    if not is_project(out):
        if remark := write_table(load_table(arguments), out, arguments.out_layout):
            notice(f"Saved “{out.name}”. {remark}")
    elif is_project(source) and not (arguments.table or arguments.columns or arguments.kind):
        write_project(read_project(source), out)
    else:
        write_project(Project.of(arguments.table or source.stem, load_table(arguments)), out)
