"""The arguments that name a table and say how to read it, shared by the commands."""

import argparse
from pathlib import Path

from cintel_engine.errors import CintelError
from cintel_engine.files.formats import is_project
from cintel_engine.files.reading.numbers import parse_number
from cintel_engine.files.reading.options import DECIMAL_MARKS, OWN_NAME, SEPARATORS, Layout, ReadOptions, Role
from cintel_engine.files.reading.read import read_table
from cintel_engine.files.reading.result import BadCells, Question
from cintel_engine.phrases import listed
from cintel_engine.table import Kind, Table
from cintel_gui.cli.common import notice, positive_int

_ROLE_OPTIONS = {
    Role.NAME: ("--name-column", "the column that names the people or rows"),
    Role.ITEM: ("--item-column", "the column that names the items, in pairs"),
    Role.YEAR: ("--year-column", "a column of years to add to the items' names"),
    Role.VALUE: ("--value-column", "a column of values; repeat it for a grid"),
    Role.UNUSED: ("--leave-out", "a column to leave out; may be repeated"),
}
_HOW_TO_ANSWER = {
    "sheet": "--sheet NAME",
    "decimal": "--decimal point or --decimal comma",
    "header": "--header or --no-header",
    "layout": "--layout pairs or --layout grid",
    "roles": "--name-column, --item-column and --value-column, or with --layout",
    "words": "--word TEXT=NUMBER for each, or --word TEXT= for a blank",
}


def add_table_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, help="a table file or a .cintel project")
    parser.add_argument("--columns", action="store_true", help="work on the columns instead of the rows")
    add = parser.add_argument_group(
        "reading FILE", "Each is worked out from the file unless given."
    ).add_argument
    add("--kind", type=Kind, choices=list(Kind), help="an absent cell is unknown (ratings) or 0 (counts)")
    add("--table", metavar="NAME", help="which table of a project")
    add("--sheet", metavar="NAME", help="which sheet of a workbook, or file of a zip")
    add("--encoding", metavar="NAME", help="such as utf-8, cp1252 or cp932")
    add("--separator", metavar="SEP", help=f"{', '.join(SEPARATORS)}, or the character itself")
    add("--decimal", choices=DECIMAL_MARKS, help="the decimal mark")
    add("--first-line", type=positive_int, metavar="N", help="the line where the table starts")
    add("--header", action=argparse.BooleanOptionalAction, help="whether its first line holds headings")
    add(
        "--layout",
        type=Layout,
        choices=list(Layout),
        help="person,item,rating lines, a grid, or lists of items",
    )
    for role, (flag, meaning) in _ROLE_OPTIONS.items():
        add(flag, dest=f"{role}_columns", action="append", default=[], metavar="COLUMN", help=meaning)
    add("--word", action="append", default=[], metavar="TEXT=NUMBER", help="TEXT= alone makes it a blank")
    add("--person", default=OWN_NAME, metavar="NAME", help="whose personal export it is")
    add("--as-written", action="store_true", help="keep ids, whole survey questions and totals")
    add("--skip-bad-cells", action="store_true", help="leave out cells that cannot be read")


def load_table(arguments: argparse.Namespace) -> Table:
    table = _from_project(arguments) if is_project(arguments.file) else _from_file(arguments)
    return table.transposed() if arguments.columns else table


def _from_file(arguments: argparse.Namespace) -> Table:
    try:
        reading = read_table(arguments.file, _read_options(arguments))
    except Question as question:
        raise CintelError(f"{question} Answer with {_HOW_TO_ANSWER[question.option]}.") from question
    except BadCells as error:
        words = " To give a word a number, add --word TEXT=NUMBER." if error.preview.words else ""
        raise CintelError(f"{error} To read the rest, add --skip-bad-cells.{words}") from error
    for text in reading.notices:
        notice(text)
    return reading.table


def _from_project(arguments: argparse.Namespace) -> Table:
    from cintel_engine.edits import as_counts, as_ratings
    from cintel_engine.files.project_file import read_project

    project = read_project(arguments.file)
    name = arguments.table or project.current
    if name not in project.tables:
        raise CintelError(f"The project has no table called “{name}”, only {listed(list(project.tables))}.")
    table = project.tables[name]
    if arguments.kind in (None, table.kind):
        return table
    return as_counts(table) if arguments.kind is Kind.COUNTS else as_ratings(table, keep_zeros=True)


def _read_options(arguments: argparse.Namespace) -> ReadOptions:
    return ReadOptions(
        sheet=arguments.sheet,
        encoding=arguments.encoding,
        separator={**SEPARATORS, "\\t": "\t"}.get(arguments.separator, arguments.separator),
        decimal=DECIMAL_MARKS.get(arguments.decimal),
        first_line=arguments.first_line,
        header=arguments.header,
        layout=arguments.layout,
        roles={column: role for role in Role for column in getattr(arguments, f"{role}_columns")},
        words=dict(map(_word, arguments.word)),
        kind=arguments.kind,
        person=arguments.person,
        tidy=not arguments.as_written,
        skip_bad_cells=arguments.skip_bad_cells,
    )


def _word(setting: str) -> tuple[str, float | None]:
    text, equals, number = setting.rpartition("=")
    if not equals:
        raise CintelError(f"--word needs TEXT=NUMBER, not “{setting}”.")
    return text, parse_number(number) if number else None
